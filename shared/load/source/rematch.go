package source

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/numbers"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// rematchPolicy says what a load may do about stored records that turn out to match each other.
//
// Where the load brings the evidence, as a new row or a changed record, its source's rematch decides. Records that
// it does not touch meet only because the scorer was trained again. Those are nobody's to merge unless the hub's
// own scorer says so, and every source that they came from allows it.
type rematchPolicy struct {
	*load
	object  string
	outcome *linkage.Outcome
	// changed has the stored entities whose matched values the load changes. waiting are among them.
	changed, waiting map[int64]bool
	// touched marks the root row of each cluster that has a new row or a changed entity.
	touched []bool
	joins   []storedCluster
	// tasks are the object's open suspects, if the load may decide any again.
	tasks []suspect.Task
	// doubted has the records with an open task about keys that the scorer would take out of them.
	doubted map[int64]bool
	// limits has what holds an untouched record back from merging.
	limits map[int64]config.Rematch
}

// storedCluster is a cluster with more than one stored entity, not counting a directory's.
type storedCluster struct {
	root int32
	rows []int32
	// leads has the first row of each of those entities, in order of VID.
	leads []int32
}

func (l *load) newRematchPolicy(
	ctx context.Context, object string, changes changeSummary, outcome *linkage.Outcome,
) (*rematchPolicy, error) {
	staged, err := changes.entities(ctx, l.run.Staging, object)
	if err != nil {
		return nil, err
	}
	p := &rematchPolicy{
		load: l, object: object, outcome: outcome,
		changed: map[int64]bool{}, waiting: numbers.Set(staged.Waiting),
		touched: make([]bool, len(outcome.Roots)), limits: map[int64]config.Rematch{},
	}
	for row, root := range outcome.Roots {
		isChanged := outcome.IsChanged(int32(row))
		if isChanged {
			p.changed[p.vid(int32(row))] = true
		}
		if row < outcome.Incoming || isChanged {
			p.touched[root] = true
		}
	}
	p.findJoins()
	if len(p.changed) == 0 && !p.decidesUntouched() {
		return p, nil
	}
	queue, err := suspect.Load(ctx, l.draft.Snapshot)
	if err != nil {
		return nil, err
	}
	p.tasks = openPairs(queue, object)
	p.doubted = map[int64]bool{}
	for task := range queue.All {
		if len(task.Leaving) > 0 {
			p.doubted[task.VID] = true
		}
	}
	return p, p.findLimits(ctx)
}

func openPairs(queue *suspect.Queue, object string) []suspect.Task {
	return slices.DeleteFunc(queue.Pairs(), func(t suspect.Task) bool { return t.Object != object })
}

// vid returns the stored entity that a row is of.
func (p *rematchPolicy) vid(row int32) int64 { return p.outcome.Origin(row).VID }

func (p *rematchPolicy) findJoins() {
	byRoot := map[int32]*storedCluster{}
	for row := p.outcome.Incoming; row < len(p.outcome.Roots); row++ {
		origin, root := p.outcome.Origin(int32(row)), p.outcome.Roots[row]
		if origin.Side == match.Hub && origin.VID != p.vid(root) && byRoot[root] == nil {
			byRoot[root] = &storedCluster{root: root}
		}
	}
	if len(byRoot) == 0 {
		return
	}
	for row, root := range p.outcome.Roots {
		row, cluster := int32(row), byRoot[root]
		if cluster == nil {
			continue
		}
		cluster.rows = append(cluster.rows, row)
		if p.outcome.Origin(row).Side == match.Hub && (row == 0 || p.vid(row-1) != p.vid(row)) {
			cluster.leads = append(cluster.leads, row)
		}
	}
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		cluster := byRoot[root]
		slices.SortFunc(cluster.leads, func(a, b int32) int { return cmp.Compare(p.vid(a), p.vid(b)) })
		p.joins = append(p.joins, *cluster)
	}
}

// decidesUntouched reports whether the load has compared stored records again, under the hub's own settings.
func (p *rematchPolicy) decidesUntouched() bool {
	_, ownSettings := p.source.Match[p.object]
	return p.outcome.Retrained && !ownSettings && len(p.outcome.Roots) > p.outcome.Incoming
}

