package matchlog

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/numbers"
	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
)

// segmentRows is how many rows' lines are staged, and put in order, at a time.
const segmentRows = 1 << 17

func segmentsFor(rows int) int { return (rows + segmentRows - 1) / segmentRows }

// A segment has the text of each line, and the number of the row or record that it is for.
const orderColumn, textColumn = "order", "text"

// The sections of a log. Each has senders of its own: the matcher's batches, or the feed's parts.
const (
	matchedSection = "matched"
	newSection     = "new"
	knownSection   = "known"
)

func (l Log) segmentName(section string, sender, segment int) string {
	return fmt.Sprintf("match-log/%s/%s-%d-%d", l.Linker.Object.Name, section, sender, segment)
}

// stage formats some lines, and stages each in the segment that its rising order gives it.
func (s *sheet) stage(ctx context.Context, lines []line, order column.Ints, segments int, name func(int) string) error {
	values, err := s.readValues(ctx, lines, s.fields)
	if err != nil {
		return err
	}
	for segment := range segments {
		end, _ := slices.BinarySearch(order, int64(segment+1)*segmentRows)
		text, err := s.format(ctx, lines[:end], values)
		if err != nil {
			return err
		}
		batch := &column.Batch{Rows: end}
		batch.AddInts(orderColumn, order[:end:end])
		batch.AddText(textColumn, text)
		if err := s.Run.Staging.Put(ctx, name(segment), batch); err != nil {
			return err
		}
		lines = lines[end:]
		order = order[end:]
	}
	return nil
}

// StageMatched stages the lines of one of the matcher's batches, if the subscription wants them.
func (l Log) StageMatched(ctx context.Context, batch linkage.Batch, acted Acted) error {
	if !l.ListsMatches() {
		return nil
	}
	a := analysis{l, acted, batch.Outcome}
	lines := a.matchedLines()
	order := make(column.Ints, len(lines))
	for i, line := range lines {
		order[i] = int64(batch.Number(line.row))
	}
	name := func(segment int) string { return l.segmentName(matchedSection, batch.Index, segment) }
	return a.newSheet(append([][]string{}, batch.GroupFields()...)).stage(ctx, lines, order, segmentsFor(batch.Rows), name)
}

// StageUnmatched stages the lines of the records of one part that the matcher did not see. hits has the VID of each
// that matched by key.
func (l Log) StageUnmatched(ctx context.Context, matched *linkage.Matched, part int, hits []int64) error {
	s := analysis{Log: l}.newSheet(groupFields(matched))
	stage := func(section string, first int, lines []line) error {
		order := make(column.Ints, len(lines))
		for i := range lines {
			lines[i].source = partyOn(match.Incoming, int64(first+i))
			order[i] = int64(i)
		}
		name := func(segment int) string { return l.segmentName(section, part, segment) }
		return s.stage(ctx, lines, order, segmentsFor(len(lines)), name)
	}
	if matched == nil {
		if err := stage(newSection, numbers.Sum(l.Feed.New[:part]), make([]line, l.Feed.New[part])); err != nil {
			return err
		}
	}
	lines := make([]line, len(hits))
	for i, vid := range hits {
		lines[i] = line{matched: partyOn(match.Hub, vid), kind: byKey}
	}
	return stage(knownSection, numbers.Sum(l.Feed.New)+numbers.Sum(l.Feed.Known[:part]), lines)
}

func groupFields(matched *linkage.Matched) [][]string {
	if matched == nil {
		return nil
	}
	fields := make([][]string, len(matched.DataGroups))
	for i, group := range matched.DataGroups {
		fields[i] = group.Fields
	}
	return fields
}

// writeStaged writes the header and every staged line.
func (l Log) writeStaged(ctx context.Context, w io.Writer, matched *linkage.Matched) error {
	header := analysis{Log: l}.newSheet(groupFields(matched)).header()
	if _, err := w.Write(forPeople.AppendRow(nil, header...)); err != nil {
		return err
	}
	for _, names := range l.segments(matched) {
		batches, err := parallel.Map(ctx, names, l.Run.Staging.Get)
		if err == nil {
			_, err = w.Write(inOrder(batches))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// segments lists, in order, the names under which each was staged by its senders.
func (l Log) segments(matched *linkage.Matched) [][]string {
	var all [][]string
	ofParts := func(section string, records []int) {
		for part, count := range records {
			for segment := range segmentsFor(count) {
				all = append(all, []string{l.segmentName(section, part, segment)})
			}
		}
	}
	if matched == nil {
		ofParts(newSection, l.Feed.New)
	} else {
		all = make([][]string, segmentsFor(matched.Rows))
		for segment := range all {
			for batch := range matched.Batches {
				all[segment] = append(all[segment], l.segmentName(matchedSection, batch, segment))
			}
		}
	}
	if l.Feed != nil {
		ofParts(knownSection, l.Feed.Known)
	}
	return all
}

// inOrder joins the lines that several senders staged for one segment.
func inOrder(batches []*column.Batch) []byte {
	type placed struct {
		order int64
		text  string
	}
	var lines []placed
	size := 0
	for _, batch := range batches {
		text := batch.Text(textColumn)
		size += text.Bytes()
		for row := range batch.Rows {
			lines = append(lines, placed{batch.Ints(orderColumn).At(row), text.At(row)})
		}
	}
	slices.SortStableFunc(lines, func(a, b placed) int { return cmp.Compare(a.order, b.order) })
	joined := make([]byte, 0, size)
	for _, line := range lines {
		joined = append(joined, line.text...)
	}
	return joined
}
