package nex

import (
	"strings"

	"github.com/tributary-mdm/tributary/shared/model"
)

// Scope is the names that an expression may read, in any letter case.
type Scope struct {
	fields []*model.Field
	sets   []*model.Object
	// open scopes take any name as a text field, in lower case.
	open bool
}

// RecordScope offers an object's fields and, for an entity, its child sets.
func RecordScope(m *model.Model, object *model.Object) Scope {
	scope := Scope{fields: object.Fields}
	if object.Kind == model.Entity {
		for _, o := range m.Objects {
			if o.Kind != model.Entity {
				scope.sets = append(scope.sets, o)
			}
		}
	}
	return scope
}

// RowScope offers the columns of a file, which are not known until it is read.
// Every name is text, and Expr.Fields lists those used, in lower case.
func RowScope() Scope {
	return Scope{open: true}
}

// CountScope offers a job's counts: rows.read, rows.rejected, and for each
// object its record and match counts, such as hcp.added and hcp.unmatched.
func CountScope(m *model.Model) Scope {
	var scope Scope
	add := func(group string, counts ...string) {
		for _, count := range counts {
			scope.fields = append(scope.fields, &model.Field{Name: group + "." + count, Type: model.Number})
		}
	}
	add("rows", "read", "rejected")
	for _, o := range m.Objects {
		add(o.Name, "added", "updated", "unchanged", "skipped", "deactivated",
			"removed", "unresolved", "merged", "unmerged", "key", "act", "ask", "unmatched")
	}
	return scope
}

func (s Scope) field(name string) (*model.Field, bool) {
	if s.open {
		return &model.Field{Name: strings.ToLower(strings.TrimSpace(name)), Type: model.Text}, true
	}
	return (&model.Object{Fields: s.fields}).Field(name)
}

func (s Scope) set(name string) (*model.Object, bool) {
	return (&model.Model{Objects: s.sets}).Object(name)
}

func (s Scope) names() []string {
	names := fieldNames(s.fields)
	for _, set := range s.sets {
		names = append(names, set.Name, set.Plural)
	}
	return names
}

func fieldNames(fields []*model.Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}
