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

// Analysis is one object's matching in one job.
type Analysis struct {
	Run        *job.Run
	Logs       config.Logs
	Properties config.Properties
	Linker     *linkage.Linker
	// Snapshot has the records as they were when they were matched.
	Snapshot *master.Snapshot
	// Outcome is nil if every record matched by key, or nothing could match.
	Outcome *linkage.Outcome
	// Feed is nil in a deduplication job.
	Feed *Feed
}

// Feed is a load's records. The first New are the outcome's incoming rows, and
// the rest matched by key. Its functions may be called concurrently.
type Feed struct {
	System       string
	Records, New int
	Key          func(row int32) record.Key
	// Hit returns the VID that a record's key matched.
	Hit func(row int32) int64
	// Merges has the stored records that the load merges.
	Merges record.Merges
	// Unmerged has, by the outcome's row, the stored keys that the load takes out of their records.
	Unmerged map[int32]record.Key
	// Refused has the new rows that a steward's decision keeps from their ACT match.
	Refused map[int32]bool
	// Read fetches the fields of some records: about PerPass at a time, to bound memory.
	Read    func(records []int32, fields []match.Field) (Values, error)
	PerPass int
}

// Values returns some of the records that were read, in the order asked for. Calls may overlap.
type Values func(records []int32) match.Rows

// Write writes the logs that the subscription asks for, and puts the data groups' costs in the job.
func (a Analysis) Write(ctx context.Context) error {
	object := a.Linker.Object
	var groups []match.DataGroup
	if a.Outcome != nil {
		groups = a.Outcome.DataGroups()
		if err := a.Run.Update(ctx, func(j *job.Job) { summarise(j, object.Name, groups) }); err != nil {
			return err
		}
	}
	prefix := a.Run.Job.Subscription + object.Type()
	if slices.Contains(a.Logs.DataGroups, object.Name) {
		err := publish(ctx, a.Run, prefix+DataGroupsMark+dated(a.Run.Job)+".csv", func(w io.Writer) error {
			return writeDataGroups(w, groups)
		})
		if err != nil {
			return err
		}
	}
	if !slices.Contains(a.Logs.Match, object.Name) {
		return nil
	}
	return publish(ctx, a.Run, prefix+MatchMark+dated(a.Run.Job)+".csv", func(w io.Writer) error {
		return a.writeMatches(ctx, w, groups)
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
