package master_test

import (
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

var seeds = flag.Uint64("seeds", 4, "how many random histories to try")

// TestRandomHistories compares the store with the oracle after every commit.
func TestRandomHistories(t *testing.T) {
	for seed := range *seeds {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			w := &world{
				fixture: newFixture(t, crmFirst), Rand: rand.New(rand.NewPCG(seed, 0)), after: map[int64]map[int64]view{},
				oracle: oracle{map[string]claim{}, map[int64]loser{}}, before: map[int64]oracle{},
			}
			w.step(slices.Repeat([]func(*master.Draft){w.create}, 30)...)
			for range 40 {
				w.randomStep()
				w.check()
			}
			w.checkHistories()
			w.checkSweep()
			if w.mostParts < 3 {
				t.Errorf("no range had more than %d parts, so overlays were hardly tried", w.mostParts)
			}
		})
	}
}

type world struct {
	*fixture
	*rand.Rand
	oracle
	keys, mostParts int
	// before and after are the oracle and its records around each commit.
	before map[int64]oracle
	after  map[int64]map[int64]view
	// undoable lists the commits that have not been undone.
	undoable []int64
}

func pick[T any](w *world, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *world) expected() map[int64]view {
	return w.records(func(system string) int { return w.Config.Rank(system, "", "") })
}

func (w *world) randomStep() {
	switch n := w.IntN(12); {
	case n == 0:
		w.configure(pick(w, crmFirst, crmLast))
	case n < 3 && len(w.undoable) > 1:
		w.undo()
	default:
		var edits []func(*master.Draft)
		for range 1 + w.IntN(2) {
			edits = append(edits, pick(w, w.create, w.edit, w.edit, w.merge, w.merge, w.split))
		}
		w.step(edits...)
	}
}

func (w *world) step(edits ...func(*master.Draft)) {
	d := w.begin()
	before := w.clone()
	for _, edit := range edits {
		edit(d)
	}
	w.must(d.Commit(w.t.Context(), master.Author{Actor: "test"}))
	if d.Changed() {
		w.before[d.Number()] = before
		w.after[d.Number()] = w.expected()
		w.undoable = append(w.undoable, d.Number())
	}
}

// undo reverses the last commit that still stands, which nothing can prevent.
func (w *world) undo() {
	last := w.undoable[len(w.undoable)-1]
	commit, err := w.CommitAt(w.t.Context(), last)
	w.must(err)
	d := w.begin()
	_, err = d.Undo(w.t.Context(), commit)
	w.must(errors.Join(err, d.Commit(w.t.Context(), master.Author{Action: master.ActionUndo, Undoes: last})))
	w.oracle = w.before[last].clone()
	w.undoable = w.undoable[:len(w.undoable)-1]
}

func keyOf(value string) record.Key { return record.Key{Source: "any", Item: "HCP", Value: value} }

// create adds a key, usually as a new entity.
func (w *world) create(d *master.Draft) {
	var e *record.Entity
	if w.IntN(5) == 0 && len(w.claims) > 0 {
		e = w.get(d.Snapshot, pick(w, w.live()...))
	} else {
		e = newEntity(d)
	}
	w.keys++
	c := contribute(d, e, model.HCP, pick(w, "crm", "claims", "web"))
	c.Key = keyOf(strconv.Itoa(w.keys))
	c.KeyStatus = model.Active
	w.send(d, e, c.Key.Value, claim{holder: e.VID, id: c.ID, system: c.System, changed: d.Number()})
}

func (w *world) edit(d *master.Draft) {
	key := pick(w, slices.Sorted(maps.Keys(w.claims))...)
	w.send(d, w.get(d.Snapshot, w.claims[key].holder), key, w.claims[key])
}

// send gives a key new values and children, as a load would. Its parent may not have arrived.
func (w *world) send(d *master.Draft, e *record.Entity, key string, c claim) {
	if name := pick(w, "", "Ames", "Bell", "Ødegård"); name != c.name {
		c.name = name
		c.changed = d.Number()
	}
	c.optedOut = w.IntN(6) == 0
	c.lines = nil
	c.parent = pick(w, "", strconv.Itoa(1+w.IntN(w.keys+3)))
	set(d, e.Source(keyOf(key)), lastName, c.name, model.OptOut, map[bool]string{true: model.Yes}[c.optedOut])
	e.ChildSources = slices.DeleteFunc(e.ChildSources, func(child record.Contribution) bool { return child.Via == c.id })
	for range w.IntN(3) {
		c.lines = append(c.lines, pick(w, "1 Elm St", "2 Oak St", "3 Ash St"))
		address := contribute(d, e, model.Address, c.system)
		address.Via = c.id
		set(d, address, line1, c.lines[len(c.lines)-1])
	}
	w.claims[key] = c
	if c.parent != "" {
		link := contribute(d, e, model.ParentHCO, c.system)
		link.Via = c.id
		link.ParentObject = model.HCP
		link.Parent = keyOf(c.parent)
		link.SetParent(w.claims[c.parent].holder, d.Number())
	}
	w.must(d.Put(w.t.Context(), e))
}

func (w *world) merge(d *master.Draft) {
	winner := w.get(d.Snapshot, pick(w, w.live()...))
	other := w.get(d.Snapshot, pick(w, w.live()...))
	if winner.VID == other.VID {
		return
	}
	w.losers[other.VID] = loser{winner.VID, w.expected()[other.VID].Name}
	w.move(winner.VID, 1, w.keysOf(other.VID)...)
	winner.Absorb(other)
	w.must(d.Put(w.t.Context(), winner, other))
}

