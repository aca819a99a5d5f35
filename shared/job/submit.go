package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/port/lease"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

// MaxNamedFiles is the most uploads that one request can name.
const MaxNamedFiles = 200

// ErrTokenReused reports a request that has an earlier one's token, and other options.
var ErrTokenReused = errors.New("the token was already used with other options")

// BusyError reports that a subscription already has an unfinished job.
type BusyError struct {
	Subscription string
	Job          int64
}

func (b *BusyError) Error() string {
	return fmt.Sprintf("%s is already running as job %d: wait for it, or stop it with `tributary job cancel %[2]d`",
		b.Subscription, b.Job)
}

// ScheduledRequest returns the request for one scheduled time, which makes one
// job however often it is submitted.
func ScheduledRequest(subscription string, at time.Time) Request {
	token := "schedule " + at.UTC().Format(time.RFC3339)
	return Request{Subscription: subscription, Initiation: Scheduled, Token: token}
}

// Submit admits a job and starts it. A request whose token was seen before
// returns the job that it made, or ErrTokenReused if its options differ. If the
// subscription has an unfinished job, a scheduled request is recorded as skipped
// and any other gets a *BusyError.
// An unknown or disabled subscription is a problem.Usage error.
func (e *Engine) Submit(ctx context.Context, request Request) (*Job, error) {
	j, err := e.admit(ctx, request)
	if err != nil || j.Status != Queued {
		return j, err
	}
	// On a repeated request, another process may be the one to run the job.
	err = e.Leases.Acquire(ctx, holder(j.ID), holder(j.ID))
	if errors.Is(err, lease.ErrHeld) {
		return j, nil
	}
	if err == nil {
		err = e.Runner.Start(ctx, j)
	}
	willRepeat := request.Token != "" && problem.ClassOf(err) == problem.Transient
	if err != nil && !willRepeat {
		err = fmt.Errorf("job %d could not start: %w", j.ID, err)
		return nil, errors.Join(err, e.Finish(context.WithoutCancel(ctx), j.ID, Failed, err.Error()))
	}
	return j, err
}

