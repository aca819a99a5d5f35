package mapping

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
)

const stagedOutputs = "mapping/outputs"

// SetOutputs hands the queries' csv outputs to the map stage, named without
// __csv. Of two with one name, the later counts.
func SetOutputs(ctx context.Context, run *job.Run, outputs []staging.Table) error {
	var latest []staging.Table
	for _, output := range outputs {
		latest = slices.DeleteFunc(latest, func(t staging.Table) bool { return strings.EqualFold(t.Name, output.Name) })
		latest = append(latest, output)
	}
	return staging.PutJSON(ctx, run.Staging, stagedOutputs, latest)
}

// outputRows is a staged batch of a query's output, or a row group of one of its files.
type outputRows struct {
	Output      int
	Batch, File string
	Group, Rows int
	// firstChunk is the position in the feed of the first chunk that the rows become. It starts at firstLine.
	firstChunk int
	firstLine  int64
}

// addOutputs adds to a feed the query outputs that the map reads, and stages them as chunks.
func (mp *mapper) addOutputs(ctx context.Context, read *parsed.Feed) error {
	if len(mp.Queries) == 0 || len(mp.Map) == 0 {
		return nil
	}
	outputs, err := staging.GetJSON[[]staging.Table](ctx, mp.run.Staging, stagedOutputs)
	if err != nil {
		return err
	}
	outputs = slices.DeleteFunc(outputs, func(t staging.Table) bool { return len(mp.entriesFrom(t.Name)) == 0 })
	runs, err := job.Once(ctx, mp.steps, func() ([]outputRows, error) { return mp.listOutputs(ctx, outputs) })
	if err != nil {
		return err
	}
	parts := min(len(runs), mp.run.PartsFor(addChunks(read, outputs, runs)))
	return mp.steps.Each(ctx, parts, func(part int) error {
		// A query engine's row group can hold hundreds of megabytes.
		const groupsAtOnce = 2
		own := runs[len(runs)*part/parts : len(runs)*(part+1)/parts]
		return parallel.AtMost(ctx, len(own), groupsAtOnce, func(ctx context.Context, i int) error {
			return mp.stageOutput(ctx, read, own[i])
		})
	})
}

func (mp *mapper) listOutputs(ctx context.Context, outputs []staging.Table) (runs []outputRows, err error) {
	for i, output := range outputs {
		for _, name := range output.Batches {
			batch, err := mp.run.Staging.GetColumns(ctx, name, nil)
			if err != nil {
				return nil, err
			}
			runs = append(runs, outputRows{Output: i, Batch: name, Rows: batch.Rows})
		}
		for _, key := range output.Files {
			err := column.Use(ctx, mp.run.Staging.Store(), key, func(p *column.Parquet) error {
				for group := range p.Groups() {
					runs = append(runs, outputRows{Output: i, File: key, Group: group, Rows: p.GroupRows(group)})
				}
				return nil
			})
			if err != nil {
				return nil, err
			}
		}
	}
	return runs, nil
}

// addChunks adds the outputs to a feed, with the chunks that their rows will become, and counts those rows.
func addChunks(read *parsed.Feed, outputs []staging.Table, runs []outputRows) (rows int) {
	firstInput := len(read.Inputs)
	for _, output := range outputs {
		input := parsed.Input{
			Name: output.Name + ".csv", Alias: output.Name, Header: output.Columns, Mapped: true, Private: output.Private,
		}
		for _, name := range output.Columns {
			input.Columns = append(input.Columns, feed.Fold(name))
		}
		read.Inputs = append(read.Inputs, input)
	}
	// The header would be the first line.
	const lineOfFirstRow = 2
	before := make([]int64, len(outputs))
	for i, run := range runs {
		runs[i].firstChunk = len(read.Chunks)
		runs[i].firstLine = lineOfFirstRow + before[run.Output]
		before[run.Output] += int64(run.Rows)
		rows += run.Rows
		for from := 0; from < run.Rows; from += column.BatchRows {
			read.Chunks = append(read.Chunks, parsed.Chunk{
				Input: firstInput + run.Output, Batch: fmt.Sprintf("mapping/output-%d", len(read.Chunks)),
				Rows: min(column.BatchRows, run.Rows-from),
			})
		}
	}
	return rows
}

func (mp *mapper) readOutput(ctx context.Context, run outputRows) (batch *column.Batch, err error) {
	if run.File == "" {
		return mp.run.Staging.Get(ctx, run.Batch)
	}
	err = column.Use(ctx, mp.run.Staging.Store(), run.File, func(p *column.Parquet) (err error) {
		batch, err = p.Read(run.Group, nil)
		return err
	})
	return batch, err
}

func (mp *mapper) stageOutput(ctx context.Context, read *parsed.Feed, run outputRows) error {
	batch, err := mp.readOutput(ctx, run)
	for from := 0; from < run.Rows && err == nil; from += column.BatchRows {
		chunk := read.Chunks[run.firstChunk+from/column.BatchRows]
		input := read.Inputs[chunk.Input]
		rows := &column.Batch{Rows: chunk.Rows}
		for i, name := range input.Header {
			values := batch.Text(name)
			if values == nil || rows.Rows < batch.Rows {
				values = &column.Text{}
				values.AppendRange(batch.Text(name), from, from+rows.Rows)
			}
			rows.AddText(input.Columns[i], values)
		}
		lines := make(column.Ints, rows.Rows)
		for row := range lines {
			lines[row] = run.firstLine + int64(from+row)
		}
		rows.AddInts(parsed.LineColumn, lines)
		err = mp.run.Staging.Put(ctx, chunk.Batch, rows)
	}
	return err
}
