package background

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

const (
	// keepFor lets someone come back from a meeting and download what they were shown.
	keepFor = 4 * time.Hour
	// maxKept bounds the storage that one person's results take, and how many runs they have at once.
	maxKept = 20
)

// kept is a run in the data store.
type kept struct {
	Ticket
	asked time.Time
	ended bool
}

// makeRoom deletes everyone's old results, and the asker's oldest if they have too many.
func makeRoom(ctx context.Context, ports job.Ports, asker string) error {
	all, err := listKept(ctx, ports.Data)
	if err != nil {
		return err
	}
	var own []kept
	for _, run := range all {
		switch age := ports.Now().Sub(run.asked); {
		case age > keepFor, age > lostAfter && !run.ended:
			err = errors.Join(err, discard(ctx, ports.Data, run.Ticket))
		case run.Asker == asker:
			own = append(own, run)
		}
	}
	if err != nil || len(own) < maxKept {
		return err
	}
	oldest := slices.IndexFunc(own, func(run kept) bool { return run.ended })
	if oldest < 0 {
		return problem.Mark(problem.Transient, fmt.Errorf("you have %d runs under way: stop one, or wait", len(own)))
	}
	return discard(ctx, ports.Data, own[oldest].Ticket)
}

// listKept returns the runs, oldest first.
func listKept(ctx context.Context, data files.Store) ([]kept, error) {
	listed, err := data.List(ctx, areasRoot)
	if err != nil {
		return nil, err
	}
	ended := map[int64]bool{}
	var all []kept
	for _, file := range listed {
		number, name, _ := strings.Cut(strings.TrimPrefix(file.Key, areasRoot), "/")
		// No ID is 0.
		id, _ := strconv.ParseInt(number, 10, 64)
		// Keys are in order, so an outcome comes before its question.
		ended[id] = ended[id] || name == outcomeName
		if asker, isQuestion := strings.CutPrefix(name, questionPrefix); isQuestion {
			all = append(all, kept{Ticket{ID: id, Asker: asker}, file.Modified, ended[id]})
		}
	}
	slices.SortFunc(all, func(a, b kept) int { return a.asked.Compare(b.asked) })
	return all, nil
}
