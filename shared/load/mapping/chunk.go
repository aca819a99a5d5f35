package mapping

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/lang/nex"
	"github.com/tributary-mdm/tributary/shared/load/reject"
	"github.com/tributary-mdm/tributary/shared/model"
)

// chunkMapper maps one chunk. Every column keeps the chunk's length until the
// pieces are staged, so one that needs no change is never copied.
type chunkMapper struct {
	*mapper
	plan *plan
	rows int
	// raw is the chunk as it was read.
	raw *column.Batch
	// cells are the trimmed columns that the plan uses.
	cells  *column.Batch
	drafts []*draft
	// rejections holds the first reason for rejecting each row.
	rejections map[int]reject.Rejection
}

// rowUse is what an entry makes of a row.
type rowUse uint8

const (
	taken      rowUse = 0
	blankChild rowUse = BlankChild
	ownerOnly  rowUse = OwnerOnly
	ignored    rowUse = 3
)

// hasValues reports whether a row's values can reach a record.
func (use rowUse) hasValues() bool { return use == taken || use == blankChild }

// draft is one entry's records in a chunk, while they are made.
type draft struct {
	*entryPlan
	uses   []rowUse
	key    [keyKinds]*column.Text
	values []*values
	// before has each row's earlier values, if the entry's rules need them.
	before [][]string
}

// values is one field's column in a draft.
type values struct {
	*fieldPlan
	text  *column.Text
	reach Reach
	// invalid gives the reason for each row whose value does not suit the field.
	// It rejects the row unless a rule repairs the value.
	invalid map[int]string
}

func newChunkMapper(mp *mapper, p *plan, raw *column.Batch) *chunkMapper {
	cm := &chunkMapper{mapper: mp, plan: p, rows: raw.Rows, raw: raw, cells: &column.Batch{Rows: raw.Rows}}
	cm.rejections = map[int]reject.Rejection{}
	for _, c := range raw.Columns {
		if p.used[c.Name] {
			cm.cells.AddText(c.Name, feed.TrimColumn(c.Text))
		}
	}
	for _, e := range p.entries {
		if e.split != nil {
			cm.addParts(e)
		}
	}
	return cm
}

// fill maps the rows. endsFile is true for its input's last chunk.
func (cm *chunkMapper) fill(endsFile bool) error {
	for _, e := range cm.plan.entries {
		d := &draft{entryPlan: e, key: cm.keys(e)}
		d.before = e.earlier.forRows(d.key, cm.rows)
		if err := cm.chooseRows(d); err != nil {
			return err
		}
		cm.drafts = append(cm.drafts, d)
	}
	cm.skipAbsentEntities()
	for _, d := range cm.drafts {
		cm.findBlankChildren(d)
		cm.checkKeys(d, endsFile)
		cm.convert(d)
	}
	for _, r := range cm.rules {
		if err := cm.apply(r); err != nil {
			return err
		}
	}
	for _, d := range cm.drafts {
		cm.checkValues(d)
	}
	return nil
}

func (cm *chunkMapper) reject(row int, column, reason string) {
	if _, ok := cm.rejections[row]; !ok {
		cm.rejections[row] = reject.Rejection{Row: row, Column: column, Reason: reason}
	}
}

// header returns the file's name for the first of some columns.
func (cm *chunkMapper) header(columns []string) string { return cm.plan.headers[columns[0]] }

// columnOf returns the column to name in a field's rejection.
func (cm *chunkMapper) columnOf(f *fieldPlan) string {
	if f.column == "" {
		return f.Name
	}
	return cm.plan.headers[f.column]
}

func (cm *chunkMapper) bind(expr *nex.Expr, batch *column.Batch, sets map[string]nex.Children) (*nex.Evaluator, error) {
	return expr.Bind(nex.Input{Batch: batch, Sets: sets, Now: cm.run.Job.Started, Lookups: cm.lookups})
}

func (cm *chunkMapper) chooseRows(d *draft) error {
	d.uses = make([]rowUse, cm.rows)
	if d.when == nil {
		return nil
	}
	when, err := cm.bind(d.when, cm.cells, nil)
	if err != nil {
		return err
	}
	for row := range cm.rows {
		holds, err := when.Bool(row)
		if err != nil {
			cm.reject(row, cm.columnOfWhen(d), fmt.Sprintf("in the when of map[%d], %v", d.index, err))
		} else if !holds {
			d.uses[row] = ignored
		}
	}
	return nil
}

func (cm *chunkMapper) columnOfWhen(d *draft) string {
	if len(d.when.Fields) == 0 {
		return ""
	}
	return cm.header(d.when.Fields)
}

// skipAbsentEntities lets a flat row leave out one of its entities, such as a
// doctor's hospital, by leaving all of that entity's own cells blank.
func (cm *chunkMapper) skipAbsentEntities() {
	entities := slices.DeleteFunc(slices.Clone(cm.drafts), func(d *draft) bool { return d.Owner != nil })
	for _, d := range entities {
		own := cm.columns(cm.plan.columnsOnlyOf(d.entryPlan))
		for row := 0; len(entities) > 1 && row < cm.rows; row++ {
			loads := func(other *draft) bool { return other.uses[row] == taken && other.key[ownKey].At(row) != "" }
			if d.key[ownKey].At(row) == "" && noValues(own, row) && slices.ContainsFunc(entities, loads) {
				cm.ignoreEntity(d, row)
			}
		}
	}
}

