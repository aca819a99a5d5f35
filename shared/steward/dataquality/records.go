package dataquality

import (
	"context"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Figure names one of the counts of a subject.
type Figure string

// The figures. Filled, Missing and Invalid are of one field.
const (
	AllRecords        Figure = "records"
	Filled            Figure = "filled"
	Missing           Figure = "missing"
	Invalid           Figure = "invalid"
	Resolved          Figure = "resolved"
	SharedNPI         Figure = "shared_npi"
	UnresolvedParents Figure = "unresolved_parents"
)

// Counted is one of the things that a figure counts.
type Counted struct {
	Record steward.Summary `json:"record" doc:"The record or, for a child, its owner"`
	Key    string          `json:"key,omitempty" doc:"The source's key, for a figure of a source or of duplicates"`
	Value  string          `json:"value,omitempty" doc:"The field's value, or the key of the parent that has not arrived"`
}

// Listing is a page of what a figure counts.
type Listing struct {
	Items []Counted `json:"items"`
	Total int64     `json:"total"`
}

// search finds what one figure counts.
type search struct {
	Subject
	figure Figure
	// field is nil unless the figure is of one.
	field         *model.Field
	withProtected bool
	validator
}

// List returns a page of what a figure counts. It reads only the ranges that the page is from.
func (m *Meter) List(
	ctx context.Context, desk steward.Desk, subject Subject, figure Figure, page steward.Page,
) (Listing, error) {
	s, measured, err := m.measure(ctx, desk)
	if err != nil {
		return Listing{}, err
	}
	wanted, err := newSearch(s.Model, subject, figure)
	if err != nil {
		return Listing{}, err
	}
	wanted.withProtected = seesAll(desk)
	var listing Listing
	if figure == SharedNPI {
		listing = listSharers(measured.sharersOf(subject.Object, wanted.withProtected), page)
	} else if listing, err = wanted.list(ctx, s, measured, page); err != nil {
		return Listing{}, err
	}
	listing.Items, err = summarise(ctx, desk, listing.Items)
	return listing, err
}

func newSearch(m *model.Model, subject Subject, figure Figure) (*search, error) {
	var names []string
	for _, object := range m.Objects {
		names = append(names, object.Name)
	}
	if !slices.Contains(names, subject.Object) {
		return nil, config.Unknown("object", subject.Object, names)
	}
	wanted := &search{Subject: subject, figure: figure}
	if figure != Filled && figure != Missing && figure != Invalid {
		return wanted, nil
	}
	object, _ := m.Object(subject.Object)
	for _, field := range measuredFields(object) {
		if field.Name == subject.Field {
			wanted.field = field
			return wanted, nil
		}
	}
	return nil, problem.Usagef("%s needs a field, and %s has none called %.80q", figure, object.Name, subject.Field)
}

func listSharers(holders []npiHolder, page steward.Page) Listing {
	listing := Listing{Total: int64(len(holders))}
	for i := page.Offset; i < len(holders) && len(listing.Items) < page.Limit; i++ {
		listing.Items = append(listing.Items, Counted{Record: steward.Summary{VID: holders[i].vid}})
	}
	return listing
}

func (s *search) list(
	ctx context.Context, snapshot *master.Snapshot, measured *measurement, page steward.Page,
) (listing Listing, err error) {
	for i, r := range snapshot.AllRanges() {
		skip := max(0, int64(page.Offset)-listing.Total)
		var inRange int64
		for _, part := range measured.tallies[i].parts(s.withProtected) {
			inRange += s.countIn(part[s.Object])
		}
		listing.Total += inRange
		if skip >= inRange || len(listing.Items) == page.Limit {
			continue
		}
		chunk, err := snapshot.Read(ctx, r, everything)
		if err != nil {
			return listing, err
		}
		listing.Items = append(listing.Items, s.find(chunk, int(skip), page.Limit-len(listing.Items))...)
	}
	return listing, nil
}

// countIn returns the figure among some counts, which may be nil.
func (s *search) countIn(object *Object) int64 {
	counts := object.of(s.Source)
	field := counts.field(s.Field)
	switch {
	case object == nil:
		return 0
	case s.figure == Filled:
		return field.Filled
	case s.figure == Missing:
		return counts.Records - field.Filled
	case s.figure == Invalid:
		return field.Invalid
	case s.figure == Resolved:
		return object.Duplicates.Resolved
	case s.figure == UnresolvedParents:
		return object.UnresolvedParents
	}
	return counts.Records
}

// find returns up to limit of a chunk's items after skipping some. Their records have only their VIDs.
func (s *search) find(chunk *master.Chunk, skip, limit int) (found []Counted) {
	table := chunk.Tables[slices.IndexFunc(chunk.Tables, func(t *master.Table) bool { return t.Object.Name == s.Object })]
	rows := slices.DeleteFunc(countedRows(chunk, table), func(r row) bool {
		return r.protected && !s.withProtected || !s.counts(table, r)
	})
	for _, r := range rows[skip:min(len(rows), skip+limit)] {
		item := Counted{Record: steward.Summary{VID: table.Owner[r.index]}}
		if key := table.Key(r.index); key.Value != "" && (s.Source != "" || s.figure == Resolved) {
			item.Key = key.String()
		}
		if s.field != nil {
			item.Value = strings.Clone(strings.ReplaceAll(s.value(table, r), model.ValueSeparator, ","))
		}
		// The parent may be someone of whom the hub keeps only an opt-out.
		if s.figure == UnresolvedParents && s.withProtected {
			item.Value = parentKey(table, r.index).String()
		}
		found = append(found, item)
	}
	return found
}

func parentKey(table *master.Table, row int) record.Key {
	return record.Key{Source: table.ParentSource.At(row), Item: table.ParentItem.At(row), Value: table.ParentKey.At(row)}
}

func (s *search) value(table *master.Table, r row) string {
	return table.Fields[s.field.Index].At(r.index)
}

// counts reports whether the figure counts a row.
func (s *search) counts(table *master.Table, r row) bool {
	ofSubject := r.isMaster
	if s.Source != "" {
		ofSubject = r.isSource && table.System.At(r.index) == s.Source
	}
	switch s.figure {
	case Resolved:
		return r.isDuplicate
	case UnresolvedParents:
		return r.isPending
	case Filled:
		return ofSubject && s.value(table, r) != ""
	case Missing:
		return ofSubject && s.value(table, r) == ""
	case Invalid:
		return ofSubject && s.value(table, r) != "" && !s.isValid(s.field, s.value(table, r), r.country)
	default:
		return ofSubject
	}
}

// summarise fills in the items' records, and drops any that has left the hub meanwhile.
func summarise(ctx context.Context, desk steward.Desk, items []Counted) ([]Counted, error) {
	view, err := desk.Visible(ctx)
	if err != nil {
		return nil, err
	}
	vids := make([]int64, len(items))
	for i, item := range items {
		vids[i] = item.Record.VID
	}
	summaries, err := view.Summaries(ctx, slices.Compact(slices.Sorted(slices.Values(vids))))
	for i := range items {
		items[i].Record = summaries[vids[i]]
	}
	return slices.DeleteFunc(items, func(item Counted) bool { return item.Record.VID == 0 }), err
}
