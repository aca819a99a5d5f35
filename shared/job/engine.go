package job

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

// Runner takes a job through its stages with Engine.Execute, and always ends
// with Engine.Finish.
type Runner interface {
	// Start returns once the job is under way. Starting it again does nothing.
	Start(ctx context.Context, j *Job) error
	// Stop abandons the work of a job that has been cancelled. Stopping one that
	// is not running does nothing.
	Stop(ctx context.Context, j *Job) error
}

// Engine runs a hub's jobs. All that it knows is in the ports, so any number
// of processes can each have one. It is safe for concurrent use.
type Engine struct {
	Ports
	Pipeline Pipeline
	Runner   Runner
	// Config returns the hub's configuration as it is now.
	Config func(context.Context) (*config.Config, error)
	// Installed reports whether anything is set to fire a subscription's
	// schedule: EventBridge Scheduler, or locally a running Watcher.
	Installed func(context.Context, *config.Subscription) (bool, error)
	// Memory is how many staged bytes each job may keep unwritten. It must be 0
	// unless all of a job's stages are executed by this Engine.
	Memory int
	// MinShards splits even small work into this many shards, where it can be split.
	MinShards int
	// WholeRows is how many rows a stage takes without dividing them, where memory allows more than on Lambda.
	WholeRows int
	// Turn is how long a stage that can stop part way works in one call. Zero is no limit.
	Turn time.Duration

	areas      sync.Map
	lastConfig atomic.Pointer[pinnedConfig]
}

type pinnedConfig struct {
	version string
	config  *config.Config
}

// Pinned returns the configuration that a job runs with, which must not be changed.
func (e *Engine) Pinned(ctx context.Context, j *Job) (*config.Config, error) {
	return keptConfig(ctx, e.State, &e.lastConfig, j.ConfigVersion)
}

// keptConfig returns a version of the configuration, which it reads unless that is the one kept.
func keptConfig(
	ctx context.Context, store state.Store, kept *atomic.Pointer[pinnedConfig], version string,
) (*config.Config, error) {
	if last := kept.Load(); last != nil && last.version == version {
		return last.config, nil
	}
	cfg, err := getBlob[*config.Config](ctx, store, version)
	if err == nil {
		kept.Store(&pinnedConfig{version, cfg})
	}
	return cfg, err
}

func (e *Engine) area(id int64) *staging.Area {
	area := staging.New(e.Data, id, e.Memory)
	if e.Memory == 0 {
		return area
	}
	shared, _ := e.areas.LoadOrStore(id, area)
	return shared.(*staging.Area) //nolint:forcetypeassert // the map holds nothing else
}
