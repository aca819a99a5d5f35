package master

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Undone is what an undo did. Its lists are in order of VID.
type Undone struct {
	// Restored entities have earlier values again, and Removed ones are gone.
	Restored, Removed []int64
	// Left has the entities that are now neither in the hub nor waiting to join it.
	Left []int64
	Kept []record.Remainder
}

// Undo takes back what a commit did, as far as the commits since allow. Sources' opt-outs stay, as notices if need
// be. It returns ErrExpired if history is too short. Commit the draft with Author.Undoes set.
func (d *Draft) Undo(ctx context.Context, commit Commit) (Undone, error) {
	outcomes := &undoOutcomes{byVID: map[int64]undoOutcome{}}
	u := &undoer{Draft: d, outcomes: outcomes, undone: map[int64]bool{commit.Commit: true}}
	kept, err := u.reverse(ctx, commit)
	steps := u.steps
	if err == nil {
		err = u.finishEarlier(ctx)
	}
	if err == nil && commit.Job == 0 {
		err = u.finishLater(ctx, steps[1:])
	}
	if err == nil {
		err = u.removeStrandedLosers(ctx)
	}
	return outcomes.undone(kept), err
}

// undoer reverses commits in a draft, one at a time and newest first.
type undoer struct {
	*Draft
	outcomes *undoOutcomes
	// undone has the commits whose work does not count.
	undone map[int64]bool
	// steps has the commit being reversed, then each later one, and last the draft.
	steps []loggedStep
}

// loggedStep is a commit with the versions that it replaced.
type loggedStep struct {
	Commit
	replaced []Earlier
}