// findLimits notes the untouched records that are under review, or that came from a source which does not merge.
func (p *rematchPolicy) findLimits(ctx context.Context) error {
	if !p.decidesUntouched() {
		return nil
	}
	for _, task := range p.tasks {
		if slices.ContainsFunc(task.Matches, func(m suspect.Match) bool { return m.Review }) {
			p.limits[task.VID] = config.RematchReview
		}
	}
	byFeed := p.limitsByFeed(p.object)
	if len(byFeed) == 0 {
		return nil
	}
	selection := master.Selection{Detail: master.Loads, VIDs: p.untouchedMatches()}
	for _, r := range p.draft.Ranges[p.object] {
		chunk, err := p.draft.Read(ctx, r, selection)
		if err != nil {
			return err
		}
		for row, vid := range chunk.Entity().Owner {
			p.limits[vid] = p.limits[vid].AtMost(byFeed[chunk.Entity().Feed.At(row)])
		}
	}
	return nil
}

// limitsByFeed returns, by code, the sources whose records the hub's scorer may not simply merge and part.
func (l *load) limitsByFeed(object string) map[string]config.Rematch {
	limits := map[string]config.Rematch{}
	for _, source := range l.run.Config.Sources {
		if limit := scorersLimit(source, object); limit != config.RematchMerge {
			limits[source.Code] = limit
		}
	}
	return limits
}

// scorersLimit returns what the hub's scorer may do with a source's stored records.
func scorersLimit(source *config.Source, object string) config.Rematch {
	if _, ownSettings := source.Match[object]; ownSettings {
		return config.RematchOff
	}
	return source.Rematch
}

// untouchedMatches returns, sorted and not nil, the untouched records that match or may match another.
func (p *rematchPolicy) untouchedMatches() []int64 {
	var rows []int32
	for _, cluster := range p.joins {
		rows = append(rows, cluster.leads...)
	}
	for _, link := range p.outcome.Asks {
		rows = append(rows, link.Row, link.Other)
	}
	for _, row := range p.outcome.Freed {
		rows = append(rows, p.outcome.Roots[row])
	}
	vids := []int64{}
	for _, row := range rows {
		if !p.isTouched(row) {
			vids = append(vids, p.vid(row))
		}
	}
	slices.Sort(vids)
	return vids
}

func (p *rematchPolicy) isTouched(row int32) bool { return p.touched[p.outcome.Roots[row]] }

// linkOf returns a match that holds one of a cluster's entities in it.
func (p *rematchPolicy) linkOf(cluster storedCluster, lead int32) match.Link {
	if link, linked := p.outcome.Link(lead); linked {
		return link
	}
	// The root has no link of its own.
	link, _ := p.outcome.Link(cluster.leads[1])
	return link
}

// forCluster returns what to do about a cluster's stored records.
func (p *rematchPolicy) forCluster(cluster storedCluster) config.Rematch {
	policy := p.source.Rematch
	if p.touched[cluster.root] {
		return policy
	}
	for _, row := range cluster.leads {
		policy = policy.AtMost(p.forUntouched(row, p.linkOf(cluster, row)))
	}
	return policy
}

func (p *rematchPolicy) forUntouched(row int32, link match.Link) config.Rematch {
	if !p.decidesUntouched() || !isLearned(link.Rule) {
		return config.RematchOff
	}
	return config.RematchMerge.AtMost(p.limits[p.vid(row)])
}

// asksAbout reports whether an ASK match should open a task.
func (p *rematchPolicy) asksAbout(link match.Link) bool {
	if p.isTouched(link.Row) || p.isTouched(link.Other) {
		return true
	}
	return p.forUntouched(link.Row, link).AtMost(p.forUntouched(link.Other, link)) != config.RematchOff
}

// isLearned reports whether a rule is built in, so that training can change what it says.
func isLearned(rule string) bool { return rule == match.ScorerRule || rule == match.SameNPIRule }
