package mapping

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/lang/nex"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
	"github.com/tributary-mdm/tributary/shared/load/upload"
	"github.com/tributary-mdm/tributary/shared/model"
)

// plan binds the map entries that read one input to the columns that it has.
// Columns go by their folded names.
type plan struct {
	// index is the input's position in the feed.
	index   int
	input   parsed.Input
	file    *config.File
	entries []*entryPlan
	// headers gives each column's name as the file spells it.
	headers map[string]string
	// used holds the columns that an entry reads.
	used map[string]bool
}

type entryPlan struct {
	*config.Mapping
	index  int
	object *model.Object
	when   *nex.Expr
	// keys holds the columns of each of keysOf.
	keys   [keyKinds][]string
	fields []*fieldPlan
	// own are a child's columns. A row that leaves them all blank makes no child.
	own []string
	// owner is the entry that makes a child's entity from the same row, or nil.
	owner *entryPlan
	// split is set if the input has a whole name or address for the entry.
	split *splitPlan
	// earlier is set if rules need more than the input has.
	earlier *earlierValues
}

// fieldPlan is a field that an entry can fill.
type fieldPlan struct {
	*model.Field
	// column is empty if the input has none for the field.
	column string
	// byHand is true if the entry names the column under fields.
	byHand bool
	// fallback is the default, in canonical form.
	fallback string
	// spelling is set for a column of dates or numbers.
	spelling feed.Spelling
	// fromFile converts the column's values, and fromHub those of defaults and rules.
	fromFile, fromHub converter
}

func (mp *mapper) plan(index int, input parsed.Input) (*plan, error) {
	p := &plan{index: index, input: input, headers: map[string]string{}, used: map[string]bool{}}
	p.file = cmp.Or(upload.Definition(mp.Source, input.Alias), &config.File{})
	for _, name := range input.Header {
		p.headers[feed.Fold(name)] = name
	}
	required, _, err := Columns(mp.cfg, mp.Source, input.Alias)
	if err != nil {
		return nil, err
	}
	if err := feed.CheckColumns(input.Header, required); err != nil {
		return nil, err
	}
	for _, name := range required {
		p.used[feed.Fold(name)] = true
	}
	for _, i := range mp.entriesFrom(input.Alias) {
		e, err := mp.planEntry(i)
		if err != nil {
			return nil, err
		}
		p.entries = append(p.entries, e)
	}
	if err := p.mapByName(); err != nil {
		return nil, err
	}
	for _, e := range p.entries {
		e.owner = p.findOwner(e)
		e.own = p.ownColumns(e)
	}
	// A file with none of a child's columns leaves those children alone.
	p.entries = slices.DeleteFunc(p.entries, func(e *entryPlan) bool { return e.Owner != nil && e.own == nil })
	for _, e := range p.entries {
		p.planSplit(e)
		for _, f := range e.fields {
			file := *p.file
			if slices.Contains(input.Fractions, f.column) {
				file.Decimal = "."
			}
			if err := mp.planValues(f, e, &file); err != nil {
				return nil, err
			}
			p.used[f.column] = true
		}
	}
	return p, nil
}

// planEntry binds the columns that an entry names.
func (mp *mapper) planEntry(index int) (*entryPlan, error) {
	m := mp.Map[index]
	e := &entryPlan{Mapping: m, index: index, object: mp.object(m.Object)}
	for kind, key := range keysOf(m) {
		e.keys[kind] = foldedColumns(key)
	}
	for _, f := range mp.loadable(m) {
		name, byHand := m.Fields[f.Name]
		e.fields = append(e.fields, &fieldPlan{Field: f, column: feed.Fold(name), byHand: byHand})
	}
	var err error
	e.when, err = compileWhen(m)
	return e, err
}

func (e *entryPlan) field(name string) *fieldPlan {
	if i := slices.IndexFunc(e.fields, func(f *fieldPlan) bool { return f.Name == name }); i >= 0 {
		return e.fields[i]
	}
	return nil
}

