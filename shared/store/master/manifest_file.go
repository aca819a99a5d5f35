package master

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
)

// A commit stores either its whole manifest or an amendment to an earlier one. An amendment takes in those before it
// that cover no more commits than it does, as a binary counter carries. So a snapshot is read from a few files, and
// a change is stored a few times, however large the hub is.

// maxAmended is how many commits go by between whole manifests, at most. It bounds a snapshot to nine files.
const maxAmended = 256

// amendment is how a manifest differs from an earlier one.
type amendment struct {
	Format    int            `json:"format"`
	Commit    int64          `json:"commit"`
	NextVID   int64          `json:"next_vid"`
	Unlearned map[string]int `json:"unlearned,omitempty"`
	// Attachments is nil unless one has been removed.
	Attachments map[string]File `json:"attachments,omitzero"`
	amends
}

// amends is what only an amendment has.
type amends struct {
	// Follows is the files of the earlier manifest: a whole one, and then its amendments.
	Follows       []File         `json:"follows"`
	ChangedRanges []changedRange `json:"changed_ranges"`
	// Attached has the attachments that have been added or replaced.
	Attached map[string]File `json:"attached,omitempty"`
}

// changedRange is a range at a position among its object's. Its Parts come after those that it Keeps.
type changedRange struct {
	Range
	Position int `json:"position"`
	Keeps    int `json:"keeps"`
}

// manifestFile is either kind of file, as read.
type manifestFile struct {
	Manifest
	amends
	file File
}

// readManifests returns a snapshot's whole manifest, followed by its amendments.
func (s Store) readManifests(ctx context.Context, last File) ([]manifestFile, error) {
	latest, err := s.readManifest(ctx, last)
	if err != nil {
		return nil, err
	}
	chain := make([]manifestFile, len(latest.Follows))
	err = parallel.Overlap(ctx, len(chain), func(ctx context.Context, i int) (err error) {
		chain[i], err = s.readManifest(ctx, latest.Follows[i])
		return err
	})
	return append(chain, latest), err
}

func (s Store) readManifest(ctx context.Context, file File) (manifestFile, error) {
	m := manifestFile{file: file}
	data, err := s.ReadFile(ctx, file)
	if err != nil {
		return m, err
	}
	// A newer layout may not decode, so its version is checked first.
	err = json.Unmarshal(data, &m)
	if m.Format > FormatVersion {
		return m, fmt.Errorf("this hub's data has format version %d, "+
			"and this build of Tributary reads up to %d: upgrade Tributary", m.Format, FormatVersion)
	}
	if err != nil {
		return m, fmt.Errorf("reading %s: %w", file.Key, err)
	}
	return m, nil
}

// amended returns the manifest that a chain of files describes. It changes the first of them.
func amended(chain []manifestFile) Manifest {
	m := chain[0].Manifest
	for _, a := range chain[1:] {
		m.Commit = a.Commit
		m.NextVID = a.NextVID
		m.Unlearned = a.Unlearned
		if a.Attachments != nil {
			m.Attachments = a.Attachments
		}
		maps.Copy(m.Attachments, a.Attached)
		for _, changed := range a.ChangedRanges {
			if changed.Position == len(m.Ranges[changed.Object]) {
				m.Ranges[changed.Object] = append(m.Ranges[changed.Object], Range{})
			}
			r := &m.Ranges[changed.Object][changed.Position]
			changed.Parts = slices.Concat(r.Parts[:changed.Keeps], changed.Parts)
			*r = changed.Range
		}
	}
	return m
}

func filesOf(chain []manifestFile) []File {
	files := make([]File, len(chain))
	for i, m := range chain {
		files[i] = m.file
	}
	return files
}

// writeManifest stores the draft's manifest, as an amendment if that is much smaller.
func (d *Draft) writeManifest(ctx context.Context, author Author) (File, error) {
	key := newKey("commits", d.Number(), "manifest.json")
	// An earlier manifest may hold an erased person's inline index, so none may outlive an erasure.
	if d.Pin.Commit == 0 || author.Action == ActionErase {
		return writeJSON(ctx, d.store, key, d.Manifest)
	}
	chain, err := d.store.readManifests(ctx, d.Pin.Manifest)
	if err != nil {
		return File{}, err
	}
	last := len(chain) - 1
	for last > 0 && chain[last].Commit-chain[last-1].Commit <= d.Number()-chain[last].Commit {
		last--
	}
	chain = chain[:last+1]
	if a, ok := d.amendmentTo(amended(chain)); ok && d.Number()-chain[0].Commit < maxAmended {
		a.Follows = filesOf(chain)
		if data, err := json.Marshal(a); err == nil && 2*int64(len(data)) < chain[0].file.Size {
			return writeJSON(ctx, d.store, key, json.RawMessage(data))
		}
	}
	return writeJSON(ctx, d.store, key, d.Manifest)
}

// amendmentTo returns how a manifest differs from an earlier one, unless that is more than an amendment can say.
func (m *Manifest) amendmentTo(earlier Manifest) (amendment, bool) {
	a := amendment{Format: m.Format, Commit: m.Commit, NextVID: m.NextVID, Unlearned: m.Unlearned}
	a.Attached = maps.Clone(m.Attachments)
	for name, before := range earlier.Attachments {
		after, kept := m.Attachments[name]
		if !kept {
			a.Attachments = m.Attachments
		} else if after == before {
			delete(a.Attached, name)
		}
	}
	for _, object := range slices.Sorted(maps.Keys(m.Ranges)) {
		a.ChangedRanges = append(a.ChangedRanges, changedRanges(earlier.Ranges[object], m.Ranges[object])...)
	}
	for object, ranges := range earlier.Ranges {
		if len(m.Ranges[object]) < len(ranges) {
			return a, false
		}
	}
	before, beforeErr := earlier.unamendable()
	after, afterErr := m.unamendable()
	return a, beforeErr == nil && afterErr == nil && bytes.Equal(before, after)
}

// unamendable returns, as JSON, all that an amendment cannot change.
func (m *Manifest) unamendable() ([]byte, error) {
	rest := *m
	rest.Commit = 0
	rest.NextVID = 0
	rest.Unlearned = nil
	rest.Ranges = nil
	rest.Attachments = nil
	return json.Marshal(rest)
}

func changedRanges(before, after []Range) []changedRange {
	var changed []changedRange
	for position, r := range after {
		var old Range
		if position < len(before) {
			old = before[position]
		}
		keeps := 0
		for keeps < min(len(old.Parts), len(r.Parts)) && reflect.DeepEqual(old.Parts[keeps], r.Parts[keeps]) {
			keeps++
		}
		if !reflect.DeepEqual(old, r) {
			r.Parts = r.Parts[keeps:]
			changed = append(changed, changedRange{Range: r, Position: position, Keeps: keeps})
		}
	}
	return changed
}
