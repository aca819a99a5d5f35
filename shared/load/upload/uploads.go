// Package upload tracks the files in a source's folder: which are waiting, in
// what order they are read, which of them a job takes, and which it has consumed.
package upload

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// Status is where an upload stands with one subscription.
type Status string

// The statuses.
const (
	Waiting Status = "waiting"
	Loaded  Status = "loaded"
	// PassedOver uploads were consumed unread, because a newer full feed had come.
	PassedOver Status = "passed over"
	Skipped    Status = "skipped"
	// Held uploads were to be read by a job that someone cancelled. They do not go along with later ones.
	Held Status = "held"
)

// Upload is a file in a source's folder that fits one of its file definitions,
// or that is its marker.
type Upload struct {
	Path string `json:"path"`
	// Alias is empty for the marker.
	Alias    string    `json:"alias"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	Status   Status    `json:"status"`
	// Job is the job that consumed it.
	Job int64 `json:"job,omitempty"`
	// CancelledJob is the job that left it Held.
	CancelledJob int64 `json:"cancelled_job,omitempty"`

	// File is the definition that it fits, or nil for the marker.
	File    *File  `json:"-"`
	Version string `json:"-"`
}

// Name returns the upload's name within its folder.
func (u Upload) Name() string { return path.Base(u.Path) }

// Info describes the version of the file that was listed.
func (u Upload) Info() files.Info {
	return files.Info{Key: u.Path, Size: u.Size, Modified: u.Modified, Version: u.Version}
}

func (u Upload) isMarker() bool { return u.File == nil }

// Folder is a source's folder as it is now.
type Folder struct {
	// Uploads are in the order in which they are read. A file that fits two definitions is here twice.
	Uploads []Upload

	source *config.Source
	files  []*File
	ledger *ledger
	// strays are the files that no source of the hub reads.
	strays []files.Info
}

// List looks at a source's folder.
func List(ctx context.Context, ports job.Ports, cfg *config.Config, source *config.Source) (*Folder, error) {
	f := &Folder{Uploads: []Upload{}, source: source}
	var err error
	if f.files, err = Files(cfg, source); err != nil {
		return nil, err
	}
	listed, err := ports.Exchange.List(ctx, source.Folder+"/")
	if err != nil {
		return nil, err
	}
	if f.ledger, err = loadLedger(ctx, ports, source.Code); err != nil {
		return nil, err
	}
	skipped, err := loadSkipped(ctx, ports, source.Code)
	if err != nil {
		return nil, err
	}
	for _, info := range listed {
		u := Upload{Path: info.Key, Size: info.Size, Modified: info.Modified, Version: info.Version, Status: Waiting}
		if path.Dir(u.Path) != source.Folder || isScratch(u.Name()) {
			continue
		}
		if consumed := f.ledger.Consumed[u.Path]; consumed.Version == u.Version {
			u.Status = consumed.status()
			u.Job = consumed.Job
		} else if aside := skipped[u.Path]; aside.Version == u.Version {
			u.Status = aside.status()
			u.CancelledJob = aside.CancelledJob
		}
		if !f.add(u) && !anySourceReads(cfg, u.Path) {
			f.strays = append(f.strays, info)
		}
	}
	sortUploads(f.Uploads)
	return f, nil
}

// add adds an upload once for each file definition that it fits, and reports whether there was one.
func (f *Folder) add(u Upload) bool {
	if strings.EqualFold(u.Name(), f.source.OnUpload.Marker) {
		f.Uploads = append(f.Uploads, u)
		return true
	}
	for _, file := range f.files {
		if file.Fits(u.Name()) {
			u.Alias = file.Alias
			u.File = file
			f.Uploads = append(f.Uploads, u)
		}
	}
	return u.File != nil
}

// anySourceReads looks at all of a hub's sources, since several may share a folder.
func anySourceReads(cfg *config.Config, key string) bool {
	for _, source := range cfg.Sources {
		if source.Folder != path.Dir(key) {
			continue
		}
		if strings.EqualFold(path.Base(key), source.OnUpload.Marker) {
			return true
		}
		for _, file := range source.Files {
			if fits, err := feed.Glob(file.Name); err == nil && fits(path.Base(key)) {
				return true
			}
		}
	}
	return false
}

// isScratch recognises the files that editors and transfer tools keep while they work.
func isScratch(name string) bool {
	unfinished := []string{".part", ".partial", ".filepart", ".crdownload"}
	hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$")
	return hidden || slices.Contains(unfinished, strings.ToLower(path.Ext(name)))
}

// named returns the uploads that the user named, by file name or by path.
func (f *Folder) named(names []string) ([]Upload, error) {
	var known []string
	for _, u := range f.Uploads {
		known = append(known, u.Path)
	}
	wanted := map[string]bool{}
	for _, name := range names {
		dir, base := path.Split(path.Clean(filepath.ToSlash(name)))
		key := f.source.Folder + "/" + base
		inFolder := dir == "" || strings.HasSuffix("/"+dir, "/"+f.source.Folder+"/")
		if !inFolder || !slices.Contains(known, key) {
			return nil, problem.Usagef("%s is not an upload of %s, which reads the files in %s that fit its names%s",
				name, f.source.Name, f.source.Folder, problem.Suggest(key, known))
		}
		wanted[key] = true
	}
	return filter(f.Uploads, func(u Upload) bool { return wanted[u.Path] }), nil
}

func (f *Folder) waiting() []Upload { return f.With(Waiting) }

// With returns the uploads that have any of some statuses.
func (f *Folder) With(statuses ...Status) []Upload {
	return filter(f.Uploads, func(u Upload) bool { return slices.Contains(statuses, u.Status) })
}

// lacking returns the required files of which there is no upload.
func (f *Folder) lacking(uploads []Upload) []*File {
	return filter(f.files, func(file *File) bool { return !file.Optional && len(of(file, uploads)) == 0 })
}

// of returns the uploads of one file definition.
func of(file *File, uploads []Upload) []Upload {
	return filter(uploads, func(u Upload) bool { return u.File == file })
}

func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