// split moves a key to its former entity, if that lost straight to this one, or else to a new one.
func (w *world) split(d *master.Draft) {
	shared := slices.DeleteFunc(w.live(), func(vid int64) bool { return len(w.keysOf(vid)) < 2 })
	if len(shared) == 0 {
		return
	}
	e := w.get(d.Snapshot, pick(w, shared...))
	key := pick(w, w.keysOf(e.VID)...)
	var to *record.Entity
	if former := e.Source(keyOf(key)).Former; w.losers[former].winner == e.VID {
		to = w.get(d.Snapshot, former)
		delete(w.losers, former)
	} else {
		to = newEntity(d)
	}
	w.move(to.VID, 0, key)
	e.Split(to, func(c *record.Contribution) bool { return c.Key.Value == key })
	w.must(d.Put(w.t.Context(), e, to))
}

func (w *world) move(to int64, merged int, keys ...string) {
	for _, key := range keys {
		c := w.claims[key]
		c.holder = to
		c.merged = merged
		w.claims[key] = c
	}
}

func (w *world) check() {
	w.t.Helper()
	head := w.head()
	want := w.expected()
	hubtest.Equal(w.t, w.read(head, master.Whole()), want)
	w.expectSound()
	for _, r := range head.AllRanges() {
		w.mostParts = max(w.mostParts, len(r.Parts))
		if len(r.Parts) > 5 {
			w.t.Fatalf("a range has %d parts", len(r.Parts))
		}
	}

	// Whatever differs from an earlier commit is among the entities changed since.
	since := pick(w, w.undoable...)
	recent := master.Whole()
	recent.ChangedAfter = since
	changed := w.read(head, recent)
	entities, err := head.Get(w.t.Context(), slices.Collect(maps.Keys(want))...)
	w.must(err)
	for vid, now := range want {
		got, listed := changed[vid]
		hubtest.Equal(w.t, listed, entities[vid].Commit > since)
		if !listed {
			got = w.after[since][vid]
		}
		hubtest.Equal(w.t, got, now)
	}

	// A projection of some VIDs has their names and nothing else.
	some := distinct([]int64{pick(w, w.live()...), pick(w, w.live()...), master.FirstVID - 1})
	named := map[int64]view{}
	for _, vid := range some[1:] {
		named[vid] = view{Name: want[vid].Name, OptedOut: want[vid].OptedOut}
	}
	onlyName := func(_ *model.Object, f *model.Field) bool { return f.Name == lastName }
	hubtest.Equal(w.t, w.read(head, master.Selection{VIDs: some, Fields: onlyName}), named)

	key := pick(w, slices.Sorted(maps.Keys(w.claims))...)
	holder, err := head.WithKey(w.t.Context(), keyOf(key))
	w.must(err)
	hubtest.Equal(w.t, holder.VID, w.claims[key].holder)
}

func (w *world) read(s *master.Snapshot, selection master.Selection) map[int64]view {
	records := map[int64]view{}
	for _, r := range s.AllRanges() {
		chunk, err := s.Read(w.t.Context(), r, selection)
		w.must(err)
		for _, e := range chunk.Entities() {
			if e.InHub() {
				r := recordOf(e)
				t := chunk.Entity()
				r.OptedOut = t.Is(slices.Index(t.Owner, e.VID), master.OptedOut)
				records[e.VID] = r
			}
		}
	}
	return records
}

func recordOf(e *record.Entity) view {
	r := view{Name: e.Master.Value(lastName), MergedInto: e.MergedInto}
	r.OptedOut = e.Master.Value(model.OptOut) == model.Yes
	for _, c := range e.Keyed() {
		r.Keys = append(r.Keys, c.Key.Value)
	}
	for _, child := range e.Children {
		if child.Object.Name == model.Address {
			r.Lines = append(r.Lines, child.Value(line1))
		} else {
			r.Parents = append(r.Parents, child.Value("parent_hco_vid__v"))
		}
	}
	slices.Sort(r.Keys)
	slices.Sort(r.Lines)
	slices.Sort(r.Parents)
	return r
}

// checkHistories follows every entity back to its first version.
func (w *world) checkHistories() {
	head := w.head()
	for vid := range w.expected() {
		var oldest master.Revision
		for revision, err := range head.History(w.t.Context(), w.get(head, vid)) {
			w.must(err)
			if then, known := w.after[revision.Commit.Commit]; known {
				hubtest.Equal(w.t, recordOf(revision.After), then[vid])
			}
			oldest = revision
		}
		if oldest.Before.InHub() || vid < oldest.Commit.FirstVID {
			w.t.Fatalf("the history of %d stops at commit %d", vid, oldest.Commit.Commit)
		}
	}
}

// checkSweep deletes the garbage twice: keeping history, and then not.
func (w *world) checkSweep() {
	later := time.Now().Add(time.Hour)
	w.sweep(later, time.Time{})
	w.check()
	w.checkHistories()
	w.sweep(later, later)
	w.check()
	stored, err := w.Data.List(w.t.Context(), master.Root)
	w.must(err)
	hubtest.Equal(w.t, len(stored), len(w.head().Files()))
}

func (f *fixture) sweep(idle, expiry time.Time) {
	garbage, err := f.Garbage(f.t.Context(), master.Cutoffs{Idle: idle, History: expiry})
	f.must(err)
	for _, file := range garbage {
		f.must(f.Data.Delete(f.t.Context(), file.Key))
	}
}
