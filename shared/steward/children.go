package steward

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// NewChild is an address, a licence, an affiliation or another child that no source has sent.
type NewChild struct {
	// Object is such as address or parenthco.
	Object string `json:"object"`
	// Parent is the VID or key of the record that an affiliation or another relationship points at.
	Parent string       `json:"parent,omitempty"`
	Values []Correction `json:"values,omitempty"`
}

// AddChild gives an entity a child, which outlasts later loads. If a source sends the same one, they become one.
func (d Desk) AddChild(ctx context.Context, ref string, child NewChild) (Outcome, error) {
	return d.change(ctx, actionAdd, func(w *work) error {
		e, err := resolveEntity(ctx, w.draft.Snapshot, ref)
		if err != nil {
			return err
		}
		object, err := childObject(w.draft.Model, child.Object)
		if err != nil {
			return err
		}
		values, err := d.read(e, object, nil, child.Values)
		if err != nil {
			return err
		}
		maps.DeleteFunc(values, func(_ *model.Field, value string) bool { return value == record.Cleared })
		w.edits(e)
		return w.addChild(ctx, e, object, child.Parent, values)
	})
}

// MoveAffiliation ends a relationship, which is named by its own VID, and adds its like with another parent.
func (d Desk) MoveAffiliation(ctx context.Context, ref, parent string) (Outcome, error) {
	return d.change(ctx, actionMove, func(w *work) error {
		e, old, err := resolveAffiliation(ctx, w.draft.Snapshot, ref)
		if err != nil {
			return err
		}
		values := map[*model.Field]string{}
		for _, field := range old.Object.Fields {
			if value := old.Values[field.Index]; value != "" && !field.Managed {
				values[field] = value
			}
		}
		w.draft.Correct(e, old, ended(old))
		w.edits(e)
		return w.addChild(ctx, e, old.Object, parent, values)
	})
}

// EndAffiliation makes a relationship inactive, whatever its sources say. It stays on the record, as history.
func (d Desk) EndAffiliation(ctx context.Context, ref string) (Outcome, error) {
	return d.change(ctx, actionEnd, func(w *work) error {
		e, affiliation, err := resolveAffiliation(ctx, w.draft.Snapshot, ref)
		if err == nil {
			w.draft.Correct(e, affiliation, ended(affiliation))
			w.edits(e)
		}
		return err
	})
}

func ended(affiliation *record.Record) map[*model.Field]string {
	values := map[*model.Field]string{affiliation.Object.Status: model.Inactive}
	if primary := affiliation.Object.Primary; primary != nil && affiliation.Values[primary.Index] == model.Yes {
		values[primary] = model.No
	}
	return values
}

// resolveAffiliation is resolveLive for a relationship that is in use.
func resolveAffiliation(ctx context.Context, s *master.Snapshot, ref string) (*record.Entity, *record.Record, error) {
	e, rec, err := resolveLive(ctx, s, ref)
	switch {
	case err != nil:
	case rec.Object.ParentVID == nil:
		err = problem.Usagef("%.80q is not an affiliation: name one by its own VID", ref)
	case !rec.InUse():
		err = Refusedf("that affiliation has already ended")
	}
	return e, rec, err
}

func childObject(m *model.Model, name string) (*model.Object, error) {
	addable := slices.DeleteFunc(m.Children(), func(o *model.Object) bool { return o.Name == model.CustomKey })
	if object, ok := m.Object(name); ok && slices.Contains(addable, object) {
		return object, nil
	}
	var known []string
	for _, object := range addable {
		known = append(known, object.Name)
	}
	return nil, config.Unknown("child object", name, known)
}

func (w *work) addChild(
	ctx context.Context, e *record.Entity, object *model.Object, parentRef string, values map[*model.Field]string,
) error {
	if err := checkNewChild(object, parentRef, values); err != nil {
		return err
	}
	if values[object.Status] == "" {
		values[object.Status] = model.Active
	}
	added := e.AddByHand(object, values, w.draft)
	if object.ParentVID != nil {
		parent, err := parentFor(ctx, w.draft.Snapshot, e, object, parentRef)
		if err != nil {
			return err
		}
		// The key, and not the VID, is what a relationship follows through merges and unmerges.
		added.ParentObject = parent.Object.Name
		added.Parent = parent.FirstSource().Key
		added.SetParent(parent.VID, w.draft.Number())
	}
	p := pairer{country: e.Country()}
	for _, child := range e.Children {
		if child.InUse() && p.identity(child.Object, child.Values) == p.identity(object, added.Values) {
			return Refusedf("%s already has that one: correct it instead", SummaryOf(e).named())
		}
	}
	return nil
}

func checkNewChild(object *model.Object, parentRef string, values map[*model.Field]string) error {
	switch isRelationship := object.ParentVID != nil; {
	case isRelationship && parentRef == "":
		return problem.Usagef("name the parent, by its VID or key")
	case !isRelationship && parentRef != "":
		return problem.Usagef("%s is not a relationship, so it has no parent", object.Name)
	case !isRelationship && len(values) == 0:
		return problem.Usagef("give the new %s at least one value", object.Name)
	}
	for _, field := range object.Fields {
		if field.Required && !field.Inactive && values[field] == "" {
			return problem.Usagef("%s is required", field.Name)
		}
	}
	return nil
}

// parentFor returns the record that a reference names, if an entity may have a relationship with it.
func parentFor(
	ctx context.Context, s *master.Snapshot, e *record.Entity, relationship *model.Object, ref string,
) (*record.Entity, error) {
	parent, err := resolveEntity(ctx, s, ref)
	switch {
	case err != nil:
		return nil, err
	case parent.VID == e.VID:
		return nil, Refusedf("a record cannot be its own parent")
	case relationship.Name != model.ParentHCO:
		return parent, nil
	case parent.Object.Name != model.HCO:
		return nil, Refusedf("%s is not an organisation", SummaryOf(parent).named())
	}
	above, err := View{s, record.ShowAll}.linksAbove(ctx, parent)
	if slices.ContainsFunc(above, func(link Link) bool { return link.Parent == e.VID }) {
		return nil, Refusedf("%s is below %s, so it cannot also be above it",
			SummaryOf(parent).named(), SummaryOf(e).named())
	}
	return parent, err
}
