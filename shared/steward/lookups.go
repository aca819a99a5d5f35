package steward

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/tributary-mdm/tributary/shared/base/collector"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// NewCache returns the cache for a process that answers lookups and searches. A million records take about 400 MiB.
func NewCache() *master.Cache {
	// Jobs and queries may run in the same process, and need most of its memory.
	const leastBytes, memoryShare = 512 << 20, 5
	return master.NewCache(max(leastBytes, collector.Memory()/memoryShare))
}

// Lookups is what a long-lived process keeps between lookups in one hub, besides the files in its ports' Cache.
// The zero value is ready. It is safe for concurrent use.
type Lookups struct{ latest atomic.Pointer[configured] }

// configured is what lasts as long as the configuration does.
type configured struct {
	cfg      *config.Config
	snapshot atomic.Pointer[master.Snapshot]

	mu      sync.Mutex
	finders map[string]*finder
}

// finder looks up one entity object.
type finder struct {
	*linkage.Finder
	form *mapping.Form
}

// under returns what is kept for a configuration. A nil Lookups starts afresh each time.
func (l *Lookups) under(cfg *config.Config) *configured {
	l = cmp.Or(l, &Lookups{})
	kept := l.latest.Load()
	if kept == nil || kept.cfg != cfg {
		kept = &configured{cfg: cfg, finders: map[string]*finder{}}
		l.latest.Store(kept)
	}
	return kept
}

func (c *configured) finder(object *model.Object) (*finder, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if kept := c.finders[object.Name]; kept != nil {
		return kept, nil
	}
	linker, err := linkage.New(c.cfg, object, nil, "")
	if err != nil {
		return nil, err
	}
	form, err := mapping.NewForm(c.cfg, object)
	if err != nil {
		return nil, err
	}
	c.finders[object.Name] = &finder{linker.Finder(), form}
	return c.finders[object.Name], nil
}

// head returns the latest snapshot, which is read only if there has been a commit.
func (c *configured) head(ctx context.Context, ports job.Ports) (head *master.Snapshot, err error) {
	if last := c.snapshot.Load(); last != nil {
		head, err = last.Latest(ctx)
	} else {
		head, err = ports.Master(c.cfg).Head(ctx)
	}
	if err == nil {
		c.snapshot.Store(head)
	}
	return head, err
}
