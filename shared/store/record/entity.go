// Package record is the logic of master records, with no storage: what each
// source contributes to an entity, how survivorship derives master values from
// that, and how entities merge, split, are corrected and are protected.
//
// An edit changes an Entity's contributions. A Deriver then works out its records.
package record

import (
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/shared/model"
)

// Stamp says when a record or key last changed. Times are Unix milliseconds.
type Stamp struct {
	// Delta is the commit of the last change.
	Delta, Created, Modified int64
}

// Record is a master record, derived from contributions.
type Record struct {
	Object *model.Object
	VID    int64
	Stamp
	// Values is by field index, and must not be changed. Managed fields other
	// than a relationship's parent are blank, and so is the state VALID.
	Values []string
}

// Value returns the named field's stored value.
func (r *Record) Value(name string) string {
	if r.Values == nil {
		return ""
	}
	if field, ok := r.Object.Field(name); ok {
		return r.Values[field.Index]
	}
	return ""
}

// Parent returns the VID that a relationship points at, and 0 for any other record.
func (r *Record) Parent() int64 {
	if r.Object.ParentVID == nil {
		return 0
	}
	vid, _ := strconv.ParseInt(r.Values[r.Object.ParentVID.Index], 10, 64)
	return vid
}

// State returns the record's state.
func (r *Record) State() string {
	if state := r.Value(model.RecordState); state != "" {
		return state
	}
	return model.Valid
}

// Entity is a doctor or an organisation with its children, and is the unit that
// commits replace. Edits change Sources, ChildSources and MergedInto. Master and
// Children are derived from those.
type Entity struct {
	Object *model.Object
	VID    int64
	// Commit is the last that changed anything here, or 0 if none has.
	Commit     int64
	MergedInto int64

	// Own is what the entity's opt-outs ask for, and is derived. Inherited is what
	// it gets besides from other records that may be the same person.
	Own, Inherited Protection

	Sources      []Contribution
	ChildSources []Contribution

	// Master has no Values if the entity is only in a directory, or is gone.
	Master   Record
	Children []Record

	// spare is memory for the Values of this entity's contributions and records.
	spare []string
	used  int
}

// InHub reports whether the entity has a master record.
func (e *Entity) InHub() bool { return e.Master.Values != nil }

// Add adds a blank contribution, which is part of the given commit, to the
// entity or its children. The pointer is good until the next call.
func (e *Entity) Add(object *model.Object, id int64, system string, commit int64) *Contribution {
	list := &e.ChildSources
	if object.Kind == model.Entity {
		list = &e.Sources
	}
	values := e.NewValues(object)
	*list = append(*list, Contribution{Object: object, ID: id, System: system, Changed: commit, Values: values})
	return &(*list)[len(*list)-1]
}

// NewValues returns blank values for a record of an object. They are good until Reset.
func (e *Entity) NewValues(object *model.Object) []string {
	n := len(object.Fields)
	if e.used+n > len(e.spare) {
		e.spare = make([]string, 2*len(e.spare)+n)
		e.used = 0
	}
	values := e.spare[e.used : e.used+n : e.used+n]
	e.used += n
	return values
}

// Reset empties the entity and reuses its memory, so that a pass over many allocates little.
func (e *Entity) Reset(object *model.Object, vid int64) {
	clear(e.spare[:e.used])
	*e = Entity{
		Object: object, VID: vid, spare: e.spare,
		Sources: e.Sources[:0], ChildSources: e.ChildSources[:0], Children: e.Children[:0],
	}
}

// CopyFrom makes the entity an independent copy of another.
func (e *Entity) CopyFrom(other *Entity) {
	e.Reset(other.Object, other.VID)
	e.Commit = other.Commit
	e.MergedInto = other.MergedInto
	e.Own = other.Own
	e.Inherited = other.Inherited
	e.Sources = e.copySources(e.Sources, other.Sources)
	e.ChildSources = e.copySources(e.ChildSources, other.ChildSources)
	e.Master = other.Master
	e.Master.Values = e.copyValues(other.Object, other.Master.Values)
	for _, child := range other.Children {
		child.Values = e.copyValues(child.Object, child.Values)
		e.Children = append(e.Children, child)
	}
}

func (e *Entity) copySources(dst, sources []Contribution) []Contribution {
	for _, c := range sources {
		c.Values = e.copyValues(c.Object, c.Values)
		c.FieldChanged = slices.Clone(c.FieldChanged)
		dst = append(dst, c)
	}
	return dst
}

func (e *Entity) copyValues(object *model.Object, values []string) []string {
	if values == nil {
		return nil
	}
	copied := e.NewValues(object)
	copy(copied, values)
	return copied
}
