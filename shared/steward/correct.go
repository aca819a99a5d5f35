package steward

import (
	"cmp"
	"context"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Correction is a steward's value for a field. A blank one clears the field.
type Correction struct {
	Field string `json:"field"`
	Value string `json:"value"`
}

// Set corrects an entity or a child. The values are checked as in a load, and
// outrank every source until they are withdrawn.
func (d Desk) Set(ctx context.Context, ref string, corrections ...Correction) (Outcome, error) {
	if len(corrections) == 0 {
		return Outcome{}, problem.Usagef("name at least one field to correct")
	}
	return d.change(ctx, actionSet, func(w *work) error {
		e, rec, err := resolveLive(ctx, w.draft.Snapshot, ref)
		if err != nil {
			return err
		}
		values, err := d.read(e, rec.Object, e.SourcesOf(rec), corrections)
		if err != nil {
			return err
		}
		if err := refuseErased(ctx, w.draft.Snapshot, values, rec); err != nil {
			return err
		}
		if field := clearedOptOut(e, values); field != nil {
			return problem.Usagef("a blank never ends an opt-out: set %s to N", field.Name)
		}
		npi, _ := rec.Object.Field(model.NPI)
		if w.warnings, err = d.npiWarnings(ctx, w.draft.Snapshot, e, values[npi]); err != nil {
			return err
		}
		w.draft.Correct(e, rec, values)
		w.edits(e)
		return nil
	})
}

// clearedOptOut returns a field in which a steward has opted the entity out, and that some values leave blank.
func clearedOptOut(e *record.Entity, values map[*model.Field]string) *model.Field {
	for field, value := range values {
		if value == record.Cleared && e.StewardsOptOuts().Has(record.ProtectionOf(field)) {
			return field
		}
	}
	return nil
}

// refuseErased keeps a correction from bringing back what a load could not.
func refuseErased(ctx context.Context, s *master.Snapshot, values map[*model.Field]string, r *record.Record) error {
	field, _ := r.Object.Field(model.NPI)
	if values[field] == "" {
		return nil
	}
	erased, err := s.Erased(ctx)
	if err != nil {
		return err
	}
	if vid := erased.NPI(r.Object.Name, values[field]); vid != 0 {
		return Refusedf("that NPI is of record %d, which has been erased, so this one must be erased too or "+
			"that one readmitted: try `tributary record readmit %[1]d`", vid)
	}
	return nil
}

// read returns, as they are stored, corrections to one of an entity's records, which has some sources.
func (d Desk) read(
	e *record.Entity, object *model.Object, sources []record.Contribution, corrections []Correction,
) (map[*model.Field]string, error) {
	country := e.Master.Value(model.PrimaryCountry)
	for _, c := range corrections {
		if field, ok := object.Field(c.Field); ok && field.Name == model.PrimaryCountry {
			// A bad country is reported with the other fields.
			country, _ = mapping.ReadValue(d.Config, field, c.Value, "")
		}
	}
	values := map[*model.Field]string{}
	for _, c := range corrections {
		field, err := settable(object, c.Field)
		if err != nil {
			return nil, err
		}
		value, err := mapping.ReadValue(d.Config, field, c.Value, country)
		optedOutBy := optOutSource(sources, field)
		switch {
		case err != nil:
			return nil, problem.Usagef("%s: %w", field.Name, err)
		case values[field] != "":
			return nil, problem.Usagef("%s is given twice", field.Name)
		case value == "" && field.Required:
			return nil, problem.Usagef("%s is required, and cannot be cleared", field.Name)
		case value != model.Yes && optedOutBy != "":
			return nil, Refusedf("%s has opted this record out, and only that source can take it back", optedOutBy)
		}
		values[field] = cmp.Or(value, record.Cleared)
	}
	return values, nil
}

// optOutSource returns a system that has set the field, if it is an opt-out.
func optOutSource(sources []record.Contribution, field *model.Field) string {
	for _, c := range sources {
		if field.IsOptOut() && c.System != record.Steward && c.Values[field.Index] == model.Yes {
			return c.System
		}
	}
	return ""
}

func settable(object *model.Object, name string) (*model.Field, error) {
	field, ok := object.Field(strings.TrimSpace(name))
	switch {
	case !ok:
		var names []string
		for _, f := range object.Fields {
			names = append(names, f.Name)
		}
		return nil, config.Unknown("field of "+object.Name, name, names)
	case field == object.ParentVID:
		return nil, problem.Usagef("%s cannot be corrected: move the affiliation instead", field.Name)
	case field.Managed:
		return nil, problem.Usagef("%s is set by the hub, and cannot be corrected", field.Name)
	case field.Inactive:
		return nil, problem.Usagef("%s is not active in the model", field.Name)
	}
	return field, nil
}

// Withdraw removes corrections from an entity or a child, so that its sources'
// values show again.
func (d Desk) Withdraw(ctx context.Context, ref string, fields ...string) (Outcome, error) {
	return d.change(ctx, actionWithdraw, func(w *work) error {
		e, rec, err := resolveLive(ctx, w.draft.Snapshot, ref)
		if err != nil {
			return err
		}
		for _, name := range fields {
			field, err := settable(rec.Object, name)
			if err != nil {
				return err
			}
			if !w.draft.Withdraw(e, rec, field) {
				return Refusedf("%s of record %d has no correction to withdraw", field.Name, rec.VID)
			}
		}
		w.edits(e)
		return nil
	})
}

// SetKeyActive makes a custom key active or inactive. The values that came with
// an inactive key take no part in survivorship.
func (d Desk) SetKeyActive(ctx context.Context, text string, active bool) (Outcome, error) {
	key, err := record.ParseKey(strings.TrimSpace(text))
	if err != nil {
		return Outcome{}, problem.Mark(problem.Usage, err)
	}
	action, status := actionDeactivate, model.Inactive
	if active {
		action, status = actionActivate, model.Active
	}
	return d.change(ctx, action, func(w *work) error {
		e, _, err := Resolve(ctx, w.draft.Snapshot, key.String())
		if err != nil {
			return err
		}
		// A row that comes again must be read again, since it may set the status.
		for i := range e.Sources {
			e.Sources[i].Digest = 0
		}
		for _, c := range e.Keyed() {
			if c.Key == key {
				c.KeyStatus = status
			}
		}
		w.edits(e)
		return nil
	})
}
