package query

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/background"
	"github.com/tributary-mdm/tributary/shared/lang/dialect"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// RunKind is that of a query in the background. Its worker is Answering(Work).
const RunKind background.Kind = "query"

// Question is a query that waits to be run in the background.
type Question struct {
	SQL    string `json:"sql"`
	Viewer Viewer `json:"viewer"`
}

// Stored is where a background query has left its rows.
type Stored struct {
	Columns  []sqlengine.Column `json:"columns"`
	Contents table.Contents     `json:"contents"`
}

// Background runs one person's queries, which may outlast the requests that start them.
// Nobody else can see them, nor can that person once what they may read has changed.
type Background struct {
	Ports  job.Ports
	Config *config.Config
	Asker  string
	Viewer Viewer
	Launch background.Launcher
}

// Progress describes a background query.
type Progress struct {
	SQL string
	// Took is how long it ran, or has been running.
	Took time.Duration
	// Answer is nil while it is running.
	Answer *Answer
}

func (b Background) runs() background.Runs[Question, Stored] {
	asker := fmt.Sprintf("%q %v", b.Asker, b.Viewer)
	return background.Runs[Question, Stored]{Ports: b.Ports, Kind: RunKind, Asker: asker, Launch: b.Launch}
}

// Start starts a query and returns its ID. A mistake in its syntax is a usage error.
func (b Background) Start(ctx context.Context, sql string) (int64, error) {
	if _, err := dialect.Parse(sql); err != nil {
		return 0, problem.Mark(problem.Usage, err)
	}
	return b.runs().Start(ctx, Question{sql, b.Viewer})
}

// Wait returns a query's progress once it has ended or patience has run out. If it failed, that is the error.
func (b Background) Wait(ctx context.Context, id int64, patience time.Duration) (Progress, error) {
	run, err := b.runs().Wait(ctx, id, patience)
	progress := Progress{SQL: run.Question.SQL, Took: run.Took}
	if err != nil || run.Answer == nil {
		return progress, err
	}
	rows := &run.Answer.Contents
	if err := b.checkStillSafe(ctx, rows); err != nil {
		return progress, err
	}
	progress.Answer = &Answer{run.Answer.Columns, rows.Rows, b.Ports.Data, rows.Files, rows.Concealed}
	return progress, nil
}

// checkStillSafe keeps a result from a masked viewer if it may show someone who has opted out since.
func (b Background) checkStillSafe(ctx context.Context, result *table.Contents) error {
	if b.Viewer.Privacy == record.ShowAll {
		return nil
	}
	reader, err := b.Viewer.reader(ctx, b.Ports, b.Config)
	if err != nil {
		return err
	}
	safe, err := reader.IsSafe(ctx, result)
	if err == nil && !safe {
		err = background.ErrGone
	}
	return err
}

// Discard stops a query if it is running, and deletes its result. Discarding one that is gone does nothing.
func (b Background) Discard(ctx context.Context, id int64) error { return b.runs().Discard(ctx, id) }

// Work runs a background query to its end.
func Work(ctx context.Context, run background.Run, asked Question) (Stored, error) {
	session, err := begin(ctx, run.Ports, run.Config, asked.Viewer, run.ID)
	if err != nil {
		return Stored{}, err
	}
	session.inBackground = true
	found, err := session.Ask(ctx, asked.SQL)
	if err != nil {
		return Stored{}, failureOf(errors.Join(err, session.stop(ctx)))
	}
	return Stored{found.Columns, table.Contents{Files: found.keys, Rows: found.Rows, Concealed: found.concealed}}, nil
}

func failureOf(err error) *background.RunError {
	if errors.Is(err, table.ErrExposed) {
		const exposed = "a table in this query may show people who have opted out, so a reader cannot use it"
		return &background.RunError{Message: exposed, Forbidden: true}
	}
	return &background.RunError{
		Message:   err.Error(),
		Mistake:   problem.ClassOf(err) == problem.Usage || errors.Is(err, sqlengine.ErrMistake),
		Forbidden: errors.Is(err, ErrForbidden),
	}
}
