package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/screen"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

// Screenings lets a steward match lists against the hub. They are the only jobs that a steward can start or see.
type Screenings struct {
	engine *job.Engine
	cfg    *config.Config
	actor  string
}

// Screenings returns the team's screenings, to a steward.
func (h *Hub) Screenings(ctx context.Context) (Screenings, error) {
	caller := CallerOf(ctx)
	if err := caller.Need(Steward); err != nil {
		return Screenings{}, err
	}
	cfg, err := h.configFor(ctx)
	return Screenings{h.engine, cfg, caller.Name}, err
}

// Place returns where a file with an ID is to be uploaded.
func (s Screenings) Place(id, name string) (screen.List, error) {
	return screen.At(s.engine.Data, id, name)
}

// Start screens an uploaded file with a source's map. Repeating it gives the same job.
func (s Screenings) Start(ctx context.Context, file, source string) (*job.Job, error) {
	if s.cfg.Sources[source] == nil {
		return nil, config.Unknown("source", source, slices.Sorted(maps.Keys(s.cfg.Sources)))
	}
	list, err := screen.Find(ctx, s.engine.Data, file)
	if err != nil {
		return nil, err
	}
	if err := list.Reserve(ctx, source); err != nil {
		return nil, err
	}
	request := list.Request(source, s.actor)
	request.Initiation = job.API
	request.Token = "list " + file
	// A client that hangs up must not strand a job between admission and start.
	return s.engine.Submit(context.WithoutCancel(ctx), request)
}

// Recent returns the newest screenings.
func (s Screenings) Recent(ctx context.Context, limit int) ([]*job.Job, error) {
	history := func(ctx context.Context, source *config.Source) ([]*job.Job, error) {
		return job.List(ctx, s.engine.State, job.Page{Code: job.ScreeningCode(source.Code), Limit: limit})
	}
	bySource, err := parallel.Map(ctx, config.Sorted(s.cfg.Sources), history)
	all := slices.Concat(bySource...)
	slices.SortFunc(all, func(a, b *job.Job) int { return cmp.Compare(b.ID, a.ID) })
	return all[:min(limit, len(all))], err
}

// Get returns a screening's job. Any other job is as good as absent.
func (s Screenings) Get(ctx context.Context, id int64) (*job.Job, error) {
	j, err := job.Get(ctx, s.engine.State, id)
	if errors.Is(err, state.ErrNotFound) || (err == nil && !j.Screens()) {
		return nil, fmt.Errorf("screening %d: %w", id, state.ErrNotFound)
	}
	return j, err
}

// Result returns a screening's lines or, given the ID of an uploaded earlier result, its new hits.
func (s Screenings) Result(ctx context.Context, id int64, earlierFile string) (screen.Result, error) {
	j, err := s.Get(ctx, id)
	if err != nil {
		return screen.Result{}, err
	}
	if j.Status != job.Completed {
		return screen.Result{}, problem.Usagef("screening %d has no result: its status is %s", id, j.Status)
	}
	result := screen.Result{List: screen.Of(s.engine.Data, j), Job: j}
	if earlierFile != "" {
		result.Earlier, err = s.readEarlier(ctx, earlierFile)
	}
	return result, err
}

func (s Screenings) readEarlier(ctx context.Context, id string) (screen.Earlier, error) {
	list, err := screen.Find(ctx, s.engine.Data, id)
	if err != nil {
		return nil, err
	}
	file, err := list.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	earlier, err := screen.ReadEarlier(file)
	if err != nil {
		return nil, problem.Usagef("%s: %w", list.Name(), err)
	}
	return earlier, nil
}

// Discard stops a screening if it is running, and deletes its list and its result.
func (s Screenings) Discard(ctx context.Context, id int64) error {
	j, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if _, err := s.engine.Cancel(ctx, id, "stopped by "+s.actor); err != nil && !errors.Is(err, job.ErrEnded) {
		return err
	}
	return screen.Of(s.engine.Data, j).Close(ctx)
}
