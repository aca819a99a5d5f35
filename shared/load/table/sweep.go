package table

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

// OutputRoot holds the results that jobs keep as csv outputs. Tables may share them.
const OutputRoot = Root + "outputs/"

const (
	retiredKind = "retired_table"
	day         = 24 * time.Hour
	// grace is how long a file outlives its last use.
	grace = 2 * day
)

// sweptKey holds the time before which files that no table has may be gone.
var sweptKey = state.Key{Kind: "hub", ID: "tables-swept"}

// unswept returns the check that no sweep has deleted files written since a time.
func unswept(ctx context.Context, store state.Store, since time.Time) (state.Change, error) {
	before, version, err := state.Load[time.Time](ctx, store, sweptKey)
	if errors.Is(err, state.ErrNotFound) {
		err = nil
	} else if err == nil && since.Before(before) {
		err = errors.New("the table was not saved, because its files were swept away while this was held up; " +
			"run it again")
	}
	return state.Change{Action: state.Check, Key: sweptKey, Expect: version}, err
}

// retired is the files of a table that was replaced or dropped.
type retired struct {
	ID    string    `json:"id"`
	Files []string  `json:"files"`
	At    time.Time `json:"at"`
}

// AllFiles returns the files of AllContents.
func (t *Table) AllFiles() []string {
	var keys []string
	for _, contents := range t.AllContents() {
		keys = append(keys, contents.Files...)
	}
	return keys
}

func (t *Table) retire(now time.Time) ([]state.Change, error) {
	if len(t.AllFiles()) == 0 {
		return nil, nil
	}
	id := t.Name + "/" + t.Token
	change, err := state.Saving(state.Key{Kind: retiredKind, ID: id}, retired{id, t.AllFiles(), now}, state.AnyVersion)
	return []state.Change{change}, err
}

// Unused returns the files that no table has: former contents, and csv outputs.
// They include those of queries that are running.
func Unused(ctx context.Context, ports job.Ports) ([]files.Info, error) {
	stored, listErr := ports.Data.List(ctx, Root)
	tables, tablesErr := List(ctx, ports.State)
	if err := errors.Join(listErr, tablesErr); err != nil {
		return nil, err
	}
	used := map[string]bool{}
	for _, t := range tables {
		for _, key := range t.AllFiles() {
			used[key] = true
		}
	}
	return slices.DeleteFunc(stored, func(f files.Info) bool { return used[f.Key] }), nil
}

// Sweep deletes the files that no table has used for two days, and csv outputs
// older than the hub's retention.
func Sweep(ctx context.Context, ports job.Ports, cfg *config.Config) error {
	idle, err := job.BusySince(ctx, ports.State, ports.Now())
	if err != nil {
		return err
	}
	idle = idle.Add(-grace)
	_, err = state.Update(ctx, ports.State, sweptKey, func(before *time.Time) error {
		*before = idle
		return nil
	})
	if err != nil {
		return err
	}
	// In this order, a table that is replaced meanwhile is seen as retired.
	stored, unusedErr := Unused(ctx, ports)
	former, formerErr := state.LoadAll[retired](ctx, ports.State, state.Range{Kind: retiredKind})
	if err := errors.Join(unusedErr, formerErr); err != nil {
		return err
	}
	now := ports.Now()
	needed := map[string]bool{}
	for _, r := range former {
		if r.At.After(idle) {
			for _, key := range r.Files {
				needed[key] = true
			}
			continue
		}
		key := state.Key{Kind: retiredKind, ID: r.ID}
		forget := state.Change{Action: state.Delete, Key: key, Expect: state.AnyVersion}
		err = errors.Join(err, ports.State.Apply(ctx, forget))
	}
	for _, file := range stored {
		age := now.Sub(file.Modified)
		retained := strings.HasPrefix(file.Key, OutputRoot) && int(age/day) < cfg.Retention.Days
		if !needed[file.Key] && !retained && file.Modified.Before(idle) {
			err = errors.Join(err, ports.Data.Delete(ctx, file.Key))
		}
	}
	return err
}
