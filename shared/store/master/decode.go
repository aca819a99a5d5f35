package master

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Entities returns the chunk's entities, gone ones included. The chunk was
// read whole. Their strings share its memory.
func (c *Chunk) Entities() []*record.Entity {
	var entities []*record.Entity
	for _, vid := range c.vids() {
		e := &record.Entity{}
		c.decode(vid, e)
		entities = append(entities, e)
	}
	return entities
}

// vids returns the VIDs of the chunk's entities, in order.
func (c *Chunk) vids() []int64 { return slices.Compact(slices.Clone(c.Entity().Owner)) }

// decode sets e to the chunk's entity with a VID, or to an empty one.
func (c *Chunk) decode(vid int64, e *record.Entity) {
	e.Reset(c.Entity().Object, vid)
	for i, t := range c.Tables {
		row, _ := slices.BinarySearch(t.Owner, vid)
		for ; row < t.Rows && t.Owner[row] == vid; row++ {
			if i == 0 {
				e.Commit = t.Commit[row]
				e.MergedInto = t.MergedInto.At(row)
				e.Own, e.Inherited = t.protections(row)
			}
			if t.Is(row, Master) && i == 0 {
				e.Master = t.record(row, e)
			} else if t.Is(row, Master) {
				e.Children = append(e.Children, t.record(row, e))
			}
			if t.Is(row, Contributed) {
				t.readContribution(row, e.Add(t.Object, t.ID.At(row), t.System.At(row), t.Changed.At(row)))
			}
		}
	}
}

func (t *Table) record(row int, e *record.Entity) record.Record {
	r := record.Record{Object: t.Object, VID: t.VID.At(row), Values: e.NewValues(t.Object)}
	r.Stamp = record.Stamp{Delta: t.Delta.At(row), Created: t.Created.At(row), Modified: t.Modified.At(row)}
	t.readValues(row, r.Values)
	return r
}

func (t *Table) readValues(row int, values []string) {
	for i, field := range t.Fields {
		if field != nil {
			values[i] = field.At(row)
		}
	}
}

func (t *Table) readContribution(row int, c *record.Contribution) {
	c.Record = t.VID.At(row)
	c.Via = t.Via.At(row)
	c.Feed = t.Feed.At(row)
	c.Key = t.Key(row)
	c.KeyStatus = t.KeyStatus.At(row)
	c.KeyStamp = record.Stamp{Delta: t.KeyDelta.At(row), Created: t.KeyCreated.At(row), Modified: t.KeyModified.At(row)}
	c.Former = t.Former.At(row)
	c.Digest = t.Digest.At(row)
	c.Slot = t.Slot.At(row)
	c.Separate = t.Is(row, Separate)
	c.Notice = t.Is(row, Notice)
	c.PersonalKey = t.Is(row, PersonalKey)
	c.Waiting = t.Is(row, Waiting)
	c.Provisional = t.Is(row, Provisional)
	c.ParentObject = t.ParentObject.At(row)
	c.Parent = t.parent(row)
	t.readValues(row, c.Values)
	if changes := t.FieldChanges.At(row); changes != "" {
		c.FieldChanged = slices.Repeat([]int64{c.Changed}, len(c.Values))
		for change := range strings.SplitSeq(changes, ",") {
			name, commit, _ := strings.Cut(change, ":")
			if field, ok := t.Object.Field(name); ok {
				c.FieldChanged[field.Index], _ = strconv.ParseInt(commit, 10, 64)
			}
		}
	}
}

func (t *Table) parent(row int) record.Key {
	return record.Key{Source: t.ParentSource.At(row), Item: t.ParentItem.At(row), Value: t.ParentKey.At(row)}
}
