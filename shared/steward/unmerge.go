package steward

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Unmerge takes keys out of a record, with the children and affiliations that
// came with them. Each returns to the VID that it had before its first merge;
// those that had none share a new one. None will be merged back automatically.
// The outcome has the record, then those that the keys went to.
func (d Desk) Unmerge(ctx context.Context, ref string, keys ...string) (Outcome, error) {
	return d.decide(ctx, actionUnmerge, func(w *work) error {
		e, err := resolveEntity(ctx, w.draft.Snapshot, ref)
		if err != nil {
			return err
		}
		vids, err := d.unmerge(ctx, w.draft, w.queue, e, keys)
		if err == nil {
			w.concerns(0, vids...)
		}
		return err
	})
}

func (d Desk) unmerge(
	ctx context.Context, draft *master.Draft, queue *suspect.Queue, e *record.Entity, keys []string,
) ([]int64, error) {
	leaving, err := d.leaving(e, keys)
	if err != nil {
		return nil, err
	}
	u := &unmerger{draft: draft, from: e, homes: map[int64]*record.Entity{}}
	changed, err := u.divide(ctx, leaving)
	if err != nil {
		return nil, err
	}
	if err := draft.Put(ctx, changed...); err != nil {
		return nil, err
	}
	var vids []int64
	for _, part := range u.parts() {
		vids = append(vids, part.VID)
	}
	queue.Separate(u.parts()...)
	if len(people(draft.Snapshot, e)) < 2 {
		queue.AnswerSplits(e.VID)
	}
	if err := draft.RefreshLosers(ctx, e.Object.Name, vids); err != nil {
		return nil, err
	}
	return vids, u.retireAgain(ctx)
}

// leaving returns the keys to take out of an entity.
func (d Desk) leaving(e *record.Entity, texts []string) (map[record.Key]bool, error) {
	keys := map[record.Key]bool{}
	for _, text := range texts {
		key, err := record.ParseKey(strings.TrimSpace(text))
		if err != nil {
			return nil, problem.Mark(problem.Usage, err)
		}
		if e.Source(key) == nil {
			known := strings.Join(SummaryOf(e).Keys, ", ")
			return nil, NotFoundf("record %d has no key %.80q; its keys are %s", e.VID, text, known)
		}
		keys[key] = true
	}
	keepsRecordInHub := func(c record.Contribution) bool {
		system, known := d.Config.Systems[c.System]
		return c.System != record.Steward && !keys[c.Key] && (!known || !system.Directory)
	}
	switch {
	case len(keys) == 0:
		return nil, problem.Usagef("name at least one key to unmerge")
	case !slices.ContainsFunc(e.Sources, keepsRecordInHub):
		return nil, Refusedf("record %d must keep at least one key that is not a directory's: "+
			"unmerge its other keys instead", e.VID)
	}
	return keys, nil
}

type unmerger struct {
	draft *master.Draft
	from  *record.Entity
	// homes has the entity that takes the keys of each former VID, or of none.
	homes map[int64]*record.Entity
	// revived has the merge losers that are live again, as they were before this unmerge.
	revived []*record.Entity
}

// divide moves the keys in memory, and returns the entities that this changes.
func (u *unmerger) divide(ctx context.Context, leaving map[record.Key]bool) ([]*record.Entity, error) {
	var formers []int64
	for _, c := range u.from.Sources {
		formers = append(formers, c.Former)
	}
	losers, err := u.draft.Get(ctx, formers...)
	if err != nil {
		return nil, err
	}
	merges, err := u.draft.Merges(ctx)
	if err != nil {
		return nil, err
	}
	// A former VID cannot be had back once it has been merged into another record.
	maps.DeleteFunc(losers, func(vid int64, e *record.Entity) bool {
		return vid == u.from.VID || (e.MergedInto != 0 && merges.Survivor(vid) != u.from.VID)
	})
	stays := map[int64]bool{}
	for _, c := range u.from.Sources {
		if leaving[c.Key] && u.homes[c.Former] == nil {
			u.homes[c.Former] = u.home(losers[c.Former])
		}
		stays[c.Former] = stays[c.Former] || (c.System != record.Steward && !leaving[c.Key])
	}
	optOuts := u.from.StewardsOptOuts()
	changed := []*record.Entity{u.from}
	for former, home := range u.homes {
		// Corrections made before the merge return with the last of their record's keys.
		withCorrections := former != 0 && !stays[former]
		u.from.Split(home, func(c *record.Contribution) bool {
			return c.Former == former && (leaving[c.Key] || (withCorrections && c.System == record.Steward))
		})
		changed = append(changed, home)
		delete(losers, former)
	}
	u.draft.KeepStewardsOptOuts(optOuts, changed...)
	// A loser whose keys stay must not follow its own winner out.
	for _, loser := range losers {
		if home := u.homes[loser.MergedInto]; home != nil && home.VID == loser.MergedInto {
			loser.MergedInto = u.from.VID
			changed = append(changed, loser)
		}
	}
	return changed, nil
}

// parts returns the record, and then those that its keys went to.
func (u *unmerger) parts() []*record.Entity {
	parts := []*record.Entity{u.from}
	for _, former := range slices.Sorted(maps.Keys(u.homes)) {
		parts = append(parts, u.homes[former])
	}
	return parts
}

// home returns the former record, or a new one if there is none.
func (u *unmerger) home(former *record.Entity) *record.Entity {
	if former != nil {
		if former.MergedInto != 0 {
			loser := &record.Entity{}
			loser.CopyFrom(former)
			u.revived = append(u.revived, loser)
		}
		return former
	}
	return &record.Entity{Object: u.from.Object, VID: u.draft.NewEntities(u.from.Object.Name, 1)}
}

// retireAgain gives each revived loser the steward's retirement, if any, that its merge lifted.
func (u *unmerger) retireAgain(ctx context.Context) error {
	for _, loser := range u.revived {
		retirement, err := retirementBeforeMerge(ctx, u.draft.Snapshot, loser)
		if err != nil {
			return err
		}
		if len(retirement) == 0 {
			continue
		}
		found, err := u.draft.Get(ctx, loser.VID)
		if err != nil {
			return err
		}
		e := found[loser.VID]
		u.draft.Correct(e, &e.Master, retirement)
		if err := u.draft.Put(ctx, e); err != nil {
			return err
		}
	}
	return nil
}

func retirementBeforeMerge(ctx context.Context, s *master.Snapshot, e *record.Entity) (map[*model.Field]string, error) {
	for revision, err := range s.History(ctx, e) {
		if err != nil {
			return nil, err
		}
		if revision.Before != nil && revision.Before.MergedInto == 0 {
			return revision.Before.Retirement(), nil
		}
	}
	return map[*model.Field]string{}, nil
}
