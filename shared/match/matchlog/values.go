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
)

// rowValues is one row of a set of rows. The zero value has no values.
type rowValues struct {
	rows *match.Rows
	row  int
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
func (a Analysis) storedRecords(ctx context.Context, lines []line, fields []match.Field) (map[int64]rowValues, error) {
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
					records[vid] = rowValues{rows, row}
				} else if a.Feed != nil && len(a.Feed.Unmerged) > 0 {
					records[read[i][side].Contributions[row]] = rowValues{rows, row}
				}
			}
		}
	}
	return records, err
}

// incomingIn returns the incoming records that the lines name, in turn.
func incomingIn(lines []line) []int32 {
	var records []int32
	for _, l := range lines {
		if l.source.side() == match.Incoming {
			records = append(records, int32(l.source.id()))
		}
		if l.kind != unmatched && l.matched.side() == match.Incoming {
			records = append(records, int32(l.matched.id()))
		}
	}
	return records
}

// recordsOf returns the source and the match of each line, in turn.
func (a Analysis) recordsOf(lines []line, incoming Values, stored map[int64]rowValues) []rowValues {
	var rows match.Rows
	if named := incomingIn(lines); len(named) > 0 {
		rows = incoming(named)
	}
	records, next := make([]rowValues, 0, 2*len(lines)), 0
	for _, l := range lines {
		for i, p := range [2]party{l.source, l.matched} {
			switch {
			case i == 1 && l.kind == unmatched:
				records = append(records, rowValues{})
			case p.side() == match.Incoming:
				records, next = append(records, rowValues{&rows, next}), next+1
			default:
				origin := a.originOf(p)
				records = append(records, stored[cmp.Or(origin.Contribution, origin.VID)])
			}
		}
	}
	return records
}