// mapByName gives each column to the fields that are named like it. Entities
// come before children, and a choice between entities must be made by hand.
func (p *plan) mapByName() error {
	for _, name := range p.input.Columns {
		var entities, children []*entryPlan
		chosen := false
		for _, e := range p.entries {
			switch f := p.namedLike(e, name); {
			case f == nil || (f.byHand && f.column != name):
			case e.Owner != nil:
				children = append(children, e)
			default:
				entities = append(entities, e)
				chosen = chosen || f.byHand
			}
		}
		if chosen {
			continue
		}
		if i := slices.IndexFunc(entities, func(e *entryPlan) bool { return !e.sameRecord(entities[0]) }); i >= 0 {
			return fmt.Errorf("the column %q could fill map[%d] (%s) or map[%d] (%s); "+
				"name it under fields in each entry that should have it",
				p.headers[name], entities[0].index, entities[0].Object, entities[i].index, entities[i].Object)
		}
		if entities == nil {
			entities = children
		}
		for _, e := range entities {
			p.namedLike(e, name).column = name
		}
	}
	return nil
}

// namedLike returns the field that a column is named for, or nil. The name may
// be written as words, unless another column has it exactly.
func (p *plan) namedLike(e *entryPlan, column string) *fieldPlan {
	for _, f := range e.fields {
		if f.Name == column || (slices.Contains(asWords(f.Name), column) && !slices.Contains(p.input.Columns, f.Name)) {
			return f
		}
	}
	return nil
}

// asWords returns the ways in which reporting tools turn a field's name into a
// heading: last_name__v as "last name v", with one space or two before the v.
func asWords(field string) []string {
	spaced := strings.ReplaceAll(field, "_", " ")
	return []string{spaced, strings.ReplaceAll(spaced, "  ", " ")}
}

func (e *entryPlan) sameRecord(other *entryPlan) bool {
	return e.Object == other.Object && slices.Equal(e.keys[ownKey], other.keys[ownKey])
}

// owns reports whether a child entry's owner is the record that e makes from the same row.
func (e *entryPlan) owns(child *entryPlan) bool {
	if child.Owner == nil || child.Owner.Object != e.Object {
		return false
	}
	sameColumns := slices.Equal(e.keys[ownKey], child.keys[ownerKey])
	return sameColumns && child.Owner.Key.Source == e.Key.Source && child.Owner.Key.Item == e.Key.Item
}

func (p *plan) findOwner(child *entryPlan) *entryPlan {
	if i := slices.IndexFunc(p.entries, func(e *entryPlan) bool { return e.owns(child) }); i >= 0 {
		return p.entries[i]
	}
	return nil
}

// ownColumns returns the columns that show whether a row has a child. Those
// that it only shares with other records count if it has no others.
func (p *plan) ownColumns(child *entryPlan) []string {
	if child.Owner == nil || child.Parent != nil {
		return child.keys[parentKey]
	}
	var own, shared []string
	for _, f := range child.fields {
		switch {
		case f.column == "" || f.Name == model.VID:
		case slices.Contains(child.keys[ownerKey], f.column) || p.isShared(child, f):
			shared = append(shared, f.column)
		default:
			own = append(own, f.column)
		}
	}
	if own == nil {
		return shared
	}
	return own
}

// columnsOnlyOf returns the columns of an entity and its children that fill no other record.
func (p *plan) columnsOnlyOf(entity *entryPlan) []string {
	var own, others []string
	for _, e := range p.entries {
		list := &others
		if e == entity || e.owner == entity {
			list = &own
		}
		for _, f := range e.fields {
			*list = append(*list, f.column)
		}
	}
	return slices.DeleteFunc(own, func(name string) bool { return name == "" || slices.Contains(others, name) })
}

// isShared reports whether a child's column is really its entity's, or came by
// name to an entry whose columns are otherwise chosen by hand.
func (p *plan) isShared(child *entryPlan, f *fieldPlan) bool {
	return slices.ContainsFunc(p.entries, func(e *entryPlan) bool {
		reads := slices.ContainsFunc(e.fields, func(other *fieldPlan) bool { return other.column == f.column })
		return e != child && reads && (e.Owner == nil || (!f.byHand && len(child.Fields) > 0))
	})
}

// unusedColumns lists the columns that nothing reads, as the file spells them.
func (p *plan) unusedColumns() []string {
	if p == nil || p.input.Queried {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.input.Header), func(name string) bool { return p.used[feed.Fold(name)] })
}