func (cm *chunkMapper) ignoreEntity(entity *draft, row int) {
	for _, d := range cm.drafts {
		if d == entity || d.owner == entity.entryPlan {
			d.uses[row] = ignored
		}
	}
}

// findBlankChildren marks the rows that make no child. Such a row still empties
// a replaced list, as does one that fails `when` but loads the owner. With a
// key, it still clears that child's fields.
func (cm *chunkMapper) findBlankChildren(d *draft) {
	if d.Owner == nil {
		return
	}
	own := cm.columns(d.own)
	if d.Parent != nil {
		own = []*column.Text{d.key[parentKey]}
	}
	var owner *draft
	if i := slices.Index(cm.plan.entries, d.owner); i >= 0 {
		owner = cm.drafts[i]
	}
	for row, use := range d.uses {
		loadsOwner := owner != nil && owner.uses[row] == taken
		// A database writes a child that is not there as NULL in its key and in all its cells.
		absent := allBlank(own, row) || (d.Key != nil && d.key[ownKey].At(row) == "" && noValues(own, row))
		switch {
		case use == taken && !absent:
		case d.key[ownerKey].At(row) == "" || (owner != nil && !loadsOwner):
			d.uses[row] = ignored
		case use == taken && (d.replaces() || d.key[ownKey].At(row) != ""):
			d.uses[row] = blankChild
		case d.replaces() && loadsOwner:
			d.uses[row] = ownerOnly
		default:
			d.uses[row] = ignored
		}
	}
}

func (cm *chunkMapper) columns(names []string) []*column.Text {
	columns := make([]*column.Text, len(names))
	for i, name := range names {
		columns[i] = cm.cells.Text(name)
	}
	return columns
}

func allBlank(columns []*column.Text, row int) bool {
	for _, c := range columns {
		if c.At(row) != "" {
			return false
		}
	}
	return true
}

func (cm *chunkMapper) convert(d *draft) {
	for _, f := range d.fields {
		switch {
		case f.column != "":
			v := &values{fieldPlan: f, text: cm.cells.Text(f.column), reach: ReachAll}
			v.restoreIdentifiers(cm.rows)
			v.convert(cm.rows)
			d.values = append(d.values, v)
		case f.fallback != "":
			d.values = append(d.values, &values{fieldPlan: f, text: repeat(f.fallback, cm.rows), reach: ReachBlanks})
		}
	}
}

// convert puts the file's values in canonical form, and fills blanks with the default.
func (v *values) convert(rows int) {
	if v.fallback == "" && (v.fromFile.changesNothing() || v.text.Blank()) {
		return
	}
	converted := column.NewText(rows, rows)
	for row := range rows {
		var err error
		if converted.Data, err = v.fromFile.append(converted.Data, v.text.At(row)); err != nil {
			v.markInvalid(row, err.Error())
		}
		if len(converted.Data) == int(converted.Offsets[row]) {
			converted.Data = append(converted.Data, v.fallback...)
		}
		converted.EndValue()
	}
	if v.text == nil || !bytes.Equal(converted.Data, v.text.Data) || !slices.Equal(converted.Offsets, v.text.Offsets) {
		v.text = converted
	}
}

func (v *values) markInvalid(row int, reason string) {
	if v.invalid == nil {
		v.invalid = map[int]string{}
	}
	v.invalid[row] = reason
}

func repeat(value string, rows int) *column.Text {
	repeated := column.NewText(rows, rows*len(value))
	for range rows {
		repeated.Append(value)
	}
	return repeated
}

// find returns a field's column, or nil.
func (d *draft) find(field string) *values {
	if i := slices.IndexFunc(d.values, func(v *values) bool { return v.Name == field }); i >= 0 {
		return d.values[i]
	}
	return nil
}

// checkValues rejects the rows whose values are still invalid after the rules.
func (cm *chunkMapper) checkValues(d *draft) {
	for _, v := range d.values {
		if cm.codes.translators[v.Codes].perCountry {
			cm.checkCountries(d, v)
		}
		if v.Required && v.reach == ReachAll {
			cm.checkRequired(d, v)
		}
		for row, reason := range v.invalid {
			if d.uses[row].hasValues() {
				cm.reject(row, cm.columnOf(v.fieldPlan), reason)
			}
		}
	}
}

// checkRequired rejects the rows that would clear a required field. One that
// names its record by VID adds to that record, which has the value.
func (cm *chunkMapper) checkRequired(d *draft, v *values) {
	vids := d.updated(model.VID)
	for row, use := range d.uses {
		if use == taken && v.text.At(row) == "" && v.invalid[row] == "" && vids.At(row) == "" {
			v.markInvalid(row, v.Name+" is required: fill it in, or give it under defaults")
		}
	}
}

// checkCountries finds codes that are not active in their record's country,
// where the row shows it.
func (cm *chunkMapper) checkCountries(d *draft, v *values) {
	if i := slices.Index(cm.plan.entries, d.owner); i >= 0 {
		d = cm.drafts[i]
	}
	countries := d.find(model.PrimaryCountry)
	for row := 0; countries != nil && row < cm.rows; row++ {
		if err := cm.codes.checkCountry(v.Field, v.text.At(row), countries.text.At(row)); err != nil {
			v.markInvalid(row, err.Error())
		}
	}
}
