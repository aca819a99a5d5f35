package match

import (
	"cmp"
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match/block"
)

// Block makes the blocks of all the entries with some keys, which it uses up. It returns those that need their rows
// to be scored, for each home to bundle.
func (d *Division) Block(ctx context.Context, entries *Entries) ([]*Blocks, Findings, error) {
	byHome, findings := make([]*Blocks, d.Parts), Findings{}
	for home := range byHome {
		byHome[home] = &Blocks{}
	}
	for _, r := range entries.countries {
		b := &blocker{keyedRows: r, country: d.settings(r.code)}
		b.country.ids = r.ids
		b.seeking = marks(r.facts, isSeeking)
		plans, kept := make([]*block.Plan, len(r.keys)), make([]block.Listed, len(r.keys))
		// Each group takes memory for all its entries twice over.
		const groupsAtOnce = 3
		err := parallel.AtMost(ctx, len(plans), groupsAtOnce, func(ctx context.Context, group int) error {
			plans[group] = b.block(ctx, b.blockRequest(d.Options.Mode), group, &kept[group])
			return ctx.Err()
		})
		if err != nil {
			return nil, nil, err
		}
		if findings[r.code], err = d.findingIn(ctx, b, plans); err != nil {
			return nil, nil, err
		}
		b.send(kept, byHome)
	}
	return byHome, findings, nil
}

func (d *Division) findingIn(ctx context.Context, b *blocker, plans []*block.Plan) (*Finding, error) {
	found := &Finding{}
	for _, plan := range plans {
		found.Statistics = append(found.Statistics, plan.Statistics...)
	}
	if !d.draws(b.country) {
		return found, nil
	}
	from := drawing{
		ids: b.keyedRows.ids, prefilter: b.prefilter, largest: b.policy.blockLimit(b.learned.PlannedRows),
		counts:  func(row int32) bool { return b.facts[row]&countsInBlocks != 0 },
		teaches: func(row int32) bool { return b.whole || b.facts[row]&isStored == 0 },
	}
	drawn, err := from.from(ctx, plans...)
	for i, pair := range drawn.Pairs {
		drawn.Pairs[i].Rows = [2]rowRef{b.refs[pair.Rows[0]], b.refs[pair.Rows[1]]}
	}
	found.Draw = *drawn
	return found, err
}

// draws reports whether a country's model learns from pairs.
func (d *Division) draws(c *country) bool {
	return c.policy.learns && (c.whole || d.Extents[c.code].Incoming > 0 && c.learned.Scorer.Tentative())
}

// blocker makes the blocks of one country's entries.
type blocker struct {
	*keyedRows
	*country
}

// block returns a group's blocks of ordinary size, and lists what there is to score of all its blocks.
func (b *blocker) block(ctx context.Context, request block.Request, group int, kept *block.Listed) *block.Plan {
	entries := make([]block.Entry, len(b.keys[group]))
	for i, key := range b.keys[group] {
		entries[i] = block.Entry{High: uint32(key >> 32), Low: uint32(key), Row: b.rows[group][i]}
	}
	b.keys[group] = nil
	b.rows[group] = nil
	plan := block.Gather(request, entries, func(rows []int32) { kept.Add(rows...) })
	dismisses := len(b.policy.rules) == 0 && b.prefilter.Dismisses()
	var pairs [][2]int32
	for i := 0; i < plan.Len() && ctx.Err() == nil; i++ {
		if plan.Pairs(i) == 0 {
			continue
		}
		if dismisses {
			pairs = b.appendLikely(pairs[:0], plan, i)
		}
		if !dismisses || len(pairs) > len(plan.Rows(i)) {
			kept.Add(plan.Rows(i)...)
			continue
		}
		for _, pair := range pairs {
			kept.Add(pair[0], pair[1])
		}
	}
	return plan
}

// appendLikely appends a block's pairs that the prefilter leaves.
func (b *blocker) appendLikely(pairs [][2]int32, plan *block.Plan, i int) [][2]int32 {
	b.prefilter.Prefetch(plan.Rows(i))
	for at, x := range plan.Rows(i)[:plan.Seekers[i]] {
		for _, y := range plan.Partners(i, at) {
			if b.prefilter.MayMatch(x, y) && b.anchors[x] != b.anchors[y] {
				pairs = append(pairs, [2]int32{x, y})
			}
		}
	}
	return pairs
}

// send gives each block to the home of its first row, which is the same for a pair in whichever group it is found.
func (b *blocker) send(kept []block.Listed, byHome []*Blocks) {
	var refs []rowRef
	for group := range kept {
		for rows := range kept[group].All {
			refs = refs[:0]
			for _, row := range rows {
				refs = append(refs, b.refs[row])
			}
			slices.SortFunc(refs, func(x, y rowRef) int { return cmp.Compare(int32(x), int32(y)) })
			byHome[homeOf(refs[0])].of(b.keyedRows.code).add(int32(group), refs)
		}
		kept[group] = block.Listed{}
	}
}
