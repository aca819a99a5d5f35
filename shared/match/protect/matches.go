package protect

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// search is the entities of one object that a commit must compare. Loads match only live records, so it covers the
// pairs in which one is not, and all pairs if a source leaves duplicates unmatched. Each list is sorted.
type search struct {
	// outside has the entities that have opted out, and that loads may not have compared with every live record.
	outside []int64
	// live has the live records to compare with those.
	live []int64
	// retired has DELETED and INVALID records that have not opted out, and
	// optedOut the live records that have.
	retired, optedOut []int64
}

// linkMatches links an object's opt-outs to the records that loads do not compare them with.
func (x *extension) linkMatches(ctx context.Context, object *model.Object) error {
	s, err := x.newSearch(ctx, object)
	if err != nil || (len(s.retired) == 0 && (len(s.outside) == 0 || len(s.live) == 0)) {
		return err
	}
	comparisons, err := comparisonsFor(ctx, x.draft.Snapshot, object.Name)
	if err != nil {
		return err
	}
	apart, err := suspect.Apart(ctx, x.draft.Snapshot)
	if err != nil {
		return err
	}
	hasOptedOut := func(vid int64) bool { return x.byVID[vid] != nil && len(x.byVID[vid].OptOuts) > 0 }
	for _, c := range comparisons {
		chunks, err := s.read(ctx, x.draft, c)
		if err != nil {
			return err
		}
		pairs, err := c.Pairs(ctx, chunks, apart, hasOptedOut)
		if err != nil {
			return err
		}
		for _, pair := range pairs {
			if !has(s.outside, pair.VID) && !has(s.retired, pair.Other) {
				continue
			}
			// Two live records may have no task for a steward to reject, so their link must be one that can be lifted.
			bothLive := x.byVID[pair.VID].Live && !has(s.retired, pair.Other)
			for _, o := range x.byVID[pair.VID].OptOuts {
				x.link(o, pair.Other, pair.Sure && !bothLive)
			}
		}
	}
	return nil
}

// newSearch leaves out the pairs of which neither has changed since the last commit compared them.
func (x *extension) newSearch(ctx context.Context, object *model.Object) (search, error) {
	var s search
	liveAfter, retiredAfter := x.compared, x.compared
	unmatched := leavesDuplicates(x.draft.Store().Config, object.Name)
	for _, p := range x.protected {
		if p.Object != object.Name || len(p.OptOuts) == 0 {
			continue
		}
		comparedByLoads := p.Live && !unmatched
		if comparedByLoads {
			s.optedOut = append(s.optedOut, p.VID)
		} else {
			s.outside = append(s.outside, p.VID)
		}
		if p.Commit > x.compared {
			retiredAfter = 0
		}
		if p.Commit > x.compared && !comparedByLoads {
			liveAfter = 0
		}
	}
	if len(s.outside)+len(s.optedOut) == 0 {
		return s, nil
	}
	selection := master.Selection{
		Fields:       func(_ *model.Object, f *model.Field) bool { return f.Name == model.RecordState },
		ChangedAfter: retiredAfter,
	}
	live := make([][]int64, len(x.draft.Ranges[object.Name]))
	retired := make([][]int64, len(live))
	err := x.draft.Scan(ctx, object.Name, selection, func(i int, chunk *master.Chunk) error {
		t := chunk.Entity()
		for row, vid := range t.Owner {
			switch {
			case !t.Is(row, master.Master) || t.MergedInto.At(row) != 0 || has(s.outside, vid):
			case t.Live(row) && t.Commit[row] > liveAfter:
				live[i] = append(live[i], vid)
			case !t.Live(row):
				retired[i] = append(retired[i], vid)
			}
		}
		return nil
	})
	s.live = slices.Concat(live...)
	s.retired = slices.Concat(retired...)
	return s, err
}

// leavesDuplicates reports whether a source may keep one person in two live records with no task about them.
// Turning dedupe off turns rematch off too.
func leavesDuplicates(cfg *config.Config, object string) bool {
	for _, source := range cfg.Sources {
		loadsObject := slices.ContainsFunc(source.Map, func(m *config.Mapping) bool { return m.Object == object })
		if loadsObject && source.Rematch == config.RematchOff && !cfg.Systems[source.System].Directory {
			return true
		}
	}
	return false
}

