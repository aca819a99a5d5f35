package dataquality

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/state"
	"github.com/tributary-mdm/tributary/shared/steward"
)

const (
	// kindPoint items hold the figures at one time each. They are counts, and name nobody.
	kindPoint = "quality"
	// The recentPoints newest are all kept. Before them there is one a day, up to mostPoints in all.
	recentPoints = 24
	mostPoints   = 400
)

// point is the figures at one time.
type point struct {
	Time time.Time `json:"time"`
	All  Report    `json:"all"`
	// Open leaves out everyone who is protected. It is nil if nobody is.
	Open *Report `json:"open,omitempty"`
}

func (p point) key() state.Key {
	return state.Key{Kind: kindPoint, ID: state.NumberID(p.Time.UnixMilli())}
}

// note adds figures to the history, unless they are those of its last point. It changes the reports.
func note(ctx context.Context, ports job.Ports, all, open Report) error {
	latest := point{Time: ports.Now().UTC(), All: all}
	if !reflect.DeepEqual(all, open) {
		latest.Open = &open
	}
	last, err := state.LoadAll[point](ctx, ports.State, state.Range{Kind: kindPoint, Descending: true, Limit: 1})
	if err != nil || len(all.Objects) == 0 || len(last) > 0 && last[0].All.Revision == all.Revision {
		return err
	}
	for _, report := range []Report{all, open} {
		report.eachCounts(func(c *Counts) {
			c.Fields = slices.DeleteFunc(c.Fields, func(f Field) bool { return f.Filled == 0 })
		})
	}
	change, err := state.Saving(latest.key(), latest, state.AnyVersion)
	if err == nil && len(change.Value) > state.MaxValueBytes {
		// A hub with very many systems and fields has a history of its master values alone.
		all.dropSources()
		open.dropSources()
		change.Value, err = json.Marshal(latest)
	}
	if err != nil {
		return err
	}
	if err := ports.State.Apply(ctx, change); err != nil {
		return err
	}
	return thin(ctx, ports.State)
}

func (r Report) eachCounts(visit func(*Counts)) {
	for _, object := range r.Objects {
		visit(&object.Counts)
		for _, counts := range object.Sources {
			visit(counts)
		}
	}
}

func (r Report) dropSources() {
	for _, object := range r.Objects {
		object.Sources = nil
	}
}

// thin deletes the points that are neither recent nor the last of their day, and the oldest.
func thin(ctx context.Context, store state.Store) error {
	type dated struct {
		Time time.Time `json:"time"`
	}
	points, err := state.LoadAll[dated](ctx, store, state.Range{Kind: kindPoint, Descending: true})
	kept := min(recentPoints, len(points))
	for i := kept; i < len(points); i++ {
		lastOfDay := points[i].Time.Format(time.DateOnly) != points[i-1].Time.Format(time.DateOnly)
		if lastOfDay && kept < mostPoints {
			kept++
			continue
		}
		key := point{Time: points[i].Time}.key()
		err = errors.Join(err, store.Apply(ctx, state.Change{Action: state.Delete, Key: key, Expect: state.AnyVersion}))
	}
	return err
}

// Subject is what figures are about.
type Subject struct {
	Object string
	// Source is a system, or blank for the master values.
	Source string
	// Field is blank for all the fields that any record has.
	Field string
}

// Reading is a subject's figures at one time.
type Reading struct {
	Time     time.Time `json:"time"`
	Revision int64     `json:"revision"`
	Records  int64     `json:"records"`
	Possible int64     `json:"possible" doc:"How many values there would be if every record had them all"`
	Filled   int64     `json:"filled"`
	Invalid  int64     `json:"invalid"`
	// The rest are of the whole object, or of the whole hub.
	Duplicates        Duplicates `json:"duplicates"`
	UnresolvedParents int64      `json:"unresolved_parents" doc:"Of every object"`
	Backlog           Backlog    `json:"backlog"`
}

// History returns a subject's figures at the times that the hub was measured, oldest first.
func History(ctx context.Context, desk steward.Desk, subject Subject) ([]Reading, error) {
	points, err := state.LoadAll[point](ctx, desk.State, state.Range{Kind: kindPoint})
	readings := []Reading{}
	for _, p := range points {
		report := p.All
		if p.Open != nil && !seesAll(desk) {
			report = *p.Open
		}
		readings = append(readings, report.reading(p.Time, subject))
	}
	return readings, err
}

func (r Report) reading(at time.Time, subject Subject) Reading {
	reading := Reading{Time: at, Revision: r.Revision, Backlog: r.Backlog}
	for _, object := range r.Objects {
		reading.UnresolvedParents += object.UnresolvedParents
	}
	object := r.Objects[subject.Object]
	if object == nil {
		return reading
	}
	reading.Duplicates = object.Duplicates
	counts := object.of(subject.Source)
	reading.Records = counts.Records
	// A source is measured against the same fields as the master values, which a point lists only if they are in use.
	fields := object.Fields
	if subject.Field != "" {
		fields = []Field{{Field: subject.Field}}
	}
	for _, field := range fields {
		own := counts.field(field.Field)
		reading.Possible += counts.Records
		reading.Filled += own.Filled
		reading.Invalid += own.Invalid
	}
	return reading
}
