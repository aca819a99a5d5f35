package steward

import (
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Comparison is a task with its records' master values side by side.
type Comparison struct {
	Suspect
	// Fields has each field that any of the records has a value for.
	Fields []ComparedField `json:"fields"`
	// Pairs has the record beside each match in turn.
	Pairs []Pair `json:"pairs"`
}

// ComparedField is one field of a Comparison.
type ComparedField struct {
	// Name is like last_name__v or addresses__v.locality__v.
	Name string `json:"name"`
	// Values has the record's, then each match's. Those of children are joined by "; ".
	Values []string `json:"values"`
}

func compare(m *model.Model, entities []*record.Entity) []ComparedField {
	var fields []ComparedField
	for _, object := range append([]*model.Object{entities[0].Object}, m.Children()...) {
		for _, field := range object.Fields {
			compared := ComparedField{Name: strings.TrimPrefix(object.Plural+"."+field.Name, ".")}
			for _, e := range entities {
				compared.Values = append(compared.Values, valuesOf(e, object, field))
			}
			if !field.Inactive && slices.Max(compared.Values) != "" {
				fields = append(fields, compared)
			}
		}
	}
	return fields
}

func valuesOf(e *record.Entity, object *model.Object, field *model.Field) string {
	var values []string
	for _, rec := range append([]record.Record{e.Master}, e.Children...) {
		if rec.Object == object {
			values = append(values, shown(rec.Values[field.Index]))
		}
	}
	return joinGiven(values, "; ")
}
