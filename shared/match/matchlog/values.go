package matchlog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// rowValues is one row of a set of rows. The zero value has no values.
type rowValues struct {
	rows *match.Rows
	row  int
	// key is set for a record of the feed.
	key *record.Key
}

// value returns a field's value, or its children's joined by tildes.
func (r rowValues) value(f match.Field) string {
	if r.rows == nil {
		return ""
	}
	if f.Object.Kind == model.Entity {
		return oneLine(r.rows.Entity.Text(f.Name).At(r.row))
	}
	children, ok := r.rows.Children[f.Object.Name]
	if !ok {
		return ""
	}
	var few [4]string
	values, column := few[:0], children.Batch.Text(f.Name)
	for child := children.Offsets[r.row]; child < children.Offsets[r.row+1]; child++ {
		values = append(values, oneLine(column.At(int(child))))
	}
	return strings.Join(values, "~")
}

// storedRecords reads the master values of the stored records that the lines name, by VID, and the values
// of the keys that leave them, by ID.
func (a analysis) storedRecords(ctx context.Context, lines []line, fields []match.Field) (map[int64]rowValues, error) {
	selection := linkage.Selection(fields)
	selection.VIDs = []int64{}
	for _, l := range lines {
		for _, p := range [2]party{l.source, l.matched} {
			if p.side() != match.Incoming {
				selection.VIDs = append(selection.VIDs, a.originOf(p).VID)
			}
		}
	}
	slices.Sort(selection.VIDs)
	object := a.Linker.Object.Name
	read := make([][2]linkage.StoredRows, len(a.Snapshot.Ranges[object]))
	err := a.Snapshot.Scan(ctx, object, selection, func(i int, chunk *master.Chunk) error {
		read[i] = [2]linkage.StoredRows{linkage.Stored(chunk, match.Hub, fields),
			linkage.Stored(chunk, match.Directory, fields)}
		return nil
	})
	records := map[int64]rowValues{}
	for i := range read {
		for side := range read[i] {
			rows := &read[i][side].Rows
			for row, vid := range rows.Groups {
				if rows.Master[row] {
					records[vid] = rowValues{rows: rows, row: row}
				} else if len(a.Unmerged) > 0 {
					records[read[i][side].Contributions[row]] = rowValues{rows: rows, row: row}
				}
			}
		}
	}
	return records, err
}

// values has those of the records that some lines name.
type values struct {
	stored   map[int64]rowValues
	incoming []Records
}

func (a analysis) readValues(ctx context.Context, lines []line, fields []match.Field) (*values, error) {
	stored, err := a.storedRecords(ctx, lines, fields)
	if err != nil || a.Feed == nil {
		return &values{stored: stored}, err
	}
	var numbers []int32
	for _, l := range lines {
		if l.source.side() == match.Incoming {
			numbers = append(numbers, int32(l.source.id()))
		}
		if l.kind != unmatched && l.matched.side() == match.Incoming {
			numbers = append(numbers, int32(l.matched.id()))
		}
	}
	slices.Sort(numbers)
	incoming, err := a.Feed.Read(slices.Compact(numbers), fields)
	return &values{stored, incoming}, err
}

func (a analysis) valuesOf(p party, all *values) rowValues {
	if p.side() != match.Incoming {
		origin := a.originOf(p)
		return all.stored[cmp.Or(origin.Contribution, origin.VID)]
	}
	number := int32(p.id())
	at, _ := slices.BinarySearchFunc(all.incoming, number, func(r Records, number int32) int {
		return cmp.Compare(r.Numbers[len(r.Numbers)-1], number)
	})
	records := &all.incoming[at]
	row, _ := slices.BinarySearch(records.Numbers, number)
	return rowValues{&records.Rows, row, &records.Keys[row]}
}
