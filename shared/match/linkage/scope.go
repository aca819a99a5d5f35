package linkage

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// largeHub is the size past which a load trains only for its own countries, so
// that its memory follows their size and not the hub's. Only tests change it.
var largeHub = 4_000_000

// hubPerUnlearned has the model trained again once small loads add up to a tenth of the hub. Its growth would not
// tell: details and duplicates add no records, and have the most to teach.
const hubPerUnlearned = 10

// scope decides which stored records a job compares with, and what it trains.
type scope struct {
	*Linker
	draft   *master.Draft
	request *Request
	learned *match.Model
	hub     int
	// byBlocks is unset if every country is sure to be read whole.
	byBlocks bool
}

func (l *Linker) newScope(ctx context.Context, draft *master.Draft, request *Request) (*scope, error) {
	learned, _, err := l.Model(ctx, draft.Snapshot)
	s := &scope{Linker: l, draft: draft, request: request, learned: learned, hub: draft.Size(l.Object.Name)}
	outgrown := s.hub <= largeHub && learned != nil && len(s.stale(learned.Countries())) > 0
	// A load of one row must agree with a lookup of it, which cannot wait for training.
	overdue := request.size() > 1 && s.hub <= hubPerUnlearned*s.unlearned()
	whole := outgrown || overdue || l.Matcher.Outdates(learned, s.hub, request.size())
	s.byBlocks = !whole && request.Mode != match.Deduplicate
	return s, err
}

// unlearned counts the rows matched since the model was last trained, with the request's.
func (s *scope) unlearned() int { return s.draft.Unlearned[s.attachment] + s.request.size() }

// noteUnlearned keeps that count in the draft.
func (s *scope) noteUnlearned() {
	switch {
	case s.request.Mode == match.Deduplicate:
	case s.byBlocks:
		s.draft.SetUnlearned(s.attachment, s.unlearned())
	default:
		s.draft.SetUnlearned(s.attachment, 0)
	}
}

// stale returns those of some countries that have no part in the model, or one that the hub has outgrown.
func (s *scope) stale(countries []string) []string {
	return slices.DeleteFunc(slices.Clone(countries), func(code string) bool {
		return s.learned.Suits(code, s.hub+s.request.incoming())
	})
}

// survey is what a scope needs to know of the incoming and the changed rows. Those of parts add up.
type survey struct {
	Countries []string
	// Keys are their block keys, and Changed the VIDs of the changed records.
	Keys    []uint32
	Changed []int64
}

func (s *survey) add(other survey) {
	s.Countries = slices.Compact(slices.Sorted(slices.Values(append(s.Countries, other.Countries...))))
	s.Keys = append(s.Keys, other.Keys...)
	s.Changed = append(s.Changed, other.Changed...)
}

// surveyParts returns how many parts of the request must be surveyed.
func (s *scope) surveyParts() int {
	if s.readsRows() {
		return max(len(s.request.Incoming), len(s.request.Changed))
	}
	return len(s.request.Changed)
}

func (s *scope) readsRows() bool { return s.byBlocks || s.hub > largeHub }

// survey looks at one part's incoming rows, and another's changed ones.
func (s *scope) survey(ctx context.Context, part int) (survey, error) {
	var incoming, changed survey
	err := parallel.All(ctx, func(context.Context) error {
		if part >= len(s.request.Incoming) || s.request.Incoming[part] == 0 || !s.readsRows() {
			return nil
		}
		return s.request.Rows(part, func(rows match.Rows) error {
			s.note(&incoming, rows)
			return nil
		})
	}, func(context.Context) error {
		if part >= len(s.request.Changed) {
			return nil
		}
		all, err := s.request.ChangedRows(part)
		for _, rows := range joinSmall(all) {
			changed.Changed = append(changed.Changed, slices.Compact(slices.Clone(rows.Groups))...)
			s.note(&changed, rows.Rows)
		}
		return err
	})
	incoming.add(changed)
	return incoming, err
}

func (s *scope) note(found *survey, rows match.Rows) {
	found.add(survey{Countries: rows.Countries()})
	if s.byBlocks {
		found.Keys = master.UnpackKeys(found.Keys, s.Matcher.BlockKeys(s.learned, rows))
	}
}

// training is the part of match.Options that a scope decides.
type training struct {
	Train    bool
	Only     []string
	Entities int
}

// decide returns the VIDs to read, or nil for all, and what to train.
func (s *scope) decide(ctx context.Context, found survey) (vids []int64, t training, err error) {
	t.Entities = s.hub + s.request.incoming()
	switch {
	case s.request.Mode == match.Deduplicate:
		vids, err = s.request.VIDs()
		return vids, training{Train: s.learned == nil, Entities: len(vids)}, err
	case !s.byBlocks && s.hub <= largeHub:
		t.Train = true
		return nil, t, nil
	case !s.byBlocks:
		t.Only = found.Countries
	case s.hub > largeHub:
		t.Only = s.stale(found.Countries)
	}
	vids = []int64{}
	if len(t.Only) < len(found.Countries) && len(found.Keys) > 0 {
		s.index(s.draft, s.learned)
		vids, err = s.draft.Candidates(ctx, s.Object.Name, found.Keys)
	}
	t.Train = len(t.Only) > 0
	if !t.Train || err != nil {
		return vids, t, err
	}
	whole, err := residents(ctx, s.draft.Snapshot, s.Object, t.Only)
	if len(vids) > 0 {
		whole = slices.Compact(slices.Sorted(slices.Values(slices.Concat(whole, vids))))
	}
	return whole, t, err
}

// residents returns, sorted and not nil, the VIDs of the entities of some countries.
func residents(ctx context.Context, s *master.Snapshot, object *model.Object, countries []string) ([]int64, error) {
	country, _ := object.Field(model.PrimaryCountry)
	selection := master.Selection{Fields: func(_ *model.Object, f *model.Field) bool { return f.Name == country.Name }}
	found := make([][]int64, len(s.Ranges[object.Name]))
	err := s.Scan(ctx, object.Name, selection, func(i int, chunk *master.Chunk) error {
		t := chunk.Entity()
		for row, vid := range t.Owner {
			// An entity's first row gives all of them their country.
			if (row == 0 || t.Owner[row-1] != vid) && slices.Contains(countries, t.Fields[country.Index].At(row)) {
				found[i] = append(found[i], vid)
			}
		}
		return nil
	})
	if all := slices.Concat(found...); all != nil {
		return all, err
	}
	return []int64{}, err
}
