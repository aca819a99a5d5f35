package steward

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// TaskFilter selects and orders open tasks. Its zero value has them all, oldest first.
type TaskFilter struct {
	// Text keeps the tasks that name a record which a search for it finds.
	Text   string
	Object string
	Kind   TaskKind
	// Rule and Job keep the tasks with a match that they found.
	Rule string
	Job  int64
	// MinScore and MaxScore bound the score of a task's best match.
	MinScore, MaxScore ScoreBound
	// Steward keeps the tasks that one steward has. It may be Me or Nobody.
	Steward string
	Order   TaskOrder
}

// What a TaskFilter's Steward may be, besides a name.
const (
	Me     = "me"
	Nobody = "nobody"
)

// ScoreBound is a score in bits. Its zero value is no bound. It can be a command's flag.
type ScoreBound struct {
	bits  float64
	given bool
}

// Set reads a number, or a blank for no bound.
func (b *ScoreBound) Set(text string) error {
	if text == "" {
		*b = ScoreBound{}
		return nil
	}
	bits, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(bits) {
		return problem.Usagef("%.40q is not a score: give a number of bits, such as 2.5", text)
	}
	*b = ScoreBound{bits, true}
	return nil
}

func (b *ScoreBound) String() string {
	if !b.given {
		return ""
	}
	return strconv.FormatFloat(b.bits, 'f', -1, 64)
}

// Type names the value in a command's help.
func (*ScoreBound) Type() string { return "bits" }

// TaskOrder is an order of tasks.
type TaskOrder string

// The orders. In those by score, tasks with none come last.
const (
	OldestFirst  TaskOrder = "oldest"
	NewestFirst  TaskOrder = "newest"
	HighestFirst TaskOrder = "highest"
	LowestFirst  TaskOrder = "lowest"
)

// checked returns the filter with its object as the hub writes it.
func (f TaskFilter) checked(cfg *config.Config) (TaskFilter, error) {
	switch {
	case !slices.Contains([]TaskKind{"", KindMatch, KindSplit}, f.Kind):
		return f, problem.Usagef("a task's kind is %s or %s", KindMatch, KindSplit)
	case !slices.Contains([]TaskOrder{"", OldestFirst, NewestFirst, HighestFirst, LowestFirst}, f.Order):
		return f, problem.Usagef("the order is %s, %s, %s or %s", OldestFirst, NewestFirst, HighestFirst, LowestFirst)
	case f.Object == "":
		return f, nil
	}
	object, err := entityObject(cfg, f.Object)
	if err == nil {
		f.Object = object.Name
	}
	return f, err
}

// taskList is the tasks that pass a filter.
type taskList struct {
	TaskFilter
	snapshot *master.Snapshot
	queue    *suspect.Queue
	claims   map[int64]suspect.Claim
	now      time.Time
	// among yields the tasks that the filter's text leaves, in order of ID.
	among iter.Seq[suspect.Task]
}

func (d Desk) taskList(ctx context.Context, filter TaskFilter) (l *taskList, err error) {
	l = &taskList{now: d.Now()}
	if l.TaskFilter, err = filter.checked(d.Config); err != nil {
		return nil, err
	}
	if l.Steward == Me {
		l.Steward = d.Actor
	}
	if l.snapshot, l.queue, err = d.queue(ctx); err != nil {
		return nil, err
	}
	if l.claims, err = suspect.Claims(ctx, d.State); err != nil {
		return nil, err
	}
	l.among = l.queue.All
	if strings.TrimSpace(l.Text) == "" {
		return l, nil
	}
	vids, err := d.foundBy(ctx, l.snapshot, l.Text)
	l.among = slices.Values(l.queue.Naming(slices.Values(vids)))
	return l, err
}

// foundBy returns the records that a search finds, or the waiting row that it names.
func (d Desk) foundBy(ctx context.Context, s *master.Snapshot, text string) ([]int64, error) {
	query, err := Query{Text: text}.checked(d.Config)
	if err != nil {
		return nil, err
	}
	if waiting, _ := waitingRow(ctx, s, query.Text); waiting != nil {
		return []int64{waiting.VID}, nil
	}
	return search(ctx, View{s, record.ShowAll}, query, d.Config.Nicknames)
}

func (l *taskList) passes(task suspect.Task) bool {
	found := func(m suspect.Match) bool {
		return (l.Rule == "" || m.Rule == l.Rule) && (l.Job == 0 || m.Job == l.Job)
	}
	return (l.Object == "" || task.Object == l.Object) && (l.Kind == "" || kindOf(task) == l.Kind) &&
		slices.ContainsFunc(task.Matches, found) && l.passesScore(task.Matches[0]) && l.passesSteward(task.ID)
}

func (l *taskList) passesScore(best suspect.Match) bool {
	above := !l.MinScore.given || (best.Scored && best.Bits() >= l.MinScore.bits)
	below := !l.MaxScore.given || (best.Scored && best.Bits() <= l.MaxScore.bits)
	return above && below
}