// read returns the entities that are not live, and the live ones that share a block with them.
func (s search) read(ctx context.Context, draft *master.Draft, c *linkage.Comparison) ([]*master.Chunk, error) {
	var chunks []*master.Chunk
	var partners []int64
	for _, side := range []struct{ vids, live []int64 }{{s.outside, s.live}, {s.retired, s.optedOut}} {
		if len(side.vids) == 0 {
			continue
		}
		read, err := c.Read(ctx, draft.Snapshot, side.vids)
		if err != nil {
			return nil, err
		}
		isCandidate, err := c.Candidates(ctx, draft, read)
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, read...)
		for _, vid := range side.live {
			if isCandidate(vid) {
				partners = append(partners, vid)
			}
		}
	}
	slices.Sort(partners)
	read, err := c.Read(ctx, draft.Snapshot, slices.Compact(partners))
	return append(chunks, read...), err
}

func has(sorted []int64, vid int64) bool {
	_, found := slices.BinarySearch(sorted, vid)
	return found
}

// comparisonsFor returns one for each of the match settings that an object's
// loads have used or, if none has matched yet, for the hub's.
func comparisonsFor(ctx context.Context, snapshot *master.Snapshot, name string) ([]*linkage.Comparison, error) {
	cfg := snapshot.Store().Config
	object, configured := cfg.Model().Object(name)
	if !configured {
		return nil, nil
	}
	sources := slices.DeleteFunc(config.Sorted(cfg.Sources), func(s *config.Source) bool {
		_, own := s.Match[name]
		return !own
	})
	var all []*linkage.Comparison
	// A source with no settings of its own has the hub's.
	for _, source := range append([]*config.Source{{}}, sources...) {
		linker, err := linkage.New(cfg, object, source.Match, source.Code)
		if err != nil {
			return nil, err
		}
		c, err := linker.Comparison(ctx, snapshot)
		if err != nil {
			return nil, err
		}
		if linker.Matcher.Enabled() {
			all = append(all, c)
		}
	}
	if !slices.ContainsFunc(all, (*linkage.Comparison).Trained) {
		return all[:min(1, len(all))], nil
	}
	return slices.DeleteFunc(all, func(c *linkage.Comparison) bool { return !c.Trained() }), nil
}

// Of returns the protection of some people who are not in the hub, such as those
// whom someone asks to add. Each is an entity of one object with its contributions,
// and gets what it asks for itself and what every protected record that it may match has.
func Of(ctx context.Context, snapshot *master.Snapshot, people []*record.Entity) ([]record.Protection, error) {
	if len(people) == 0 {
		return nil, nil
	}
	// No stored entity has these VIDs yet.
	for i, e := range people {
		e.VID = snapshot.NextVID + int64(i)
	}
	object := people[0].Object.Name
	asked := snapshot.ChunkOf(object, people)
	result := make([]record.Protection, len(people))
	for i, e := range people {
		result[i] = e.Own
	}
	protected, err := snapshot.Protected(ctx)
	protected = slices.DeleteFunc(protected, func(p master.Protected) bool {
		return p.Object != object || p.MergedInto != 0
	})
	if err != nil || len(protected) == 0 {
		return result, err
	}
	protection := map[int64]record.Protection{}
	var vids []int64
	for _, p := range protected {
		protection[p.VID] = p.Own | p.Inherited
		vids = append(vids, p.VID)
	}
	comparisons, err := comparisonsFor(ctx, snapshot, object)
	if err != nil {
		return nil, err
	}
	for _, c := range comparisons {
		chunks, err := c.Read(ctx, snapshot, vids)
		if err != nil {
			return nil, err
		}
		pairs, err := c.Pairs(ctx, append(chunks, asked), nil, func(vid int64) bool { return vid >= snapshot.NextVID })
		if err != nil {
			return nil, err
		}
		for _, pair := range pairs {
			result[pair.VID-snapshot.NextVID] |= protection[pair.Other]
		}
	}
	return result, nil
}
