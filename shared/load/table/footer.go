package table

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
)

// withoutFooter takes the totals and notes off the end of a file's last chunk, and returns their lines too.
func withoutFooter(chunk feed.Chunk) (feed.Chunk, []int64) {
	var lines []int64
	for len(lines) < feed.FooterRows {
		// A note is often shorter than the header, and so among the bad rows.
		rows, numbers := &chunk.Good, &chunk.Lines
		if last(chunk.BadLines) > last(chunk.Lines) {
			rows, numbers = &chunk.Bad, &chunk.BadLines
		}
		row := len(*numbers) - 1
		if row < 0 || !isFooter(*rows, row, chunk.Good) {
			break
		}
		lines = append(lines, last(*numbers))
		*numbers = (*numbers)[:row]
		*rows = firstRows(*rows, row)
	}
	if len(chunk.BadLines) == 0 {
		chunk.Bad = nil
	}
	slices.Reverse(lines)
	return chunk, lines
}

// isFooter reports whether a row holds totals, or only a note in its first cell.
func isFooter(rows *column.Batch, row int, table *column.Batch) bool {
	if len(rows.Columns) == 1 {
		return false
	}
	cells := feed.Cells(rows, row)
	first := feed.Trim(rows.Columns[0].Text.At(row))
	return feed.IsTotals(cells) || len(cells) == 1 && feed.IsNote(first, table.Columns[0].Text, table)
}

func last(lines column.Ints) int64 {
	if len(lines) == 0 {
		return 0
	}
	return lines[len(lines)-1]
}

func firstRows(batch *column.Batch, count int) *column.Batch {
	rows := make([]int32, count)
	for i := range rows {
		rows[i] = int32(i)
	}
	return batch.Take(rows)
}
