package upload

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// straysShown is how many files that fit no name a message or a summary lists.
const straysShown = 10

// Choice is what a job does with the uploads in its folder.
type Choice struct {
	// Read are the uploads to load, in order.
	Read []Upload
	// Superseded are a full feed's older uploads, which are consumed unread.
	Superseded []Superseded
	// PassedOver lists, for the job's summary, the new files that it does not read.
	PassedOver []job.PassedOver
	// Skip is why the job has nothing to do, if so.
	Skip string

	markers []Upload
	// late are full feeds that are older than one already loaded. They go on waiting.
	late []Superseded
}

// Superseded is an upload of a full feed, with a newer one that takes its place.
type Superseded struct {
	Upload
	By Upload
}

// Choose decides which uploads a job reads.
func (f *Folder) Choose(j *job.Job) (Choice, error) {
	f.releaseForRetry(j)
	candidates, err := f.candidates(j.Options)
	if err != nil {
		return Choice{}, err
	}
	c := f.divide(candidates, len(j.Options.Files) > 0)
	for _, old := range slices.Concat(c.Superseded, c.late) {
		c.PassedOver = append(c.PassedOver, job.PassedOver{File: old.Name(), Reason: "older than " + old.By.Name()})
	}
	for _, stray := range f.strays[:min(straysShown, len(f.strays))] {
		c.PassedOver = append(c.PassedOver, job.PassedOver{File: path.Base(stray.Key), Reason: "fits no file's name"})
	}
	var held []Upload
	if len(j.Options.Files) == 0 {
		held = f.With(Held)
	}
	for _, u := range held {
		reason := fmt.Sprintf("held since job %d was cancelled", u.CancelledJob)
		c.PassedOver = append(c.PassedOver, job.PassedOver{File: u.Name(), Reason: reason})
	}
	switch needed := f.needed(held, c.Read); {
	case len(needed) > 0 && j.Attended():
		err = errors.New(f.explainHeld(needed[0]))
	case len(needed) > 0:
		c.Skip = f.explainHeld(needed[0])
	case len(c.Read) > 0 || len(f.files) == 0:
		c.Skip, err = f.checkComplete(c, j)
	case len(held) > 0:
		c.Skip = f.explainHeld(held[0])
	case len(c.late) > 0:
		c.Skip = f.explainLate(c.late[0])
	case len(f.strays) > 0:
		c.Skip = f.explainStrays(f.strays)
	default:
		c.Skip = "there are no new uploads in " + f.source.Folder
	}
	return c, err
}

// candidates returns the uploads that a run's options let it read.
func (f *Folder) candidates(options job.Options) ([]Upload, error) {
	switch {
	case len(options.Files) > 0:
		return f.named(options.Files)
	case options.Reload:
		return f.With(Waiting, Loaded, PassedOver), nil
	}
	return f.waiting(), nil
}

// divide sorts candidates into those to read and the rest. A full feed that the
// user named is read even if a newer one has been loaded.
func (f *Folder) divide(candidates []Upload, named bool) Choice {
	c := Choice{markers: of(nil, candidates)}
	c.Read = filter(candidates, func(u Upload) bool { return !u.isMarker() })
	if f.source.Feed != config.FeedFull {
		return c
	}
	var newest []Upload
	for _, file := range f.files {
		uploads := of(file, candidates)
		if file.Parts && !named {
			uploads = latestDelivery(uploads)
		}
		if len(uploads) == 0 {
			continue
		}
		current, late := uploads, []Superseded(nil)
		if !named {
			current, late = f.withoutLate(file, uploads)
		}
		if len(current) == 0 || file.Parts {
			c.late = append(c.late, late...)
			newest = append(newest, current...)
			continue
		}
		last := current[len(current)-1]
		newest = append(newest, last)
		for _, u := range uploads {
			if u.Status == Waiting && u != last {
				c.Superseded = append(c.Superseded, Superseded{u, last})
			}
		}
	}
	c.Read = filter(c.Read, func(u Upload) bool { return slices.Contains(newest, u) })
	return c
}

