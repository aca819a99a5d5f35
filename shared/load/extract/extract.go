// Package extract is a source job's first stage, which parses its waiting uploads into staged chunks.
package extract

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
	"github.com/tributary-mdm/tributary/shared/load/reject"
	"github.com/tributary-mdm/tributary/shared/load/upload"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

// Run is the stage.
func Run(ctx context.Context, run *job.Run) (job.Next, error) {
	folder, err := upload.List(ctx, run.Ports, run.Config, run.Source())
	if err != nil {
		return job.Continue(), err
	}
	chosen, err := folder.Choose(run.Job)
	if err != nil {
		return job.Continue(), err
	}
	if len(chosen.PassedOver) > 0 {
		if err := run.Update(ctx, func(j *job.Job) { j.PassedOver = chosen.PassedOver }); err != nil {
			return job.Continue(), err
		}
	}
	if chosen.Skip != "" {
		return job.Skip(chosen.Skip), nil
	}
	read, finished, err := readUploads(ctx, run, run.Exchange, chosen)
	if err != nil || !finished {
		return job.Resume(), err
	}
	// Queries save their tables, so a feed with too many bad rows must stop before them.
	// Without any, the map stage stops it, once it has seen the rows' opt-outs.
	tooMany, err := reject.Count(ctx, run, read, nil)
	if err == nil && tooMany && (len(run.Source().Queries) > 0 || len(run.Source().Map) == 0) {
		err = reject.Write(ctx, run, read, nil)
	}
	return job.Continue(), err
}

// Consume returns the changes that mark the job's uploads as consumed, for the transaction that commits it.
func Consume(ctx context.Context, run *job.Run) ([]state.Change, error) {
	read, err := parsed.Load(ctx, run)
	if err != nil {
		return nil, err
	}
	return upload.Consume(ctx, run, read.Receipts)
}

// extraction reads a job's uploads, several at a time.
type extraction struct {
	run *job.Run
	// from holds the uploads.
	from files.Store
	// options is by alias.
	options    map[string]feed.Options
	totalBytes int64
	readBytes  atomic.Int64
	// worked is set once this turn has read something.
	worked atomic.Bool
}

// progress is what the stage has done in its turns so far.
type progress struct {
	Rows      readings[parsed.Feed]
	Keys      readings[keySet]
	ReadBytes int64
}

// readUploads takes one turn at reading the chosen uploads. Once it has finished, they are the job's feed.
func readUploads(
	ctx context.Context, run *job.Run, from files.Store, chosen upload.Choice,
) (read *parsed.Feed, finished bool, err error) {
	e := &extraction{run: run, from: from, options: map[string]feed.Options{}}
	for _, u := range chosen.Read {
		e.totalBytes += u.Size
		if _, known := e.options[u.Alias]; known {
			continue
		}
		if e.options[u.Alias], err = optionsFor(run.Config, run.Source(), u.File); err != nil {
			return nil, false, err
		}
	}
	return parsed.InTurns(ctx, run, func(done *progress) (*parsed.Feed, bool, error) {
		return e.advance(ctx, chosen, done)
	})
}

func (e *extraction) advance(
	ctx context.Context, chosen upload.Choice, done *progress,
) (whole *parsed.Feed, finished bool, err error) {
	parts := make([]*reading[parsed.Feed], len(chosen.Read))
	for i, u := range chosen.Read {
		parts[i] = done.Rows.of(u)
	}
	e.readBytes.Store(done.ReadBytes)
	// Another attempt may have found other uploads, so the two must not share chunks.
	prefix := job.Unique("extract/upload")
	// Each upload is read under the job's own context, so that a broken one does
	// not cut short those before it, and the job always names the first.
	faults := make([]error, len(parts))
	err = parallel.Each(ctx, len(parts), func(_ context.Context, i int) error {
		faults[i] = e.readRows(ctx, chosen.Read[i], fmt.Sprintf("%s-%d", prefix, i), parts[i])
		return faults[i]
	})
	done.ReadBytes = e.readBytes.Load()
	if err != nil || slices.ContainsFunc(parts, func(part *reading[parsed.Feed]) bool { return !part.Finished }) {
		return nil, false, cmp.Or(append(faults, err)...)
	}
	if finished, err = e.checkSuperseded(ctx, chosen.Superseded, &done.Keys); err != nil || !finished {
		return nil, false, err
	}
	whole = &parsed.Feed{Options: e.options, Receipts: chosen.Receipts()}
	for i, part := range parts {
		whole.Append(&part.Gathered)
		whole.Receipts = append(whole.Receipts, upload.Receipt{Info: part.Info, Alias: chosen.Read[i].Alias})
	}
	return whole, true, nil
}

func (e *extraction) readRows(ctx context.Context, u upload.Upload, prefix string, into *reading[parsed.Feed]) error {
	part := &into.Gathered
	return into.advance(ctx, e, u, func(r *feed.Reader) error {
		input := parsed.Input{
			Name: r.Name, Alias: u.Alias, Upload: &into.Info, Header: r.Header, Columns: r.Columns,
			Mapped: u.File.Mapped, Queried: u.File.Queried(),
		}
		if input.Queried {
			input.SQLColumns = feed.SQLNames(r.Header)
		}
		if !r.Resumed {
			part.Inputs = append(part.Inputs, input)
		}
		return r.Chunks(func(rows feed.Chunk) error {
			prepareForSQL(rows.Good, input)
			return part.AddChunk(ctx, e.run.Staging, fmt.Sprintf("%s-%d", prefix, len(part.Chunks)), rows)
		})
	})
}

// prepareForSQL trims an input's rows, since a stray space must not break a join, and gives
// its columns their names in SQL. They keep their own as well if the map reads them too.
func prepareForSQL(rows *column.Batch, input parsed.Input) {
	for i, name := range input.SQLColumns {
		c := &rows.Columns[i]
		c.Text = feed.TrimColumn(c.Text)
		if name != c.Name && input.Mapped {
			rows.AddText(name, c.Text)
		} else {
			c.Name = name
		}
	}
}
