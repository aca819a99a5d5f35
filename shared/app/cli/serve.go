package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/app/console"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/hub/watch"
	"github.com/tributary-mdm/tributary/shared/job"
)

const (
	tokenVariable  = "TRIBUTARY_TOKEN"
	minTokenLength = 16
	headerTimeout  = 10 * time.Second
	// shutdownWait is how long requests have to end after Ctrl-C, which should stop the command within two seconds.
	shutdownWait = time.Second
	// qualityInterval is how often data quality is measured for its history, if the records have changed.
	qualityInterval = time.Hour
)

func (a *app) serveCommand() *cobra.Command {
	var address, public string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the console and API, and locally start jobs on schedule and on upload",
		Long: "Serve the console and API, and locally start jobs on schedule and on upload.\n\n" +
			"The token is new at each start, unless " + tokenVariable + " sets it.\n" +
			"With --url, none is made: people sign in, and programs use API tokens.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			site := &console.Server{Name: a.stack, Owner: actor()}
			var err error
			if site.URL, err = checkAddresses(address, public); err != nil {
				return err
			}
			site.Token = cmp.Or(os.Getenv(tokenVariable), rand.Text())
			if len(site.Token) < minTokenLength {
				return problem.Usagef("%s must have at least %d characters", tokenVariable, minTokenLength)
			}
			if site.URL != "" && os.Getenv(tokenVariable) == "" {
				// A team's server has its output in a log, where an admin's token does not belong.
				site.Token = ""
			}
			return a.serve(cmd.Context(), address, site)
		},
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:8710",
		"the `address` to listen on, which must be a loopback one without --url; port 0 picks a free one")
	cmd.Flags().StringVar(&public, "url", "",
		"the https `URL` at which a proxy offers the console to a team, who sign in as the access section says")
	return cmd
}

// checkAddresses returns the console's public URL, if it has one. Only then may it listen beyond this machine.
func checkAddresses(address, public string) (string, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil || (public == "" && !config.IsLoopback(host)) {
		return "", problem.Usagef("--listen takes a loopback address and a port, such as 127.0.0.1:8710; " +
			"reach it from elsewhere through an SSH tunnel, or set up sign-in and give --url")
	}
	if public == "" {
		return "", nil
	}
	return console.ParseURL(public)
}

func (a *app) serve(ctx context.Context, address string, site *console.Server) error {
	engine, cfg, err := a.openWithConfig(ctx)
	if err != nil {
		return err
	}
	if err := engine.Pipeline.Check(cfg); err != nil {
		return err
	}
	if site.URL != "" && cfg.Access == nil {
		return problem.Usagef("--url needs sign-in: add an access section to the configuration")
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w: choose another port with --listen", err)
	}
	defer listener.Close()
	if err := a.announce(listener.Addr(), site); err != nil {
		return err
	}
	site.Hub = access.Guard(engine)
	defer site.Hub.Close()
	defer job.Every(ctx, qualityInterval, a.noteQuality(site.Hub))()
	if a.local == nil {
		return serveUntilDone(ctx, listener, site.Handler())
	}
	site.Name = filepath.Base(a.local.Dir)
	a.local.KeepConfig()
	stop := a.watch(ctx)
	// Jobs are cancelled at once, so that none commits while the last requests end.
	defer context.AfterFunc(ctx, func() { a.local.Jobs.Interrupt(ctx) })()
	err = serveUntilDone(ctx, listener, site.Handler())
	stop()
	return errors.Join(err, a.local.Jobs.Wait(ctx))
}

// announce keeps a token that the user chose out of the output, which may be a log.
func (a *app) announce(address net.Addr, site *console.Server) error {
	result := struct {
		URL     string `json:"url"`
		Console string `json:"console"`
		Token   string `json:"token,omitempty"`
	}{URL: "http://" + address.String()}
	result.Console = cmp.Or(site.URL, result.URL)
	if os.Getenv(tokenVariable) == "" && site.Token != "" {
		result.Token = site.Token
		result.Console += "/#token=" + url.QueryEscape(site.Token)
	}
	return a.print(result, func(r *report) { r.line("The console is at %s\nCtrl-C stops it.", result.Console) })
}

func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: headerTimeout}
	defer server.Close()
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownWait)
		defer cancel()
		// Requests that are still running after that are cut off.
		_ = server.Shutdown(closing)
		return nil
	}
}

func (a *app) noteQuality(hub *access.Hub) func(context.Context) {
	return func(ctx context.Context) {
		if err := hub.NoteQuality(ctx); err != nil && ctx.Err() == nil {
			a.note("%s warning: data quality was not measured: %v", a.engine.Now().Format(time.DateTime), err)
		}
	}
}

// watch starts the local hub's jobs until stop, and reports each new trouble once.
func (a *app) watch(ctx context.Context) (stop func()) {
	watcher := watch.New(a.engine)
	reported := ""
	tick := func(ctx context.Context) {
		trouble := ""
		if err := errors.Join(watcher.Tick(ctx), a.local.Jobs.TakeFaults()); err != nil {
			trouble = err.Error()
		}
		if trouble != "" && trouble != reported {
			a.note("%s warning: %s", a.engine.Now().Format(time.DateTime), trouble)
		}
		reported = trouble
	}
	ctx = context.WithoutCancel(ctx)
	tick(ctx)
	return job.Every(ctx, watch.Interval, tick)
}
