// Package localhub assembles a hub in a local folder from the embedded adapters.
package localhub

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/hub/runner/local"
	"github.com/tributary-mdm/tributary/shared/hub/watch"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match/protect"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/files/folder"
	"github.com/tributary-mdm/tributary/shared/port/lease/filelock"
	"github.com/tributary-mdm/tributary/shared/port/mail"
	"github.com/tributary-mdm/tributary/shared/port/mail/localmail"
	"github.com/tributary-mdm/tributary/shared/port/state/sqlite"
	"github.com/tributary-mdm/tributary/shared/steward/upkeep"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// StateFolder is the folder within a hub that only its owner can read.
const StateFolder = ".tributary"

// wholeRows take about 2 GiB to load undivided, which is quicker.
const wholeRows = 3_000_000

// Local is an open hub. Its caller sets the engine's Pipeline, and the ports
// that have no pure-Go adapter here: SQL and Remote.
type Local struct {
	*job.Engine
	// Jobs is the engine's Runner.
	Jobs *local.Runner
	// Dir is the hub's folder, and DataDir that of its data store.
	Dir, DataDir string

	state  *sqlite.Store
	leases *filelock.Keeper
	// scratch is the temporary folder of WorkElsewhere, if it made one.
	scratch string
}

// Open opens the hub in dir, creating its state if it has none. Its engine
// reads the configuration from disk each time that it needs it.
func Open(ctx context.Context, dir string) (*Local, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	private := filepath.Join(dir, StateFolder)
	if err := makePrivate(private); err != nil {
		return nil, err
	}
	h := &Local{Dir: dir, DataDir: filepath.Join(private, "data")}
	h.leases = filelock.New(filepath.Join(private, "locks"))
	if h.state, err = sqlite.Open(ctx, filepath.Join(private, "state.db")); err != nil {
		return nil, err
	}
	h.Engine = &job.Engine{
		Ports: job.Ports{
			Exchange:  folder.Exchange(dir),
			Data:      folder.WithScratch(h.DataDir, staging.Root),
			State:     h.state,
			Leases:    h.leases,
			Mail:      mailer{h},
			Now:       time.Now,
			Protector: protect.Extend,
			JobCache:  master.NewCache(master.JobCacheBytes),
			Sweep:     upkeep.SweepIfDue,
		},
		Config:    func(context.Context) (*config.Config, error) { return config.Load(config.Folder(dir)) },
		Memory:    staging.LocalMemory,
		WholeRows: wholeRows,
	}
	h.Jobs = local.New(h.Engine)
	h.Installed = func(ctx context.Context, _ *config.Subscription) (bool, error) {
		running, err := watch.Running(ctx, h.Leases)
		if files.IsUnwritable(err) {
			// Nothing can be serving a read-only copy.
			return false, nil
		}
		return running, err
	}
	h.keepReserve()
	return h, nil
}

// makePrivate also closes a folder that was opened up by being copied, unless the copy is read-only.
func makePrivate(dir string) error {
	const ownerOnly = 0o700
	if err := os.MkdirAll(filepath.Join(dir, "data"), ownerOnly); err != nil {
		return err
	}
	stat, err := os.Stat(dir)
	if err != nil || stat.Mode().Perm()&^ownerOnly == 0 {
		return err
	}
	if err := os.Chmod(dir, stat.Mode().Perm()&ownerOnly); !files.IsUnwritable(err) {
		return err
	}
	return nil
}

// Close frees the hub's files. The caller waits for its jobs first.
func (h *Local) Close() error {
	return errors.Join(h.state.Close(), h.leases.Close(), os.RemoveAll(h.scratch))
}

// mailer sends each message as the configuration then says.
type mailer struct{ hub *Local }

func (m mailer) Send(ctx context.Context, message mail.Message) error {
	cfg, err := m.hub.Config(ctx)
	if err != nil {
		return err
	}
	server := cfg.Mail.SMTP
	if server == nil {
		return localmail.Folder{Store: folder.Private(filepath.Join(m.hub.Dir, "mail"))}.Send(ctx, message)
	}
	sender := localmail.SMTP{Host: server.Host, Port: server.Port}
	if server.Credential != "" {
		secret, err := m.hub.Remote.Secret(ctx, cfg.Credentials[server.Credential])
		if err != nil {
			return err
		}
		var paired bool
		if sender.User, sender.Password, paired = strings.Cut(secret, ":"); !paired {
			return fmt.Errorf("credential %s must hold user:password", server.Credential)
		}
	}
	return sender.Send(ctx, message)
}
