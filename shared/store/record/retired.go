package record

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/model"
)

// Retirement returns the corrections with which a steward has retired the
// entity: a state such as DELETED, or a status other than active.
func (e *Entity) Retirement() map[*model.Field]string {
	retirement := map[*model.Field]string{}
	for _, c := range e.Sources {
		if !isCorrection(c) {
			continue
		}
		for _, field := range retiringFields(e.Object) {
			value := c.Values[field.Index]
			if retires(field, value) && value == e.Master.Value(field.Name) {
				retirement[field] = value
			}
		}
	}
	return retirement
}

// liftRetirement prepares the entity to merge with another. A steward who retired
// a duplicate meant that record alone, so the correction must not retire the good one.
func (e *Entity) liftRetirement(other *Entity) {
	if !other.InHub() || !slices.ContainsFunc(e.Sources, isCorrection) {
		return
	}
	for _, field := range retiringFields(e.Object) {
		if retires(field, other.Master.Values[field.Index]) {
			// The other is retired too, and if by its state, then its status says nothing.
			break
		}
		withdrawRetirement(e.Sources, field)
	}
	e.Sources = slices.DeleteFunc(e.Sources, isEmptyCorrection)
}

// retiringFields returns a record's state, then its status.
func retiringFields(object *model.Object) [2]*model.Field {
	state, _ := object.Field(model.RecordState)
	return [2]*model.Field{state, object.Status}
}

func retires(field *model.Field, value string) bool {
	if field.Name == model.RecordState {
		return value == model.Deleted || value == model.Invalid
	}
	return value != "" && value != Cleared && value != model.Active
}

// KeepChildrenInUse prepares the entity for new rules of identity. A steward who retired one of two children
// that these make duplicates meant that copy alone, so the correction must not retire the record that they now share.
func (d *Deriver) KeepChildrenInUse(e *Entity) {
	if !slices.ContainsFunc(e.ChildSources, isCorrection) {
		return
	}
	wasInUse := map[int64]bool{}
	for i := range e.Children {
		for _, c := range e.SourcesOf(&e.Children[i]) {
			wasInUse[c.ID] = e.Children[i].InUse()
		}
	}
	d.Derive(e)
	for i := range e.Children {
		sources := e.SourcesOf(&e.Children[i])
		if !slices.ContainsFunc(sources, func(c Contribution) bool { return wasInUse[c.ID] }) {
			continue
		}
		for _, field := range retiringFields(e.Children[i].Object) {
			withdrawRetirement(sources, field)
		}
	}
	e.ChildSources = slices.DeleteFunc(e.ChildSources, isEmptyCorrection)
}

// withdrawRetirement blanks a field in the corrections that retire their record with it.
func withdrawRetirement(sources []Contribution, field *model.Field) {
	for _, c := range sources {
		if isCorrection(c) && retires(field, c.Values[field.Index]) {
			c.Values[field.Index] = ""
		}
	}
}

// InUse reports whether neither the record's state nor its status retires it.
func (r *Record) InUse() bool {
	for _, field := range retiringFields(r.Object) {
		if retires(field, r.Values[field.Index]) {
			return false
		}
	}
	return true
}