// finishEarlier reverses again the commits that were undone after the one just reversed, and made before it. Their
// undos may have kept things for its sake, or been unable to reach its earlier values.
func (u *undoer) finishEarlier(ctx context.Context) error {
	for u.undoneEarlier() != 0 {
		commit, err := u.store.CommitAt(ctx, u.undoneEarlier())
		if err == nil {
			_, err = u.reverse(ctx, commit)
		}
		if errors.Is(err, ErrExpired) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// finishLater reverses again those of some later loads that have been undone, but left a key in a record that has now
// been restored. That key may have stayed only to carry the correction that has gone.
func (u *undoer) finishLater(ctx context.Context, later []loggedStep) error {
	restored, err := u.Get(ctx, u.outcomes.undone(nil).Restored...)
	if err != nil {
		return err
	}
	var keys []int64
	for _, e := range restored {
		for _, c := range e.Sources {
			keys = append(keys, c.ID)
		}
	}
	for _, step := range slices.Backward(later) {
		added := func(id int64) bool { return id >= step.FirstVID && id < step.NextVID }
		if step.Job == 0 || !u.undone[step.Commit.Commit] || !slices.ContainsFunc(keys, added) {
			continue
		}
		if _, err := u.reverse(ctx, step.Commit); err != nil {
			return err
		}
		if err := u.finishEarlier(ctx); err != nil {
			return err
		}
	}
	return nil
}

// undoneEarlier returns the newest commit before the one just reversed that was undone after it, or 0.
func (u *undoer) undoneEarlier() int64 {
	var newest int64
	for _, step := range u.steps {
		if step.Undoes < u.steps[0].Commit.Commit {
			newest = max(newest, step.Undoes)
		}
	}
	return newest
}

func (u *undoer) readSteps(ctx context.Context, first int64) error {
	u.steps = []loggedStep{{Commit: Commit{Pin: Pin{Commit: u.Number()}}, replaced: slices.Clone(u.notes.Before)}}
	u.undone[u.Number()] = true
	for commit, err := range u.store.Log(ctx, first-1, u.Pin.Commit) {
		if err != nil {
			return err
		}
		replaced, err := u.store.replaced(ctx, commit)
		if err != nil {
			return err
		}
		u.undone[commit.Undoes] = true
		u.steps = append(u.steps, loggedStep{commit, replaced})
	}
	slices.Reverse(u.steps)
	return nil
}

// reverse gives the entities that nothing has disturbed since a commit their earlier versions, which takes little
// time or memory, and works through the others key by key.
func (u *undoer) reverse(ctx context.Context, commit Commit) ([]record.Remainder, error) {
	if err := u.readSteps(ctx, commit.Commit); err != nil {
		return nil, err
	}
	edited := slices.DeleteFunc(slices.Clone(u.steps[0].replaced), func(e Earlier) bool { return e.OnlyInherited })
	replaced, err := u.ownersIn(ctx, edited)
	if err != nil {
		return nil, err
	}
	added, err := u.addedBy(ctx, commit)
	if err != nil {
		return nil, err
	}
	batches, err := u.disturbed(ctx, replaced)
	if err != nil {
		return nil, err
	}
	var disturbed []int64
	for _, b := range batches {
		disturbed = append(disturbed, b.vids...)
	}
	slices.Sort(disturbed)
	// An entity that a commit added is newer than any that it replaced.
	undisturbed := slices.DeleteFunc(slices.Concat(replaced, added), func(vid int64) bool { return has(disturbed, vid) })
	optedOut, err := u.optedOutAmong(ctx, func(p Protected) bool {
		return has(undisturbed, p.VID) || has(disturbed, p.VID)
	})
	if err != nil {
		return nil, err
	}
	if err := u.restore(ctx, undisturbed, edited); err != nil {
		return nil, err
	}
	var kept []record.Remainder
	for _, b := range batches {
		some, err := u.reverseByKey(ctx, b)
		if err != nil {
			return nil, err
		}
		kept = append(kept, some...)
	}
	return kept, u.keepOptOuts(ctx, optedOut)
}

// ownersIn returns the entities that have versions among the parts, sorted.
func (s *Snapshot) ownersIn(ctx context.Context, earlier []Earlier) ([]int64, error) {
	found, err := parallel.Map(ctx, earlier, func(ctx context.Context, e Earlier) ([]int64, error) {
		chunk, err := s.readPart(ctx, e.Object, e.Part, Selection{})
		if err != nil {
			return nil, err
		}
		return chunk.Entity().Owner, nil
	})
	return sortedSet(found), err
}

// addedBy returns the entities that a commit added, and that still exist.
func (s *Snapshot) addedBy(ctx context.Context, commit Commit) ([]int64, error) {
	ranges := slices.DeleteFunc(s.AllRanges(), func(r Range) bool {
		return r.To < commit.FirstVID || r.From >= commit.NextVID
	})
	found, err := parallel.Map(ctx, ranges, func(ctx context.Context, r Range) ([]int64, error) {
		chunk, err := s.Read(ctx, r, Selection{})
		if err != nil {
			return nil, err
		}
		own := chunk.Entity()
		return between(own.Owner.Take(own.Where(Master|Directory)), commit.FirstVID, commit.NextVID-1), nil
	})
	return sortedSet(found), err
}

func sortedSet(lists [][]int64) []int64 {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// restore gives some entities their versions among the parts, and removes those that have none.
func (u *undoer) restore(ctx context.Context, vids []int64, earlier []Earlier) error {
	return u.inRanges(ctx, u.AllRanges(), func(ctx context.Context, r Range) (Written, error) {
		selection := Whole()
		selection.VIDs = between(vids, r.From, r.To)
		if len(selection.VIDs) == 0 {
			return Written{}, nil
		}
		versions, err := u.readEarlier(ctx, r.Object, earlier, selection)
		if err != nil {
			return Written{}, err
		}
		var old record.Entity
		return u.replace(ctx, r, selection.VIDs, func(e *record.Entity) *record.Entity {
			versions.decode(e.VID, &old)
			return &old
		})
	})
}

// inRanges rewrites some ranges on all cores, and applies the results.
func (d *Draft) inRanges(
	ctx context.Context, ranges []Range, rewrite func(context.Context, Range) (Written, error),
) error {
	written, err := parallel.Map(ctx, ranges, rewrite)
	if err == nil {
		d.Apply(written...)
	}
	return err
}

// replace gives each of some entities of a range another version.
func (u *undoer) replace(
	ctx context.Context, r Range, vids []int64, versionOf func(*record.Entity) *record.Entity,
) (Written, error) {
	// Since then, parents may have merged or arrived, and winners opted out.
	recheck := effects{Arrived: true}
	written, err := u.Rewrite(ctx, r, vids, Editor{
		Edit: func(e *record.Entity) error {
			inherited := e.Inherited
			e.CopyFrom(versionOf(e))
			e.Inherited = inherited
			recheck.Unlinked = append(recheck.Unlinked, e.Parents()...)
			if e.MergedInto != 0 {
				recheck.OptedOut = append(recheck.OptedOut, e.MergedInto)
			}
			return nil
		},
		Observe: u.outcomes.note,
	})
	written.Effects.add(recheck)
	return written, err
}

// removeStrandedLosers removes the merge losers whose winner has left the hub.
func (u *undoer) removeStrandedLosers(ctx context.Context) error {
	merges, err := u.Merges(ctx)
	if err != nil {
		return err
	}
	var stranded []int64
	for loser := range merges {
		if u.outcomes.byVID[merges.Survivor(loser)] != restored {
			stranded = append(stranded, loser)
		}
	}
	slices.Sort(stranded)
	return u.restore(ctx, stranded, nil)
}

// undoOutcome is what became of an entity that an undo changed.
type undoOutcome int8

const (
	restored undoOutcome = iota
	// outsideHub is an entity that is only a directory's record or a notice now.
	outsideHub
	removed
)

// undoOutcomes gathers them from many goroutines.
type undoOutcomes struct {
	mu    sync.Mutex
	byVID map[int64]undoOutcome
}

func (o *undoOutcomes) note(_, after *record.Entity, changed bool) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case !changed:
	case after.InHub() || after.IsWaiting():
		o.byVID[after.VID] = restored
	case len(after.Sources) > 0:
		o.byVID[after.VID] = outsideHub
	default:
		o.byVID[after.VID] = removed
	}
	return nil
}

func (o *undoOutcomes) undone(kept []record.Remainder) Undone {
	undone := Undone{Kept: kept}
	for _, vid := range slices.Sorted(maps.Keys(o.byVID)) {
		if o.byVID[vid] == removed {
			undone.Removed = append(undone.Removed, vid)
		} else {
			undone.Restored = append(undone.Restored, vid)
		}
		if o.byVID[vid] != restored {
			undone.Left = append(undone.Left, vid)
		}
	}
	slices.SortStableFunc(kept, func(a, b record.Remainder) int { return cmp.Compare(a.VID, b.VID) })
	return undone
}
