// Package master stores master records and each source's contribution to them
// in immutable Parquet files. Package record has the logic of the records themselves.
//
// A snapshot divides each entity object's VIDs into ranges. A range is a base
// part and a few overlay parts, each with one file per object. An entity, with
// its children and contributions, is replaced whole by a later part.
package master

import (
	"cmp"
	"slices"

	"github.com/tributary-mdm/tributary/shared/model"
)

// FormatVersion is the version of the stored layout that this build writes.
const FormatVersion = 2

// FirstVID is the first VID given out. Every VID has 18 digits.
const FirstVID int64 = 100_000_000_000_000_001

// DefaultRangeSize is how many entities a range holds. It bounds a worker's
// memory and the cost of reading one record.
const DefaultRangeSize = 32 << 10

// Manifest describes a snapshot.
type Manifest struct {
	Format int `json:"format"`
	// Commit is the snapshot's place in the commit order; an empty hub is at 0.
	Commit  int64 `json:"commit"`
	NextVID int64 `json:"next_vid"`
	// Ranges lists each entity object's ranges in VID order.
	Ranges map[string][]Range `json:"ranges"`
	// Objects remembers every object and field ever stored, so that values
	// outlive their removal from the configuration.
	Objects map[string]StoredObject `json:"objects"`
	// Systems holds the settings under which each system's values were weighed.
	Systems map[string]SystemSettings `json:"systems"`
	// Derivation is the rest of what the records were derived under. Format 1 has none.
	Derivation Derivation `json:"derivation"`
	// MaskedFields are those under which keys were masked, as object.field.
	MaskedFields []string `json:"masked_fields,omitempty"`
	// Attachments are other files that change together with the records.
	Attachments map[string]File `json:"attachments"`
	// Unlearned counts, by the attachment of a learned model, the rows matched since it was last trained.
	Unlearned map[string]int `json:"unlearned,omitempty"`
}

// StoredObject is what the store knows of an object without the configuration.
type StoredObject struct {
	Kind   model.Kind `json:"kind"`
	Fields []string   `json:"fields"`
}

// Range is the entities of one object whose VIDs lie from From to To.
type Range struct {
	Object string `json:"object"`
	From   int64  `json:"from"`
	To     int64  `json:"to"`
	// Size is how many VIDs have been placed in the range.
	Size int `json:"size"`
	// Parts are the base and then the overlays, oldest first.
	Parts []Part `json:"parts"`
}

// Commit returns the last commit that changed the range.
func (r Range) Commit() int64 {
	if len(r.Parts) == 0 {
		return 0
	}
	return r.Parts[len(r.Parts)-1].Commit
}

// Memory returns about how many bytes the range's rows take once they are read.
func (r Range) Memory() int64 {
	// The files keep little of a row's own columns, and about half of its text.
	const perRow, perByte = 200, 2
	var bytes int64
	for _, part := range r.Parts {
		for _, file := range part.Files {
			bytes += perRow*int64(file.Rows) + perByte*file.Size
		}
	}
	return bytes
}

// Part is a set of whole entities, written together.
type Part struct {
	// Commit wrote the part. None of its entities changed later than that.
	Commit   int64 `json:"commit"`
	From     int64 `json:"from"`
	To       int64 `json:"to"`
	Entities int   `json:"entities"`
	// Masters, Losers and Pending count the entities with a master record, the
	// merge losers, and the relationships that await their parent.
	Masters int `json:"masters"`
	Losers  int `json:"losers,omitempty"`
	Pending int `json:"pending,omitempty"`
	// Protected counts the entities that are withheld or masked.
	Protected int `json:"protected,omitempty"`
	// Files has a Parquet file for each object with rows in the part.
	Files map[string]File `json:"files"`
	// Inline takes the place of Files in a small part of history.
	Inline map[string]InlineTable `json:"inline,omitempty"`
	// Indexes has one of custom keys, and one for each of the match settings that last asked, newest first.
	Indexes []Index `json:"indexes,omitempty"`
}

// File is an immutable file in the data store.
type File struct {
	Key  string `json:"key"`
	Size int64  `json:"size"`
	Rows int    `json:"rows,omitempty"`
	// Checksum is the file's XXH3-64 in hexadecimal.
	Checksum string `json:"checksum"`
}

// RangeOf returns the position of the object's range that holds a VID.
func (m *Manifest) RangeOf(object string, vid int64) (int, bool) {
	ranges := m.Ranges[object]
	at, _ := slices.BinarySearchFunc(ranges, vid, func(r Range, vid int64) int { return cmp.Compare(r.To, vid) })
	return at, at < len(ranges) && ranges[at].From <= vid
}

// Size returns how many entities of an object the store has taken in, merge
// losers and directory records included.
func (m *Manifest) Size(object string) int {
	size := 0
	for _, r := range m.Ranges[object] {
		size += r.Size
	}
	return size
}
