package erasure

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match/protect"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// subject is everything in the store that is about the person to be erased.
type subject struct {
	// record is the one that was named.
	record *record.Entity
	// entities has it, the person's other records, and the merge losers of them all, by VID.
	entities map[int64]*record.Entity
	person   master.Person
	// doubtful are records that may be the person's, on too little evidence to destroy them.
	doubtful []*record.Entity
	// listings are directory records with the person's NPI under another name. They go, but lead to no others.
	listings []*record.Entity
}

func findSubject(ctx context.Context, s *master.Snapshot, queue *suspect.Queue, ref string) (*subject, error) {
	rec, err := findRecord(ctx, s, strings.TrimSpace(ref))
	if err != nil {
		return nil, err
	}
	found := &subject{record: rec, entities: map[int64]*record.Entity{rec.VID: rec}}
	// Each further record can bring an identifier that leads to another.
	for before := 0; before < len(found.entities); {
		before = len(found.entities)
		if err := found.addOtherRecords(ctx, s, queue); err != nil {
			return nil, err
		}
	}
	for _, e := range found.listings {
		found.entities[e.VID] = e
	}
	return found, found.addRemnants(ctx, s)
}

func findRecord(ctx context.Context, s *master.Snapshot, ref string) (*record.Entity, error) {
	entity, rec, err := steward.Resolve(ctx, s, ref)
	if errors.Is(err, steward.ErrNotFound) {
		outside, outsideErr := findOutside(ctx, s, ref)
		if outside != nil || outsideErr != nil {
			return outside, outsideErr
		}
	}
	if err != nil {
		return nil, err
	}
	if rec.VID != entity.VID {
		return nil, problem.Usagef("%s is a child (%s) of record %d, and only a whole record can be erased",
			ref, rec.Object.Name, entity.VID)
	}
	return steward.Survivor(ctx, s, entity)
}

// findOutside returns an entity that is only in a directory or in history, or nil.
func findOutside(ctx context.Context, s *master.Snapshot, ref string) (*record.Entity, error) {
	vid, _ := steward.ParseVID(ref)
	key, notKey := record.ParseKey(ref)
	found, err := s.Get(ctx, vid)
	e := found[vid]
	if err == nil && notKey == nil {
		e, err = s.WithKey(ctx, key)
	}
	if err != nil || (e != nil && !e.InHub()) {
		return e, err
	}
	return s.Departed(ctx, vid, key)
}

// addOtherRecords describes the person from the records found so far, and judges the records that are like them.
func (f *subject) addOtherRecords(ctx context.Context, s *master.Snapshot, queue *suspect.Queue) error {
	f.person = master.Person{}
	f.doubtful = nil
	f.listings = nil
	for _, e := range f.sorted() {
		f.person.AddEntity(e)
	}
	others, err := f.recordsLike(ctx, s)
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(e *record.Entity) bool { return e.MergedInto != 0 })
	// An NPI that is also on a stranger's record is a group's or a mistake, and names nobody by itself.
	f.weigh(others, func(other *record.Entity, evidence master.Evidence) {
		if evidence == master.NPIAlone && other.InHub() {
			f.person.ShareNPIs(master.PersonOf(other))
		}
	})
	f.weigh(others, func(other *record.Entity, evidence master.Evidence) {
		parted := slices.ContainsFunc(f.vids(), func(vid int64) bool { return queue.AreApart(vid, other.VID) })
		hasNPI := evidence == master.NPIAlone || evidence == master.NPIAndPartOfName
		switch {
		case evidence == master.NPIAndName:
			f.entities[other.VID] = other
		case hasNPI && !other.InHub():
			f.listings = append(f.listings, other)
		case parted:
			f.person.ShareNPIs(master.PersonOf(other))
			f.person.Disown(master.PersonOf(other))
		case evidence == master.NameAndIdentifier:
			f.entities[other.VID] = other
		default:
			f.doubtful = append(f.doubtful, other)
		}
	})
	return nil
}

// weigh visits the records for which there is any evidence that they are the person's.
func (f *subject) weigh(others []*record.Entity, visit func(*record.Entity, master.Evidence)) {
	known := f.asErased()
	for _, other := range others {
		if _, evidence := known.Recognise(other.Object.Name, master.PersonOf(other)); evidence != master.NoEvidence {
			visit(other, evidence)
		}
	}
}

// asErased returns a list with only this person, so that records are judged now as rows will be later.
func (f *subject) asErased() master.Erased {
	known := master.Erased{}
	known.AddPerson(f.record.VID, f.record.Object.Name, f.person)
	return known
}

// recordsLike returns, in order, the other records and merge losers with the person's NPI, email or full name.
func (f *subject) recordsLike(ctx context.Context, s *master.Snapshot) ([]*record.Entity, error) {
	object, known := f.record.Object, f.asErased()
	selection := master.Selection{Fields: func(_ *model.Object, field *model.Field) bool {
		return slices.Contains(master.PersonFields, field.Name)
	}}
	vids := make([][]int64, len(s.Ranges[object.Name]))
	err := s.Scan(ctx, object.Name, selection, func(i int, chunk *master.Chunk) error {
		t := chunk.Entity()
		columns := map[string]*column.Text{}
		for _, field := range object.Fields {
			columns[field.Name] = t.Fields[field.Index]
		}
		for row, vid := range t.Owner {
			value := func(field string) string { return columns[field].At(row) }
			if f.entities[vid] == nil && known.MayRecognise(object.Name, value) {
				vids[i] = append(vids[i], vid)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	found, err := s.Get(ctx, slices.Concat(vids...)...)
	return inOrder(found), err
}

// addRemnants adds the merge losers of the person's records, and the opt-out notices that are surely theirs.
func (f *subject) addRemnants(ctx context.Context, s *master.Snapshot) error {
	merges, err := s.Merges(ctx)
	if err != nil {
		return err
	}
	var vids []int64
	for loser := range merges {
		if f.entities[merges.Survivor(loser)] != nil {
			vids = append(vids, loser)
		}
	}
	notices, err := protect.Notices(ctx, s, func(vid int64) bool { return f.entities[merges.Survivor(vid)] != nil })
	if err != nil {
		return err
	}
	remnants, err := s.Get(ctx, append(vids, notices...)...)
	maps.Copy(f.entities, remnants)
	return err
}

func (f *subject) vids() []int64 { return slices.Sorted(maps.Keys(f.entities)) }

func (f *subject) sorted() []*record.Entity { return inOrder(f.entities) }

func inOrder(entities map[int64]*record.Entity) []*record.Entity {
	var sorted []*record.Entity
	for _, vid := range slices.Sorted(maps.Keys(entities)) {
		sorted = append(sorted, entities[vid])
	}
	return sorted
}
