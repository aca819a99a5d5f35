package access

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/background"
	"github.com/tributary-mdm/tributary/shared/port/state"
	"github.com/tributary-mdm/tributary/shared/query"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/dataquality"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Hub is a hub behind its roles. Each method that reaches records, jobs or files
// takes the caller from its context, so a handler cannot give out more than the caller may have.
type Hub struct {
	// Launch starts the work of a query or an evaluation. Guard sets it to do so in this process.
	Launch background.Launcher

	engine  *job.Engine
	pool    *background.Pool
	cache   *master.Cache
	lookups steward.Lookups
	meter   dataquality.Meter
}

// Guard puts a hub behind its roles. Its caller must Close the result.
func Guard(engine *job.Engine) *Hub {
	pool := background.NewPool(engine, Workers())
	return &Hub{Launch: pool.Launch, engine: engine, pool: pool, cache: steward.NewCache()}
}

// Workers returns the workers for all that a Hub launches.
func Workers() background.Workers {
	return background.Workers{
		query.RunKind:  background.Answering(query.Work),
		evaluationKind: background.Answering(runEvaluation),
	}
}

// Meter measures data quality, as far as the desk that it is given may see.
func (h *Hub) Meter() *dataquality.Meter { return &h.meter }

// NoteQuality adds the hub's figures to their history, for no caller. It leaves a hub that is at work alone.
func (h *Hub) NoteQuality(ctx context.Context) error {
	active, err := job.Active(ctx, h.engine.State)
	if err != nil || len(active) > 0 {
		return err
	}
	cfg, err := h.engine.Config(ctx)
	if err != nil {
		return err
	}
	_, err = h.meter.Measure(ctx, steward.Desk{Ports: h.engine.Ports, Config: cfg})
	return err
}

// Close stops the runs that are under way in this process.
func (h *Hub) Close() { h.pool.Close() }

// Engine returns the whole hub, to an admin.
func (h *Hub) Engine(ctx context.Context) (*job.Engine, error) {
	if err := CallerOf(ctx).Need(Admin); err != nil {
		return nil, err
	}
	return h.engine, nil
}

// Desk returns the records as the caller may see them. A reader's desk masks, and changes nothing.
func (h *Hub) Desk(ctx context.Context) (steward.Desk, error) {
	cfg, err := h.configFor(ctx)
	if err != nil {
		return steward.Desk{}, err
	}
	caller := CallerOf(ctx)
	ports := h.engine.Ports
	ports.Cache = h.cache
	return steward.Desk{
		Ports: ports, Config: cfg, Actor: caller.Name, Privacy: caller.Privacy(), Lookups: &h.lookups,
	}, nil
}

// SQL begins a session over the tables that the caller may read. The caller must close it.
func (h *Hub) SQL(ctx context.Context) (*query.Session, error) {
	cfg, err := h.configFor(ctx)
	if err != nil {
		return nil, err
	}
	return query.BeginAs(ctx, h.engine.Ports, cfg, CallerOf(ctx).viewer())
}

// Queries returns the caller's own background queries, which read what SQL does.
func (h *Hub) Queries(ctx context.Context) (query.Background, error) {
	cfg, err := h.configFor(ctx)
	if err != nil {
		return query.Background{}, err
	}
	caller := CallerOf(ctx)
	return query.Background{
		Ports: h.engine.Ports, Config: cfg, Asker: caller.Name, Viewer: caller.viewer(), Launch: h.Launch,
	}, nil
}

func (c Caller) viewer() query.Viewer {
	return query.Viewer{Privacy: c.Privacy(), Logs: c.Role.Includes(Admin)}
}

// errConfig stands for the configuration's own errors, which quote it and so are for admins.
var errConfig = problem.Mark(problem.Transient,
	errors.New("the hub's configuration cannot be read at the moment; an admin can see why"))

// configFor returns the configuration as it is now, to a caller with any role.
func (h *Hub) configFor(ctx context.Context) (*config.Config, error) {
	caller := CallerOf(ctx)
	if err := caller.Need(Reader); err != nil {
		return nil, err
	}
	cfg, err := h.engine.Config(ctx)
	if err != nil && !caller.Role.Includes(Admin) {
		return nil, errConfig
	}
	return cfg, err
}

var identityKey = state.Key{Kind: "hub", ID: "identity"}

// Identity returns random text that tells this hub from every other, whatever their names. It is no secret.
func (h *Hub) Identity(ctx context.Context) (string, error) {
	identity, _, err := state.LoadOrZero[string](ctx, h.engine.State, identityKey)
	if identity != "" || err != nil {
		return identity, err
	}
	return state.Update(ctx, h.engine.State, identityKey, func(stored *string) error {
		if *stored == "" {
			*stored = rand.Text()
		}
		return nil
	})
}
