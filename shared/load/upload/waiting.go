package upload

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// Ready returns the uploads that should start a job, with the marker. It
// returns none until every required file, and any marker, is waiting.
func Ready(ctx context.Context, ports job.Ports, cfg *config.Config, source *config.Source) ([]files.Info, error) {
	f, err := List(ctx, ports, cfg, source)
	if err != nil {
		return nil, err
	}
	waiting := f.waiting()
	if len(f.lacking(waiting)) > 0 || f.lacksMarker(waiting) {
		return nil, nil
	}
	infos := make([]files.Info, len(waiting))
	for i, u := range waiting {
		infos[i] = u.Info()
	}
	return infos, nil
}

func (f *Folder) lacksMarker(uploads []Upload) bool {
	return f.source.OnUpload.Marker != "" && !slices.ContainsFunc(uploads, Upload.isMarker)
}

// Holdup says why a file has arrived that no job will load as things stand, and
// what to do. It is empty if there is no such file.
func (f *Folder) Holdup() string {
	waiting := f.waiting()
	c := f.divide(waiting, false)
	lacking := f.lacking(c.Read)
	strays := f.newStrays()
	held := f.With(Held)
	switch {
	case len(held) > 0:
		return f.explainHeld(held[0])
	case len(c.late) > 0:
		return f.explainLate(c.late[0])
	case len(c.Read) > 0 && len(lacking) > 0:
		advice := fmt.Sprintf("%s waits for a new upload of %s", c.Read[0].Name(), describe(lacking))
		if !slices.ContainsFunc(lacking, (*File).Queried) {
			advice += "; to load it alone, use " + f.commandToLoad(c.Read[0])
		}
		return advice
	case len(c.Read) > 0 && f.lacksMarker(waiting):
		return fmt.Sprintf("%s waits for a new %s", c.Read[0].Name(), f.source.OnUpload.Marker)
	case len(c.Read) == 0 && len(strays) > 0 && len(f.files) > 0:
		return f.explainStrays(strays)
	}
	return ""
}

// newStrays returns the files that fit no name, but for those that came with or
// before the last loaded upload, as a checksum or a read-me does.
func (f *Folder) newStrays() []files.Info {
	const oneTransfer = time.Minute
	var loaded []time.Time
	for _, latest := range f.ledger.Latest {
		loaded = append(loaded, latest.Modified)
	}
	for _, u := range f.Uploads {
		if u.Status == Loaded {
			loaded = append(loaded, u.Modified)
		}
	}
	return filter(f.strays, func(stray files.Info) bool {
		return !slices.ContainsFunc(loaded, stray.Modified.Add(-oneTransfer).Before)
	})
}

func (f *Folder) commandToLoad(u Upload) string {
	return fmt.Sprintf("`tributary run %s --file %q`", f.source.Name, u.Name())
}