func (l *taskList) passesSteward(id int64) bool {
	return l.Steward == "" || strings.EqualFold(l.Steward, cmp.Or(l.claims[id].HolderAt(l.now), Nobody))
}

// place is where a task comes in a list: by rank, and then by ID.
type place struct{ rank, id int64 }

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.rank, other.rank), cmp.Compare(p.id, other.id))
}

func (l *taskList) placeOf(task suspect.Task) place {
	best := task.Matches[0]
	switch {
	case l.Order == NewestFirst:
		return place{-task.ID, task.ID}
	case l.Order != HighestFirst && l.Order != LowestFirst:
		return place{0, task.ID}
	case !best.Scored:
		return place{math.MaxInt64, task.ID}
	case l.Order == HighestFirst:
		return place{-int64(best.Score), task.ID}
	}
	return place{int64(best.Score), task.ID}
}

// page returns some of the tasks in order, and how many there are in all.
func (l *taskList) page(page Page) (tasks []suspect.Task, total int) {
	var places []place
	for task := range l.among {
		if l.passes(task) {
			places = append(places, l.placeOf(task))
		}
	}
	slices.SortFunc(places, place.compare)
	for _, p := range pageOf(places, page) {
		task, _ := l.queue.Task(p.id)
		tasks = append(tasks, task)
	}
	return tasks, len(places)
}

// next returns the nearest task after a step that free accepts or, at the end of the list, the first. It may be 0.
func (l *taskList) next(step Step, free func(id int64) bool) int64 {
	precedes := func(a, b place) bool { return a != b && (a.compare(b) < 0) != step.Back }
	var from, first, following place
	if task, known := l.queue.OpenOrAnswered(step.From); known {
		from = l.placeOf(task)
	}
	for task := range l.among {
		p := l.placeOf(task)
		isFirst := first.id == 0 || precedes(p, first)
		follows := from.id != 0 && precedes(from, p) && (following.id == 0 || precedes(p, following))
		if (!isFirst && !follows) || !l.passes(task) || !free(task.ID) {
			continue
		}
		if isFirst {
			first = p
		}
		if follows {
			following = p
		}
	}
	return cmp.Or(following.id, first.id)
}

// TaskPage is a page of a list of tasks.
type TaskPage struct {
	Suspects []Suspect `json:"suspects"`
	// Total counts the tasks that pass the filter, and Open all of them.
	Total int `json:"total"`
	Open  int `json:"open"`
	// Objects, Rules and Jobs are those of all the open tasks, for choosing a filter.
	Objects []string `json:"objects"`
	Rules   []string `json:"rules"`
	Jobs    []int64  `json:"jobs"`
	// Stewards are those who have a task, or whom the configuration names.
	Stewards []string `json:"stewards"`
}

// Suspects returns a page of the open tasks, oldest first, and how many there are in all.
func (d Desk) Suspects(ctx context.Context, page Page) (suspects []Suspect, total int, err error) {
	found, err := d.FindSuspects(ctx, TaskFilter{}, page)
	return found.Suspects, found.Total, err
}

// FindSuspects returns a page of the open tasks that pass a filter.
func (d Desk) FindSuspects(ctx context.Context, filter TaskFilter, page Page) (TaskPage, error) {
	list, err := d.taskList(ctx, filter)
	if err != nil {
		return TaskPage{}, err
	}
	found := list.choices(d.Config)
	var tasks []suspect.Task
	tasks, found.Total = list.page(page)
	found.Suspects, err = describe(ctx, list.snapshot, tasks)
	for i, task := range found.Suspects {
		found.Suspects[i].Holding = d.holding(list.claims[task.ID])
	}
	return found, err
}

// choices returns a page with no tasks, and all that there is to filter by.
func (l *taskList) choices(cfg *config.Config) TaskPage {
	var page TaskPage
	objects, rules, jobs, stewards := map[string]bool{}, map[string]bool{}, map[int64]bool{}, map[string]bool{}
	for task := range l.queue.All {
		page.Open++
		objects[task.Object] = true
		for _, m := range task.Matches {
			rules[m.Rule] = true
			jobs[m.Job] = true
		}
	}
	for id, claim := range l.claims {
		if holder := claim.HolderAt(l.now); holder != "" && !l.queue.IsClosed(id) {
			stewards[strings.ToLower(holder)] = true
		}
	}
	if cfg.Access != nil {
		for _, email := range slices.Concat(cfg.Access.Roles.Steward.Emails, cfg.Access.Roles.Admin.Emails) {
			stewards[strings.ToLower(email)] = true
		}
	}
	page.Objects = sortedKeys(objects)
	page.Rules = sortedKeys(rules)
	page.Jobs = sortedKeys(jobs)
	page.Stewards = sortedKeys(stewards)
	return page
}

// sortedKeys is never nil, so that JSON has a list.
func sortedKeys[K cmp.Ordered, V any](set map[K]V) []K {
	return append([]K{}, slices.Sorted(maps.Keys(set))...)
}