func (e *Engine) admit(ctx context.Context, request Request) (*Job, error) {
	draft, err := e.draft(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := e.Recover(ctx); err != nil {
		return nil, err
	}
	for {
		if j, err := e.tryAdmit(ctx, *draft); !errors.Is(err, state.ErrConflict) {
			return j, err
		}
	}
}

// draft checks a request, and stores the configuration and VIDs that its job will use.
func (e *Engine) draft(ctx context.Context, request Request) (*Job, error) {
	cfg, err := e.Config(ctx)
	if err != nil {
		return nil, err
	}
	if err := e.Pipeline.Check(cfg); err != nil {
		return nil, err
	}
	sub, err := cfg.Subscription(request.Subscription)
	if err != nil {
		return nil, err
	}
	if err := checkRequest(sub, request); err != nil {
		return nil, err
	}
	if t := cfg.Targets[sub.Name]; t != nil {
		if err := e.Pipeline.CheckTarget(ctx, e.Ports, t, request.Options); err != nil {
			return nil, err
		}
	}
	j := &Job{
		Request: request, Code: sub.Code, Kind: sub.Kind, Status: Queued,
		Mode: config.ModeSave, Shards: 1, Stages: []StageRun{},
	}
	j.fill()
	if source := cfg.Sources[sub.Name]; source != nil {
		j.Mode = cmp.Or(request.Options.Mode, source.Mode)
	}
	if request.List != "" {
		j.Kind = Screening
		j.Code = ScreeningCode(sub.Code)
		j.Mode = config.ModeTest
	}
	for _, stage := range e.Pipeline.Stages[j.Kind] {
		j.Stages = append(j.Stages, StageRun{Name: stage.Name, Status: Queued})
	}
	if request.Options.VIDs != nil {
		j.VIDsVersion, err = putBlob(ctx, e.State, request.Options.VIDs)
		if err != nil {
			return nil, err
		}
	}
	j.ConfigVersion, err = putBlob(ctx, e.State, cfg)
	return j, err
}

func checkRequest(sub *config.Subscription, request Request) error {
	o := request.Options
	switch {
	case request.List != "" && sub.Kind != config.KindSource:
		return problem.Usagef("a list is read with a source's map, and %s is a %s subscription", sub.Name, sub.Kind)
	// A source that is kept only to describe lists has good reason to be disabled.
	case sub.Enabled != config.On && request.List == "":
		return problem.Usagef("%s has enabled: false; remove that line to run it", sub.Name)
	case sub.Kind != config.KindSource && (o.Mode != "" || o.Reload || len(o.Files) > 0):
		return problem.Usagef("mode, reload and file are options for sources, and %s is a %s subscription",
			sub.Name, sub.Kind)
	case sub.Kind != config.KindTarget && (o.Full || o.VIDs != nil || o.Since != 0):
		return problem.Usagef("full, vids and since are options for targets, and %s is a %s subscription",
			sub.Name, sub.Kind)
	case o.Mode != "" && !slices.Contains(o.Mode.Choices(), o.Mode):
		return problem.Usagef("unknown mode %.40q: use test, simulate or save", o.Mode)
	case len(o.Files) > MaxNamedFiles:
		return problem.Usagef("a run can name at most %d files", MaxNamedFiles)
	}
	return nil
}

// tryAdmit returns state.ErrConflict if another request got in first.
func (e *Engine) tryAdmit(ctx context.Context, j Job) (*Job, error) {
	// The active job is read before the token. The other way round, a repeated
	// request could miss its own job's token and then be blocked by that job.
	active, _, err := state.LoadOrZero[int64](ctx, e.State, activeKey(j.Code))
	if err != nil {
		return nil, err
	}
	if earlier, err := byToken(ctx, e.State, &j); !errors.Is(err, state.ErrNotFound) {
		return earlier, err
	}
	if active != 0 && j.Initiation != Scheduled {
		return nil, &BusyError{j.Subscription, active}
	}
	j.ID, err = state.Update(ctx, e.State, counterKey, func(last *int64) error { *last++; return nil })
	if err != nil {
		return nil, err
	}
	j.Started = e.Now().UTC()
	if active != 0 {
		j.Stages = slices.Clone(j.Stages)
		j.close(Skipped, fmt.Sprintf("the previous job, %d, had not finished", active), j.Started)
		return &j, e.create(ctx, &j)
	}
	// The lease comes first, so that nobody can take the new job for an orphan.
	if err := e.Leases.Acquire(ctx, holder(j.ID), holder(j.ID)); err != nil {
		return nil, err
	}
	err = e.create(ctx, &j,
		pointer(activeKey(j.Code), j.ID), pointer(liveKey(j.ID), j.ID), pointer(numbered(kindOpen, j.ID), j.ID))
	if err != nil {
		return nil, errors.Join(err, e.Leases.Release(context.WithoutCancel(ctx), holder(j.ID), holder(j.ID)))
	}
	return &j, nil
}

func (e *Engine) create(ctx context.Context, j *Job, with ...state.Change) error {
	change, err := saving(ctx, e.State, j, state.Absent)
	if err != nil {
		return err
	}
	with = append(with, change, pointer(historyKey(j), j.ID))
	if j.Token != "" {
		with = append(with, pointer(tokenKey(j.Code, j.Token), j.ID))
	}
	err = e.State.Apply(ctx, with...)
	if err != nil {
		// The ID is this call's alone, so a record means that only the reply was lost.
		if created, _ := exists(ctx, e.State, change.Key); created {
			return nil
		}
	}
	return err
}

func tokenKey(code, token string) state.Key { return within(kindToken, code, digest([]byte(token))) }

// byToken returns the job that an earlier request with the draft's token made, or state.ErrNotFound.
func byToken(ctx context.Context, store state.Store, draft *Job) (*Job, error) {
	if draft.Token == "" {
		return nil, state.ErrNotFound
	}
	id, _, err := state.Load[int64](ctx, store, tokenKey(draft.Code, draft.Token))
	if err != nil {
		return nil, err
	}
	earlier, err := Get(ctx, store, id)
	if err != nil {
		return nil, err
	}
	if !sameOptions(earlier, draft) {
		return nil, problem.Usagef("%w, for job %d: repeat those options, or give a new token", ErrTokenReused, id)
	}
	return earlier, nil
}

// sameOptions reports whether two jobs were asked to do the same work.
func sameOptions(a, b *Job) bool {
	// Naming the source's own mode is the same as naming none.
	sameMode := a.Options.Mode == b.Options.Mode || a.Mode == b.Mode
	sameFiles := slices.Equal(slices.Sorted(slices.Values(a.Options.Files)),
		slices.Sorted(slices.Values(b.Options.Files)))
	return sameMode && sameFiles && a.VIDsVersion == b.VIDsVersion &&
		a.Options.Reload == b.Options.Reload && a.Options.Full == b.Options.Full && a.Options.Since == b.Options.Since
}
