package source

import (
	"cmp"
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// decisions is the outcome of matching one object, in terms of records.
type decisions struct {
	// Records has the record that each of the matcher's rows ends in. The new keys' rows come first.
	Records []recordRef
	// Asks are the links between rows that a steward should decide, in order of row.
	Asks []match.Link
	// Merges has the stored entities that join another, of which Merged were records in the hub.
	Merges record.Merges
	Merged int64
	// Waiting has the stored entities among Records that are only rows waiting for a steward.
	Waiting map[int64]bool
	// Settled has the pairs of open suspects that no longer resemble each other.
	Settled map[vidPair]bool
	// Ruled has, in order, the rows that a configured rule, and not the scorer, put in their clusters.
	// Provisional has the losers among Merges that a later load may take back.
	Ruled       []int32
	Provisional map[int64]bool
	// Refused has the new keys' rows that do not join their match, because a steward said that they differ.
	Refused   map[int32]bool
	TakenBack takenBack
}

// recordRef is a stored entity's VID. A record that has none yet goes by its first row.
type recordRef int64

func (r recordRef) isStored() bool { return int64(r) >= master.FirstVID }

// vidPair is two VIDs, the lower first.
type vidPair [2]int64

func pairOf(a, b int64) vidPair { return vidPair{min(a, b), max(a, b)} }

// unmatched returns the decisions for new keys that were not compared: each is a record of its own.
func unmatched(keys int) decisions {
	d := decisions{
		Records: make([]recordRef, keys), Merges: record.Merges{}, Waiting: map[int64]bool{}, Settled: map[vidPair]bool{},
		Provisional: map[int64]bool{}, TakenBack: takenBack{Doubts: map[int64][]int64{}},
	}
	for row := range d.Records {
		d.Records[row] = recordRef(row)
	}
	return d
}

// decider turns the matcher's clusters into decisions.
type decider struct {
	*rematchPolicy
	decisions
}

func (l *load) decide(
	ctx context.Context, object string, input *objectInput, outcome *linkage.Outcome,
) (decisions, error) {
	policy, err := l.newRematchPolicy(ctx, object, input.Changes, outcome)
	if err != nil {
		return decisions{}, err
	}
	d := &decider{policy, decisions{
		Records: make([]recordRef, len(outcome.Roots)),
		Merges:  record.Merges{},
		Waiting: policy.waiting,
	}}
	for row, root := range outcome.Roots {
		d.Records[row] = recordRef(root)
		if side := outcome.Origin(root).Side; side == match.Hub || side == match.Directory {
			d.Records[row] = recordRef(outcome.Origin(root).VID)
		}
	}
	for _, cluster := range policy.joins {
		d.join(cluster)
	}
	d.noteDirectoryRecords()
	d.noteRuled()
	if err := d.takeBack(ctx); err != nil {
		return decisions{}, err
	}
	d.noteAsks()
	if err := d.keepReturningKeysApart(ctx, input.Returning); err != nil {
		return decisions{}, err
	}
	d.Settled, err = policy.settledSuspects(ctx)
	return d.decisions, err
}

// join decides a cluster that has several stored entities.
func (d *decider) join(cluster storedCluster) {
	records := slices.DeleteFunc(slices.Clone(cluster.leads), func(row int32) bool { return d.waiting[d.vid(row)] })
	if len(records) == 0 {
		d.keepApart(cluster, cluster.leads[0])
		return
	}
	oldest := records[0]
	policy := config.RematchMerge
	if len(records) > 1 {
		policy = d.forCluster(cluster)
	}
	if policy == config.RematchMerge {
		d.merge(cluster, oldest)
		return
	}
	d.keepApart(cluster, oldest)
	for _, row := range cluster.leads {
		if row != oldest && (policy == config.RematchReview || d.waiting[d.vid(row)]) {
			link := d.linkOf(cluster, row)
			link.Row = row
			link.Other = oldest
			d.Asks = append(d.Asks, link)
		}
	}
}

func (d *decider) merge(cluster storedCluster, winner int32) {
	for _, row := range cluster.rows {
		d.Records[row] = recordRef(d.vid(winner))
	}
	for _, row := range cluster.leads {
		if row == winner {
			continue
		}
		d.Merges[d.vid(row)] = d.vid(winner)
		if !d.waiting[d.vid(row)] {
			d.Merged++
		}
	}
}

// keepApart leaves a cluster's stored entities as they are. Each other row joins the one that it matched, if it can.
func (d *decider) keepApart(cluster storedCluster, oldest int32) {
	for _, row := range cluster.rows {
		nearest := row
		for steps := len(cluster.rows); steps > 0 && d.outcome.Origin(nearest).Side != match.Hub; steps-- {
			if link, linked := d.outcome.Link(nearest); linked {
				nearest = link.Other
			}
		}
		if d.outcome.Origin(nearest).Side != match.Hub || nearest != row && d.waiting[d.vid(nearest)] {
			nearest = oldest
		}
		d.Records[row] = recordRef(d.vid(nearest))
	}
}

// noteDirectoryRecords merges those that the load ties to a record in the hub.
func (d *decider) noteDirectoryRecords() {
	for row := d.outcome.Incoming; row < len(d.Records); row++ {
		origin := d.outcome.Origin(int32(row))
		if winner := int64(d.Records[row]); origin.Side == match.Directory && winner != origin.VID {
			d.Merges[origin.VID] = winner
		}
	}
}

func (d *decider) noteAsks() {
	for _, link := range d.outcome.Asks {
		// A waiting row can only join a record that is in the hub.
		if d.Waiting[int64(d.Records[link.Other])] {
			link.Row, link.Other = link.Other, link.Row
			if other := d.Records[link.Other]; !other.isStored() || d.Waiting[int64(other)] {
				continue
			}
		}
		if d.asksAbout(link) {
			d.Asks = append(d.Asks, link)
		}
	}
	slices.SortStableFunc(d.Asks, func(a, b match.Link) int { return cmp.Compare(a.Row, b.Row) })
}
