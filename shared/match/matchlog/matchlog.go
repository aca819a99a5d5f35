// Package matchlog writes the files that explain a job's matching: the match
// analysis and data group analysis of each entity, and the zipped analyses of
// children. They show every source's values, so they go where only admins read.
package matchlog

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/pack"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// What the files' names contain.
const (
	MatchMark      = "-MATCH+DATA-GROUP-ANALYSIS-"
	DataGroupsMark = "-DATA-GROUP-ANALYSIS-"
	ChildrenMark   = "-CHILD-MATCH-ANALYSIS-"
	ChildMark      = "-MATCH-ANALYSIS-"
)

var forPeople = pack.Format{Spreadsheet: true}

// Log is one object's matching in one job. Its lines are staged a batch or a part at a time, and then published.
type Log struct {
	Run        *job.Run
	Logs       config.Logs
	Properties config.Properties
	Linker     *linkage.Linker
	// Snapshot has the records as they were when they were matched.
	Snapshot *master.Snapshot
	// Feed is nil in a deduplication job.
	Feed *Feed
}

// Feed is a load's records. They are numbered from zero: each part's new ones, which are the matcher's incoming rows,
// and then each part's that matched by key.
type Feed struct {
	System string
	// New and Known count them by part.
	New, Known []int
	// Read returns the records with some sorted numbers, in order, with some fields.
	Read func(numbers []int32, fields []match.Field) ([]Records, error)
}

// Records are some of a feed's.
type Records struct {
	Numbers []int32
	Keys    []record.Key
	Rows    match.Rows
}

// Acted is how what a load does differs from what the matcher advised.
type Acted struct {
	// Merges has the stored records that the load merges.
	Merges record.Merges
	// Unmerged has, by the outcome's row, the stored keys that the load takes out of their records.
	Unmerged map[int32]record.Key
	// Refused has the new rows that a steward's decision keeps from their ACT match.
	Refused map[int32]bool
}

// analysis is some of a log's lines in the making.
type analysis struct {
	Log
	Acted
	// Outcome is nil for the records that the matcher did not see.
	Outcome *linkage.Outcome
}

// ListsMatches reports whether there are lines to stage.
func (l Log) ListsMatches() bool { return slices.Contains(l.Logs.Match, l.Linker.Object.Name) }

// Publish writes the logs that the subscription asks for, and puts the data groups' costs in the job.
// matched is nil if every record matched by key, or nothing could match.
func (l Log) Publish(ctx context.Context, matched *linkage.Matched) error {
	object := l.Linker.Object
	var groups []match.DataGroup
	if matched != nil {
		groups = matched.DataGroups
		if err := l.Run.Update(ctx, func(j *job.Job) { summarise(j, object.Name, groups) }); err != nil {
			return err
		}
	}
	prefix := l.Run.Job.Subscription + object.Type()
	if slices.Contains(l.Logs.DataGroups, object.Name) {
		err := publish(ctx, l.Run, prefix+DataGroupsMark+dated(l.Run.Job)+".csv", func(w io.Writer) error {
			return writeDataGroups(w, groups)
		})
		if err != nil {
			return err
		}
	}
	if !l.ListsMatches() {
		return nil
	}
	return publish(ctx, l.Run, prefix+MatchMark+dated(l.Run.Job)+".csv", func(w io.Writer) error {
		return l.writeStaged(ctx, w, matched)
	})
}

func dated(j *job.Job) string {
	return fmt.Sprintf("%s-job-%d", j.Started.UTC().Format("2006-01-02"), j.ID)
}

func publish(ctx context.Context, run *job.Run, name string, fill func(io.Writer) error) error {
	key := config.LogsFolder + "/" + name
	if err := files.Write(ctx, run.Exchange, key, fill); err != nil {
		return err
	}
	return run.Update(ctx, func(j *job.Job) { j.AddFiles(key) })
}

var tildes = strings.NewReplacer("\r\n", "~", "\n", "~", "\r", "~", model.ValueSeparator, "~")

// oneLine puts a tilde between a field's values, and for each line break.
func oneLine(value string) string {
	for i := range len(value) {
		if value[i] < ' ' {
			return tildes.Replace(value)
		}
	}
	return value
}
