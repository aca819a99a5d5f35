package query

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// taskTable has a row for each match of each open task.
const taskTable = "task"

var taskColumns = []sqlengine.Column{
	{Name: "task_id", Type: "bigint"}, {Name: "kind", Type: varchar},
	{Name: model.EntityVID, Type: varchar}, {Name: model.EntityType, Type: varchar},
	{Name: "match_vid__v", Type: varchar}, {Name: "match_position", Type: "integer"},
	{Name: "rule", Type: varchar}, {Name: "score", Type: "double"}, {Name: "job_id", Type: "bigint"},
	{Name: "steward", Type: varchar}, {Name: "claimed_until", Type: "timestamp"},
}

func (s *scope) writeTasks(ctx context.Context, out *reportFiles) error {
	queue, err := suspect.Shared(ctx, s.reader.Snapshot)
	if err != nil {
		return err
	}
	claims, err := suspect.Claims(ctx, s.reader.Ports.State)
	if err != nil {
		return err
	}
	tasks, err := s.visibleTasks(ctx, queue.Tasks())
	if err != nil {
		return err
	}
	w := out.writer()
	now := s.reader.Ports.Now()
	for _, task := range tasks {
		for position := range task.Matches {
			if err := w.row(ctx, taskRow(task, position, claims[task.ID], now)...); err != nil {
				return err
			}
		}
	}
	return w.flush(ctx)
}

func taskRow(task suspect.Task, position int, claim suspect.Claim, now time.Time) []string {
	m := task.Matches[position]
	kind := "match"
	if task.IsSplit() {
		kind = "split"
	}
	var score, until string
	if m.Scored {
		score = strconv.FormatFloat(m.Bits(), 'f', 1, 64)
	}
	steward := claim.HolderAt(now)
	if steward != "" && !claim.Until.IsZero() {
		until = claim.Until.UTC().Format(time.DateTime)
	}
	return []string{
		strconv.FormatInt(task.ID, 10), kind, record.VIDText(task.VID), strings.ToUpper(task.Object),
		record.VIDText(m.VID), strconv.Itoa(position + 1), m.Rule, score, record.VIDText(m.Job), steward, until,
	}
}

// visibleTasks leaves out, for a reader from whom anyone is concealed, each task that names a record
// outside the hub or a protected one. Even a masked record would be given away by the one that it is like.
func (s *scope) visibleTasks(ctx context.Context, tasks []suspect.Task) ([]suspect.Task, error) {
	privacy := s.reader.Privacy
	if privacy == record.ShowAll || len(tasks) == 0 {
		return tasks, nil
	}
	var named master.Selection
	for _, task := range tasks {
		named.VIDs = append(named.VIDs, task.VIDs()...)
	}
	slices.Sort(named.VIDs)
	named.VIDs = slices.Compact(named.VIDs)
	visible := map[int64]bool{}
	for _, object := range s.reader.Snapshot.Entities() {
		chunks, err := s.reader.Snapshot.ReadSelected(ctx, object.Name, named)
		if err != nil {
			return nil, err
		}
		for _, chunk := range chunks {
			t := chunk.Entity()
			for row, vid := range t.Owner {
				visible[vid] = visible[vid] || (s.shows(t, row) && !privacy.Masks(t.Protection(row)))
			}
		}
	}
	return slices.DeleteFunc(tasks, func(task suspect.Task) bool {
		return slices.ContainsFunc(task.VIDs(), func(vid int64) bool { return !visible[vid] })
	}), nil
}
