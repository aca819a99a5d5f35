package steward

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// MaxSearchBytes is the longest text that Search takes.
const MaxSearchBytes = 1000

// Query is what someone searches for.
type Query struct {
	// Text is a VID, a custom key or its value, an NPI, an email address, a phone number, or a name as people type it.
	// A name's words come in any order, and may be cut short, misspelt, nicknames, or mixed with a title and a place.
	Text string
	// Object and Country narrow the search, unless they are blank.
	Object, Country string
}

// Search returns a page of the entities that a query describes, best first, and
// how many there are in all. Every source's values count. A merge loser is found only by its VID.
func (d Desk) Search(ctx context.Context, query Query, page Page) (found []Summary, total int, err error) {
	query, err = query.checked(d.Config)
	if err != nil {
		return nil, 0, err
	}
	view, err := d.Visible(ctx)
	if err != nil {
		return nil, 0, err
	}
	vids, err := search(ctx, view, query, d.Config.Nicknames)
	if err != nil {
		return nil, 0, err
	}
	summaries, err := view.Summaries(ctx, pageOf(vids, page))
	found = []Summary{}
	for _, vid := range pageOf(vids, page) {
		found = append(found, summaries[vid])
	}
	return found, len(vids), err
}

// checked returns the query with its object and country as the hub writes them.
func (q Query) checked(cfg *config.Config) (Query, error) {
	q.Text = strings.TrimSpace(q.Text)
	if q.Text == "" || len(q.Text) > MaxSearchBytes {
		return q, problem.Usagef("search for a name, NPI, email, phone, key or VID of 1 to %d bytes", MaxSearchBytes)
	}
	object, err := entityObject(cfg, q.Object)
	if err != nil {
		return q, err
	}
	if q.Object != "" {
		q.Object = object.Name
	}
	country, _ := object.Field(model.PrimaryCountry)
	q.Country, err = mapping.ReadValue(cfg, country, q.Country, "")
	if err != nil {
		return q, problem.Usagef("the country %w", err)
	}
	return q, nil
}

// entityObject returns the entity object that someone named. A blank stands for HCPs.
func entityObject(cfg *config.Config, name string) (*model.Object, error) {
	var known []string
	for _, object := range cfg.Model().Entities() {
		if strings.EqualFold(object.Name, cmp.Or(name, model.HCP)) {
			return object, nil
		}
		known = append(known, object.Name)
	}
	return nil, config.Unknown("entity object", name, known)
}

func (q Query) admitsObject(object string) bool { return q.Object == "" || q.Object == object }

func (q Query) admitsCountry(country string) bool { return q.Country == "" || q.Country == country }

// search returns the VIDs that a query finds, best first.
func search(ctx context.Context, view View, query Query, nicknames map[string][]string) ([]int64, error) {
	e, err := view.Resolve(ctx, query.Text)
	if err == nil && query.admitsObject(e.Object.Name) && query.admitsCountry(e.Master.Value(model.PrimaryCountry)) {
		return []int64{e.VID}, nil
	}
	if err != nil && !errors.Is(err, ErrNotFound) && problem.ClassOf(err) != problem.Usage {
		return nil, err
	}
	s := &searcher{View: view, Query: query, identifier: newIdentifier(query.Text), name: newName(query.Text, nicknames)}
	s.keepsIndexes = canIndex(view.snapshot)
	found, err := parallel.Map(ctx, view.snapshot.AllRanges(), s.scan)
	hits := slices.Concat(found...)
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.vid, b.vid)) })
	vids := make([]int64, len(hits))
	for i, h := range hits {
		vids[i] = h.vid
	}
	return vids, err
}

// searcher runs one query over a view's ranges.
type searcher struct {
	View
	Query
	identifier identifier
	name       *typedName
	// keepsIndexes says that the process has room for each part's searchIndex.
	keepsIndexes bool
}

type hit struct {
	vid int64
	// score is higher for a better hit.
	score int
}

// identifierScore is better than any name's.
const identifierScore = maxWords*int(wholeValue) + 1

// nameHit is an entity whose names have some of the query's words. Its addresses may have the rest.
type nameHit struct {
	vid    int64
	grades grades
	grader *grader
}