// latestDelivery keeps a reload from mixing the parts of several feeds. It
// returns the waiting parts or, if there are none, those that were loaded last.
func latestDelivery(parts []Upload) []Upload {
	if waiting := filter(parts, func(u Upload) bool { return u.Status == Waiting }); len(waiting) > 0 {
		return waiting
	}
	var lastJob int64
	for _, u := range parts {
		lastJob = max(lastJob, u.Job)
	}
	return filter(parts, func(u Upload) bool { return u.Job == lastJob })
}

// withoutLate sets apart the uploads that are older than the file's last loaded feed.
func (f *Folder) withoutLate(file *File, uploads []Upload) (current []Upload, late []Superseded) {
	loaded, ok := f.lastLoaded(file)
	for _, u := range uploads {
		older := ok && isOlder(u, loaded)
		if file.Parts {
			// Each delivery numbers its parts afresh, so only a date can show that one is old.
			older = ok && hasEarlierDate(u, loaded)
		}
		if !older {
			current = append(current, u)
		} else if u.Status == Waiting {
			late = append(late, Superseded{u, loaded})
		}
	}
	return current, late
}

// lastLoaded returns the upload of a file that the hub's records now reflect.
func (f *Folder) lastLoaded(file *File) (last Upload, ok bool) {
	if latest, ok := f.ledger.Latest[strings.ToLower(file.Alias)]; ok {
		return Upload{Path: latest.Key, Modified: latest.Modified}, true
	}
	// A ledger in format 1 has only its list of consumed uploads.
	for _, u := range of(file, f.Uploads) {
		if u.Status == Loaded && u.Job >= last.Job {
			last = u
		}
	}
	return last, last.Job != 0
}

// checkComplete fails a job that someone asked for if a required file has not
// arrived. For any other job it returns a reason to skip, which leaves the uploads waiting.
func (f *Folder) checkComplete(c Choice, j *job.Job) (skip string, err error) {
	lacking := f.lacking(c.Read)
	if len(j.Options.Files) > 0 {
		// Files can be loaded one at a time, but a query needs all its tables.
		lacking = filter(lacking, (*File).Queried)
	}
	if len(lacking) == 0 {
		return "", nil
	}
	reason := fmt.Sprintf("%s has no new upload of %s", f.source.Folder, describe(lacking))
	if len(c.late) > 0 {
		reason += "; " + f.explainLate(c.late[0])
	}
	if len(f.strays) > 0 {
		reason += "; " + f.explainStrays(f.strays)
	}
	if j.Attended() {
		return "", errors.New(reason + "; upload what is missing, or mark it optional: true")
	}
	return reason, nil
}

func (f *Folder) explainLate(late Superseded) string {
	return fmt.Sprintf("%s is older than the full feed %s, which has been loaded, so it is not applied; "+
		"set it aside with `tributary upload skip %s %[1]q`, or apply it with %[4]s",
		late.Name(), late.By.Name(), f.source.Name, f.commandToLoad(late.Upload))
}

func (f *Folder) explainStrays(strays []files.Info) string {
	var names []string
	for _, stray := range strays[:min(straysShown, len(strays))] {
		names = append(names, path.Base(stray.Key))
	}
	list := strings.Join(names, ", ")
	if len(strays) > straysShown {
		list += fmt.Sprintf(" and %d more", len(strays)-straysShown)
	}
	return fmt.Sprintf("%s has %s, but %s reads only the names of %s; rename the file, or change the name under files",
		f.source.Folder, list, f.source.Name, describe(f.files))
}

// Receipts returns what the job consumes without reading it.
func (c Choice) Receipts() []Receipt {
	var receipts []Receipt
	for _, marker := range c.markers {
		receipts = append(receipts, Receipt{Info: marker.Info()})
	}
	for _, old := range c.Superseded {
		receipts = append(receipts, Receipt{Info: old.Info(), Alias: old.Alias, PassedOver: true})
	}
	return receipts
}
