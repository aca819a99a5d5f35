// Package model describes the objects that a hub stores and their fields.
package model

import (
	"slices"
	"strings"
)

// Kind says how an object's records relate to others.
type Kind string

// The kinds. A relationship is a child that also points at a parent entity.
const (
	Entity       Kind = "entity"
	Child        Kind = "child"
	Relationship Kind = "relationship"
)

// Type is the kind of value that a field holds. All are stored as text.
type Type string

// The types. Timestamp is for the dates that the hub maintains.
const (
	Text      Type = "text"
	Number    Type = "number"
	Date      Type = "date"
	Boolean   Type = "boolean"
	Reference Type = "reference"
	Timestamp Type = "timestamp"
)

// Survive is the rule that chooses a field's master value among its sources' values.
type Survive string

// The rules. Rank also settles what the others leave equal.
const (
	ByRank       Survive = "rank"
	Newest       Survive = "newest"
	MostFrequent Survive = "most_frequent"
	Longest      Survive = "longest"
)

// ValueSeparator joins the values of a multi-valued field inside the hub.
const ValueSeparator = "\x1f"

// Field is one field of an object.
type Field struct {
	Name string
	// Index is the field's position in its object's Fields.
	Index int
	Type  Type
	// Codes names the reference type of a Reference field.
	Codes    string
	Multi    bool
	Required bool
	Inactive bool
	// Masked fields are hidden in exports of a record that opted out.
	Masked bool
	// Managed fields are set by the hub, never by a source or a steward.
	Managed bool
	// Survive is blank for the default, which is ByRank.
	Survive Survive
}

// IsOptOut reports whether the field is one of the two in which a person opts out.
func (f *Field) IsOptOut() bool { return f.Name == OptOut || f.Name == CustomerOptOut }

// Object is a kind of record.
type Object struct {
	Name string
	Kind Kind
	// Plural names a child's list on its entity, as in addresses__v.locality__v.
	Plural string
	Fields []*Field
	// Status is the object's status field, if it has one.
	Status *Field
	// Country is the field that has an entity's or an address's country.
	Country *Field
	// Primary is the field in which at most one of an entity's affiliations says Y.
	Primary *Field
	// ParentVID is the field in which a relationship names its parent.
	ParentVID *Field
	// Identity lists the fields on which two children of one owner are duplicates.
	Identity []*Field
}

// Type returns the object's name as it appears in values, such as HCP.
func (o *Object) Type() string { return strings.ToUpper(o.Name) }

// Field returns the field of that name, in any letter case.
func (o *Object) Field(name string) (*Field, bool) {
	for _, f := range o.Fields {
		// Names are ASCII, and their lengths rule most of them out at once.
		if len(f.Name) == len(name) && strings.EqualFold(f.Name, name) {
			return f, true
		}
	}
	return nil, false
}

// FieldNames lists the names of the object's fields.
func (o *Object) FieldNames() []string {
	names := make([]string, len(o.Fields))
	for i, field := range o.Fields {
		names[i] = field.Name
	}
	return names
}

// Model is every object of a hub: the standard ones, then custom ones by name.
type Model struct {
	Objects []*Object
}

// Object returns the object of that name or plural, in any letter case.
func (m *Model) Object(name string) (*Object, bool) {
	for _, o := range m.Objects {
		if strings.EqualFold(o.Name, name) || (o.Plural != "" && strings.EqualFold(o.Plural, name)) {
			return o, true
		}
	}
	return nil, false
}

// Entities returns the objects whose records stand alone.
func (m *Model) Entities() []*Object {
	return slices.DeleteFunc(slices.Clone(m.Objects), func(o *Object) bool { return o.Kind != Entity })
}

// Children returns the children and relationships, custom keys included. Each
// can belong to a record of any entity.
func (m *Model) Children() []*Object {
	return slices.DeleteFunc(slices.Clone(m.Objects), func(o *Object) bool { return o.Kind == Entity })
}

// Path finds a field of the object, such as last_name__v, or of one of its
// children, such as addresses__v.locality__v. It returns the field's own object.
func (m *Model) Path(object *Object, path string) (*Object, *Field, bool) {
	if plural, name, dotted := strings.Cut(path, "."); dotted {
		child, ok := m.Object(plural)
		if !ok || child.Kind == Entity || object.Kind != Entity {
			return nil, nil, false
		}
		object = child
		path = name
	}
	field, ok := object.Field(path)
	return object, field, ok
}

// Paths lists what Path can find: an object's fields and, for an entity, its children's.
func (m *Model) Paths(object *Object) []string {
	paths := object.FieldNames()
	if object.Kind != Entity {
		return paths
	}
	for _, child := range m.Children() {
		for _, name := range child.FieldNames() {
			paths = append(paths, child.Plural+"."+name)
		}
	}
	return paths
}

// Choices lists the kinds, the default first.
func (Kind) Choices() []Kind { return []Kind{Entity, Child, Relationship} }

// Choices lists the types that a custom field may have, the default first.
func (Type) Choices() []Type { return []Type{Text, Number, Date, Boolean, Reference} }

// Choices lists the rules, the default first.
func (Survive) Choices() []Survive { return []Survive{ByRank, Newest, MostFrequent, Longest} }