// scan searches one range.
func (s *searcher) scan(ctx context.Context, r master.Range) ([]hit, error) {
	if !s.admitsObject(r.Object) || !slices.ContainsFunc(r.Parts, func(p master.Part) bool { return p.Masters > 0 }) {
		return nil, nil
	}
	object, _ := s.snapshot.Model.Object(r.Object)
	var names []*model.Field
	if !s.identifier.isContact() {
		names = NameFields(object)
	}
	vids, err := s.candidates(ctx, object, r)
	if err != nil {
		return nil, err
	}
	chunk, err := s.snapshot.Read(ctx, r, master.Selection{
		VIDs:   vids,
		Detail: s.identifier.detail(),
		Fields: func(_ *model.Object, f *model.Field) bool {
			return f.Name == model.PrimaryCountry || s.identifier.mayBeIn(f) || slices.Contains(names, f)
		},
	})
	if err != nil {
		return nil, err
	}
	hits, named := s.scanEntities(s.visible(chunk.Entity()), names)
	if err := s.addPlaces(ctx, r, named); err != nil {
		return nil, err
	}
	for _, h := range named {
		if h.grader.isComplete(h.grades) {
			hits = append(hits, hit{h.vid, h.grades.sum()})
		}
	}
	return hits, nil
}

// scanEntities returns the entities that have the query as an identifier, and those that have part of it in a name.
func (s *searcher) scanEntities(t *master.Table, names []*model.Field) (identified []hit, named []nameHit) {
	country, _ := t.Object.Field(model.PrimaryCountry)
	identifies := s.identifier.test(t, s.privacy.Masks(record.Mask))
	graders := graders{name: s.name}
	var end int
	for first := 0; first < t.Rows; first = end {
		end = first + 1
		for end < t.Rows && !t.Leads(end) {
			end++
		}
		code := t.Fields[country.Index].At(first)
		if !s.isSearched(t, first) || !s.admitsCountry(code) {
			continue
		}
		h := nameHit{vid: t.Owner[first], grader: graders.of(code)}
		isIdentified := false
		for row := first; row < end; row++ {
			if t.Is(row, master.Master|master.Source) {
				isIdentified = isIdentified || identifies(row)
				h.grader.addNames(&h.grades, t, names, row)
			}
		}
		if isIdentified {
			identified = append(identified, hit{h.vid, identifierScore})
		} else if h.grader.isBegun(h.grades) {
			named = append(named, h)
		}
	}
	return identified, named
}

// isSearched reports whether the entity that starts at a row is one that the searcher can find.
func (s *searcher) isSearched(t *master.Table, first int) bool {
	return t.Is(first, master.Master) && t.MergedInto.At(first) == 0 && !s.privacy.Withholds(t.Protection(first))
}

// searchedPlaces are the fields of an address that a query may add to a name.
var searchedPlaces = []string{"locality__v", "administrative_area__v", "postal_code__v"}

// addPlaces looks in the entities' addresses for the words that their names lack.
func (s *searcher) addPlaces(ctx context.Context, r master.Range, named []nameHit) error {
	var vids []int64
	lacking := map[int64]*nameHit{}
	for i, h := range named {
		if !h.grader.isComplete(h.grades) {
			vids = append(vids, h.vid)
			lacking[h.vid] = &named[i]
		}
	}
	if len(vids) == 0 {
		return nil
	}
	chunk, err := s.snapshot.Read(ctx, r, master.Selection{
		VIDs:     vids,
		Children: func(o *model.Object) bool { return o.Name == model.Address },
		Fields:   func(_ *model.Object, f *model.Field) bool { return slices.Contains(searchedPlaces, f.Name) },
	})
	if err != nil {
		return err
	}
	addresses := s.visible(chunk.Table(model.Address))
	for _, name := range searchedPlaces {
		field, _ := addresses.Object.Field(name)
		for row, vid := range addresses.Owner {
			h := lacking[vid]
			h.grader.addPlace(&h.grades, addresses.Fields[field.Index].At(row))
		}
	}
	return nil
}

// visible returns a table with the values that the searcher may see, since finding a value would confirm it.
func (v View) visible(t *master.Table) *master.Table {
	if v.privacy.Masks(record.Mask) {
		return t.WithoutMasked()
	}
	return t
}
