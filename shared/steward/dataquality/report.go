// Package dataquality measures how complete and valid a hub's records are, and how much work waits for its stewards.
package dataquality

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/model"
)

// Report is a hub's data quality at one revision.
type Report struct {
	Revision int64 `json:"revision"`
	// Objects has each object that has live records or unresolved parents.
	Objects map[string]*Object `json:"objects"`
	Backlog Backlog            `json:"backlog"`
}

// Object describes the live records of one object.
type Object struct {
	// Counts are those of the master values.
	Counts
	// Sources has the same for what each system's active keys say of those records.
	Sources    map[string]*Counts `json:"sources"`
	Duplicates Duplicates         `json:"duplicates"`
	// UnresolvedParents counts the relationships whose parent has not arrived.
	UnresolvedParents int64 `json:"unresolved_parents"`
}

// Counts says how many records there are, and what they have in each field that a source can load.
type Counts struct {
	Records int64   `json:"records"`
	Fields  []Field `json:"fields"`
}

// Field counts the records that have a value, and those of them whose value cannot be right.
type Field struct {
	Field   string `json:"field"`
	Filled  int64  `json:"filled"`
	Invalid int64  `json:"invalid"`
}

// Duplicates counts those that have been resolved, and those that plainly have not.
type Duplicates struct {
	// Resolved is how many more source records there are than records.
	Resolved int64 `json:"resolved"`
	// SharedNPI counts the records whose NPI another has too.
	SharedNPI int64 `json:"shared_npi"`
}

// Backlog counts the open tasks of each kind.
type Backlog struct {
	Matches int64 `json:"matches"`
	Splits  int64 `json:"splits"`
}

func newObject(object *model.Object) *Object {
	return &Object{Counts: *newCounts(object), Sources: map[string]*Counts{}}
}

func newCounts(object *model.Object) *Counts {
	counts := &Counts{}
	for _, field := range measuredFields(object) {
		counts.Fields = append(counts.Fields, Field{Field: field.Name})
	}
	return counts
}

func measuredFields(object *model.Object) []*model.Field {
	return slices.DeleteFunc(slices.Clone(object.Fields), func(f *model.Field) bool {
		return f.Managed || f.Inactive || f.Name == model.RecordState
	})
}

// add keeps no part of what it is given.
func (r *Report) add(name string, counted *Object) {
	if counted.Records+counted.UnresolvedParents == 0 {
		return
	}
	if r.Objects[name] == nil {
		r.Objects[name] = &Object{Sources: map[string]*Counts{}}
	}
	sum := r.Objects[name]
	sum.add(&counted.Counts)
	sum.Duplicates.Resolved += counted.Duplicates.Resolved
	sum.UnresolvedParents += counted.UnresolvedParents
	for system, counts := range counted.Sources {
		if sum.Sources[system] == nil {
			sum.Sources[system] = &Counts{}
		}
		sum.Sources[system].add(counts)
	}
}

// add takes the counts of the same fields, unless c has none yet.
func (c *Counts) add(other *Counts) {
	if c.Fields == nil {
		c.Fields = make([]Field, len(other.Fields))
	}
	c.Records += other.Records
	for i, field := range other.Fields {
		c.Fields[i].Field = field.Field
		c.Fields[i].Filled += field.Filled
		c.Fields[i].Invalid += field.Invalid
	}
}

// of returns the counts of a system's keys or, for a blank, of the master values. An object may be nil.
func (o *Object) of(system string) Counts {
	switch {
	case o != nil && system == "":
		return o.Counts
	case o != nil && o.Sources[system] != nil:
		return *o.Sources[system]
	}
	return Counts{}
}

func (c Counts) field(name string) Field {
	if i := slices.IndexFunc(c.Fields, func(f Field) bool { return f.Field == name }); i >= 0 {
		return c.Fields[i]
	}
	return Field{Field: name}
}
