package upload

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

// kindSkipped items hold one skipped or held upload each. They are apart from
// the ledger, so that writing one cannot conflict with a job's commit.
const kindSkipped = "upload-skipped"

// aside is a version of an upload that has been set aside.
type aside struct {
	Key          string `json:"key"`
	Version      string `json:"version"`
	CancelledJob int64  `json:"cancelled_job,omitempty"`
}

func (a aside) status() Status {
	if a.CancelledJob != 0 {
		return Held
	}
	return Skipped
}

// loadSkipped returns what has been set aside, by key.
func loadSkipped(ctx context.Context, ports job.Ports, code string) (map[string]aside, error) {
	all, err := state.LoadAll[aside](ctx, ports.State, state.Range{Kind: kindSkipped, Prefix: code + "/"})
	byKey := map[string]aside{}
	for _, a := range all {
		byKey[a.Key] = a
	}
	return byKey, err
}

func asideKey(source *config.Source, u Upload) state.Key {
	return state.Key{Kind: kindSkipped, ID: source.Code + "/" + u.Name()}
}

func setAside(ctx context.Context, ports job.Ports, source *config.Source, u Upload) error {
	change, err := state.Saving(asideKey(source, u), aside{u.Path, u.Version, u.CancelledJob}, state.AnyVersion)
	if err != nil {
		return err
	}
	return ports.State.Apply(ctx, change)
}

// Change is Skip or Restore.
type Change func(context.Context, job.Ports, *config.Config, *config.Source, string) (Upload, error)

// Skip sets an upload aside until it is written again, or put back.
func Skip(
	ctx context.Context, ports job.Ports, cfg *config.Config, source *config.Source, name string,
) (Upload, error) {
	u, err := unconsumed(ctx, ports, cfg, source, name)
	if err != nil {
		return u, err
	}
	active, err := job.Active(ctx, ports.State)
	if err != nil {
		return u, err
	}
	for _, j := range active {
		// It would be loaded all the same.
		if j.Code == source.Code && u.Status == Waiting && mayBeReadBy(j, u) {
			return u, &job.BusyError{Subscription: source.Name, Job: j.ID}
		}
	}
	u.Status = Skipped
	u.CancelledJob = 0
	return u, setAside(ctx, ports, source, u)
}

// Restore makes an upload that was skipped or held wait again.
func Restore(
	ctx context.Context, ports job.Ports, cfg *config.Config, source *config.Source, name string,
) (Upload, error) {
	u, err := unconsumed(ctx, ports, cfg, source, name)
	if err != nil {
		return u, err
	}
	u.Status = Waiting
	u.CancelledJob = 0
	forget := state.Change{Action: state.Delete, Key: asideKey(source, u), Expect: state.AnyVersion}
	return u, ports.State.Apply(ctx, forget)
}

// unconsumed returns the upload that the user named, unless a job has consumed it.
func unconsumed(
	ctx context.Context, ports job.Ports, cfg *config.Config, source *config.Source, name string,
) (Upload, error) {
	folder, err := List(ctx, ports, cfg, source)
	if err != nil {
		return Upload{}, err
	}
	uploads, err := folder.named([]string{name})
	if err != nil {
		return Upload{}, err
	}
	u := uploads[0]
	if u.Job != 0 {
		return u, problem.Usagef("job %d has already %s %s", u.Job, u.Status, u.Path)
	}
	return u, nil
}

// mayBeReadBy reports whether a waiting upload is among those that a job is to save.
func mayBeReadBy(j *job.Job, u Upload) bool {
	isNamed := func(name string) bool { return path.Base(filepath.ToSlash(name)) == u.Name() }
	chosen := len(j.Options.Files) == 0 || slices.ContainsFunc(j.Options.Files, isNamed)
	// One that came after the job's start is taken to be the next job's.
	return j.Saves() && chosen && !u.isMarker() && !u.Modified.After(j.Started)
}

// Hold keeps the uploads of a job that is being cancelled from being saved along with later ones.
func Hold(ctx context.Context, ports job.Ports, cfg *config.Config, j *job.Job) error {
	if j.Kind != config.KindSource {
		return nil
	}
	source := cfg.Sources[j.Subscription]
	folder, err := List(ctx, ports, cfg, source)
	if err != nil {
		return err
	}
	held := filter(folder.waiting(), func(u Upload) bool { return mayBeReadBy(j, u) })
	return parallel.Each(ctx, len(held), func(ctx context.Context, i int) error {
		held[i].CancelledJob = j.ID
		return setAside(ctx, ports, source, held[i])
	})
}

// releaseForRetry lets a job read the held uploads if that is plainly what is wanted:
// someone asked for it, and nothing has arrived or been loaded since they were held.
func (f *Folder) releaseForRetry(j *job.Job) {
	arrived := slices.ContainsFunc(f.waiting(), func(u Upload) bool { return !u.isMarker() })
	if !j.Attended() || arrived {
		return
	}
	var latest int64
	for _, u := range f.Uploads {
		latest = max(latest, u.CancelledJob)
	}
	for i, u := range f.Uploads {
		if u.Status == Held && u.CancelledJob == latest && latest > f.ledger.LastJob {
			f.Uploads[i].Status = Waiting
		}
	}
}

// needed returns those of some held uploads that a job cannot do without, if it reads the others:
// the only upload of a required file, or a part of a feed, whose absence would look like deletions.
func (f *Folder) needed(held, read []Upload) []Upload {
	lacking := f.lacking(read)
	return filter(held, func(u Upload) bool {
		return len(read) > 0 && (slices.Contains(lacking, u.File) || u.File.Parts && len(of(u.File, read)) > 0)
	})
}

func (f *Folder) explainHeld(u Upload) string {
	return fmt.Sprintf("%s is held, because job %d was cancelled before it saved it; put it back with "+
		"`tributary upload restore %s %[1]q`, or set it aside with `tributary upload skip %[3]s %[1]q`",
		u.Name(), u.CancelledJob, f.source.Name)
}
