package linkage

import (
	"context"
	"io"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Request says what to match.
type Request struct {
	Mode match.Mode
	// Incoming counts a load's rows, and Rows passes them to use, in order.
	Incoming int
	Rows     func(use func(match.Rows) error) error
	// Changed has the new state of the stored records whose values the load changes, each whole, as Stored gives
	// them for Fields. They replace the stored versions, and look for matches as incoming rows do.
	Changed []StoredRows
	// Rematch lets stored records end in one cluster, whose root is then the master row of the lowest VID. They
	// meet through an incoming row, through a Changed record or, if the Outcome is Retrained, directly. Those that
	// only may match are among the Outcome's Asks. Without it, stored records neither join nor are asked about.
	Rematch bool
	// VIDs, unless nil, are the only stored entities that a deduplication looks at.
	// It is sorted. Such a part of the hub trains a model only if there is none.
	VIDs []int64
	// Apart lists pairs of VIDs that must not merge.
	Apart [][2]int64
	// Holds says which stored records may lose the rows that do not belong in them. It needs Rematch.
	Holds Holds
}

// Prepare stages the rows for Score, and returns how many comparisons they
// need. The incoming rows come first. A small load adds only the stored records
// that share a block with it; a large one adds whole countries, and trains the model again.
func (l *Linker) Prepare(ctx context.Context, area *staging.Area, draft *master.Draft, request Request) (int64, error) {
	scope, err := l.newScope(ctx, draft, request)
	if err != nil {
		return 0, err
	}
	input := l.Matcher.NewInput()
	if request.Incoming > 0 {
		input.Expect(request.Incoming)
		err = request.Rows(func(rows match.Rows) error {
			scope.note(rows)
			return input.Add(ctx, rows)
		})
	}
	if err != nil {
		return 0, err
	}
	for _, changed := range request.Changed {
		scope.note(changed.Rows)
	}
	vids, options, err := scope.decide(ctx, request.countries(input))
	if err != nil {
		return 0, err
	}
	origins, err := l.addStored(ctx, input, draft.Snapshot, vids, request.Changed, request.Holds)
	if err != nil {
		return 0, err
	}
	if err := area.Keep(ctx, l.staged("origins"), origins); err != nil {
		return 0, err
	}
	prepared, err := input.Prepare(ctx, options)
	if err == nil && prepared.LearnedMore() {
		err = draft.Attach(ctx, l.attachment, func(w io.Writer) error { return marshal(w, prepared.Model()) })
	}
	if err != nil {
		return 0, err
	}
	return prepared.Comparisons(), staging.Put(ctx, area, l.staged("prepared"), l.preparedCodec(), prepared)
}

// countries returns, sorted, those of the incoming and the changed rows.
func (r Request) countries(incoming *match.Input) []string {
	codes := incoming.Countries()
	for _, changed := range r.Changed {
		for row := range changed.Groups {
			if code := changed.Entity.Text(model.PrimaryCountry).At(row); !slices.Contains(codes, code) {
				codes = append(codes, code)
			}
		}
	}
	slices.Sort(codes)
	return codes
}

// Fields lists what Stored must give of a record for it to be matched.
func (l *Linker) Fields() []match.Field {
	return slices.Concat(l.Matcher.Fields(), l.Matcher.FilterFields())
}

// storedRows estimates the rows of an object's entities, or unless vids is nil of only those.
func storedRows(snapshot *master.Snapshot, object string, vids []int64) int {
	rows := 0
	for _, r := range snapshot.Ranges[object] {
		for _, part := range r.Parts {
			rows += part.Files[object].Rows
		}
	}
	if vids == nil {
		return rows
	}
	return rows * len(vids) / max(1, snapshot.Size(object))
}

// addStored adds some stored records to the input, or all if vids is nil, and returns where each row came from.
// The changed ones take the place of their stored versions.
func (l *Linker) addStored(
	ctx context.Context, input *match.Input, snapshot *master.Snapshot, vids []int64,
	changed []StoredRows, holds Holds,
) (*column.Batch, error) {
	fields := l.Fields()
	selection, ranges := Selection(fields), snapshot.Ranges[l.Object.Name]
	selection.VIDs = vids
	rows := storedRows(snapshot, l.Object.Name, vids)
	input.Expect(rows)
	owners, ids, sides := make(column.Ints, 0, rows), make(column.Ints, 0, rows), make(column.Ints, 0, rows)
	add := func(all []StoredRows) error {
		for _, stored := range all {
			if len(stored.Groups) == 0 {
				continue
			}
			for row, vid := range stored.Groups {
				owners = append(owners, vid)
				ids = append(ids, stored.Contributions.At(row))
				sides = append(sides, int64(stored.Side))
			}
			if err := input.Add(ctx, stored.Rows); err != nil {
				return err
			}
		}
		return nil
	}
	changed, replaced := markChanged(changed)
	if err := add(changed); err != nil {
		return nil, err
	}
	err := parallel.InOrder(ctx, len(ranges), func(ctx context.Context, i int) ([]StoredRows, error) {
		chunk, err := snapshot.Read(ctx, ranges[i], selection)
		if err != nil {
			return nil, err
		}
		hub := storedExcept(chunk, match.Hub, fields, replaced)
		hub.Holds = holds.of(chunk.Entity(), hub.Groups)
		return []StoredRows{hub, storedExcept(chunk, match.Directory, fields, replaced)}, nil
	}, add)
	origins := &column.Batch{Rows: len(owners)}
	origins.AddInts("vid", owners)
	origins.AddInts("contribution", ids)
	origins.AddInts("side", sides)
	return origins, err
}

// markChanged returns the records marked as changed, and their VIDs.
func markChanged(records []StoredRows) ([]StoredRows, map[int64]bool) {
	marked, vids := slices.Clone(records), map[int64]bool{}
	for i := range marked {
		marked[i].Changed = marked[i].Side == match.Hub
		for _, vid := range marked[i].Groups {
			vids[vid] = true
		}
	}
	return marked, vids
}
