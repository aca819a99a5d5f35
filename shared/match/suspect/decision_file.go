package suspect

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// decisionsList has a row for each member of each decision.
const decisionsList master.List = "decisions.parquet"

// keysAndIDs is what locating reads. A contribution's key changes when its person arrives under another.
const keysAndIDs = master.Origins | master.Keys

// LoadDecisions reads a snapshot's decisions, and finds the record that each key is in now.
func LoadDecisions(ctx context.Context, snapshot *master.Snapshot) (Decisions, error) {
	return loadDecisions(ctx, snapshot, func(Decision) bool { return true })
}

// loadDecisions finds the records only for the decisions that needed accepts.
// The keys of the others have the VIDs that they had when they were saved.
func loadDecisions(ctx context.Context, snapshot *master.Snapshot, needed func(Decision) bool) (Decisions, error) {
	if !decisionsList.In(snapshot) {
		return format1Decisions(ctx, snapshot)
	}
	batches, err := decisionsList.Read(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	var decisions Decisions
	for _, batch := range batches {
		decisions = append(decisions, decodeDecisions(batch)...)
	}
	sought := slices.DeleteFunc(slices.Clone(decisions), func(d Decision) bool { return !needed(d) })
	for object := range snapshot.Ranges {
		moved, err := movedSinceSaved(ctx, snapshot, object, sought.members(object))
		if err != nil {
			return nil, err
		}
		if err := locate(ctx, snapshot, object, moved); err != nil {
			return nil, err
		}
	}
	return decisions, nil
}

func (q *Queue) saveDecisions(ctx context.Context, draft *master.Draft) error {
	saved := q.savedDecisions
	q.savedDecisions = len(q.decisions)
	added := len(q.decisions) > saved
	// The first commit to save the queue also carries over the decisions of format 1.
	first := !decisionsList.In(draft.Snapshot) && (added || draft.Changed())
	switch {
	case first || q.oldDecisionsChanged:
		delete(draft.Attachments, format1Pairs)
		return decisionsList.Replace(ctx, draft, encodeDecisions(q.decisions, 0))
	case added:
		return decisionsList.Append(ctx, draft, encodeDecisions(q.decisions, saved))
	}
	return nil
}

// movedSinceSaved returns the members that have left the record that they were saved with, and clears their VIDs.
func movedSinceSaved(ctx context.Context, s *master.Snapshot, object string, members []*Member) ([]*Member, error) {
	saved := master.Selection{Detail: keysAndIDs, VIDs: make([]int64, len(members))}
	for i, member := range members {
		saved.VIDs[i] = member.VID
		member.VID = 0
	}
	slices.Sort(saved.VIDs)
	saved.VIDs = slices.Compact(saved.VIDs)
	err := locateByContribution(ctx, s, object, members, saved)
	return slices.DeleteFunc(members, isLocated), err
}

func isLocated(m *Member) bool { return m.VID != 0 }

// locate sets the members' VIDs. A key that was undone and then loaded again has a new contribution.
func locate(ctx context.Context, snapshot *master.Snapshot, object string, members []*Member) error {
	if len(members) == 0 {
		return nil
	}
	keys := make([]record.Key, len(members))
	for i, member := range members {
		keys[i] = member.Key
	}
	holders, err := snapshot.MayHold(ctx, object, slices.Values(keys))
	if err != nil {
		return err
	}
	// A contribution is nearly always under its key, so the whole hub is read only for those that are not.
	searches := [][]int64{holders}
	if holders != nil {
		searches = append(searches, nil)
	}
	for _, vids := range searches {
		err := locateByContribution(ctx, snapshot, object, members, master.Selection{Detail: keysAndIDs, VIDs: vids})
		if err != nil {
			return err
		}
		members = slices.DeleteFunc(members, isLocated)
	}
	return locateBy(ctx, snapshot, object, members, master.Selection{Detail: keysAndIDs, VIDs: holders},
		func(m *Member) record.Key { return m.Key }, (*master.Table).Key)
}

func locateByContribution(
	ctx context.Context, snapshot *master.Snapshot, object string, members []*Member, selection master.Selection,
) error {
	return locateBy(ctx, snapshot, object, members, selection,
		func(m *Member) int64 { return m.Contribution },
		func(t *master.Table, row int) int64 { return t.ID.At(row) })
}

// locateBy finds the selected rows that have the same name as a member.
func locateBy[Name comparable](ctx context.Context, snapshot *master.Snapshot, object string, members []*Member,
	selection master.Selection, ofMember func(*Member) Name, ofRow func(*master.Table, int) Name,
) error {
	if len(members) == 0 {
		return nil
	}
	named := map[Name][]*Member{}
	for _, member := range members {
		named[ofMember(member)] = append(named[ofMember(member)], member)
	}
	type hit struct {
		name              Name
		key               record.Key
		contribution, vid int64
	}
	hits := make([][]hit, len(snapshot.Ranges[object]))
	err := snapshot.Scan(ctx, object, selection, func(i int, chunk *master.Chunk) error {
		t := chunk.Entity()
		for row, vid := range t.Owner {
			if name := ofRow(t, row); named[name] != nil {
				hits[i] = append(hits[i], hit{name, t.Key(row), t.ID.At(row), vid})
			}
		}
		return nil
	})
	for _, h := range slices.Concat(hits...) {
		for _, member := range named[h.name] {
			member.Key = h.key
			member.Contribution = h.contribution
			member.VID = h.vid
		}
	}
	return err
}

// encodeDecisions returns the rows of the decisions from a position on.
func encodeDecisions(decisions Decisions, from int) *column.Batch {
	numbers, sides, revisions := column.Ints{}, column.Ints{}, column.Ints{}
	same, contributions, vids := column.Ints{}, column.Ints{}, column.Ints{}
	var objects, sources, items, values column.Text
	for number, d := range decisions[from:] {
		for side, members := range d.Sides {
			for _, member := range members {
				numbers = append(numbers, int64(from+number))
				sides = append(sides, int64(side))
				revisions = append(revisions, d.Revision)
				same = append(same, flag(d.Same))
				contributions = append(contributions, member.Contribution)
				vids = append(vids, member.VID)
				objects.Append(d.Object)
				sources.Append(member.Key.Source)
				items.Append(member.Key.Item)
				values.Append(member.Key.Value)
			}
		}
	}
	return &column.Batch{Rows: len(numbers), Columns: []column.Column{
		{Name: "decision", Ints: numbers},
		{Name: "side", Ints: sides},
		{Name: "revision", Ints: revisions},
		{Name: "same", Ints: same},
		{Name: "contribution", Ints: contributions},
		{Name: "vid", Ints: vids},
		{Name: "object", Text: &objects},
		{Name: "key_source", Text: &sources},
		{Name: "key_item", Text: &items},
		{Name: "key_value", Text: &values},
	}}
}

func decodeDecisions(b *column.Batch) Decisions {
	numbers, sides, revisions := b.Ints("decision"), b.Ints("side"), b.Ints("revision")
	same, contributions, objects := b.Ints("same"), b.Ints("contribution"), b.Text("object")
	sources, items, values := b.Text("key_source"), b.Text("key_item"), b.Text("key_value")
	vids := b.Ints("vid")
	var decisions Decisions
	for row := range b.Rows {
		if row == 0 || numbers.At(row) != numbers.At(row-1) {
			d := Decision{Revision: revisions.At(row), Object: objects.At(row), Same: same.At(row) != 0}
			decisions = append(decisions, d)
		}
		d := &decisions[len(decisions)-1]
		side := int(sides.At(row))
		for len(d.Sides) <= side {
			d.Sides = append(d.Sides, nil)
		}
		key := record.Key{Source: sources.At(row), Item: items.At(row), Value: values.At(row)}
		d.Sides[side] = append(d.Sides[side], Member{Key: key, Contribution: contributions.At(row), VID: vids.At(row)})
	}
	return decisions
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
