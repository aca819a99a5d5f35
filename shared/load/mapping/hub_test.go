package mapping_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/extract"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/load/reject"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const base = `
model:
  hcp:
    fields:
      since__c: {type: date}
      visits__c: {type: number}
      flag__c: {type: boolean}
      languages__c: {type: text, multi: true}
      middle_name__v: {active: false}
reference:
  Specialty: {codes: {CD: Cardiology, PD: Pediatrics, GP: {label: General, countries: [GB]}}}
systems:
  crm: {aliases: {Specialty: {CD: cardio}}}
sources:
  crm:
    system: crm
    mode: save
`

const (
	people = "files: {PEOPLE: {name: 'people*'}}\n"
	hcp    = "{object: hcp, from: PEOPLE, key: id}"
	owner  = "from: PEOPLE, owner: {object: hcp, key: id}"
)

// hub runs the extract and map stages, and then one that stands where the source stages do.
type hub struct {
	*hubtest.Hub
	t *testing.T
	// transform stands where the queries run, if set.
	transform func(context.Context, *job.Run) error
	later     []reject.Rejection

	mapped           *mapping.Mapped
	pieces, withheld []string
}

// newHub takes the lines of the source crm, and any sections after a blank line.
func newHub(t *testing.T, source string) *hub {
	t.Helper()
	source, others, _ := strings.Cut(source, "\n\n")
	h := &hub{Hub: hubtest.New(t, base+"    "+strings.ReplaceAll(source, "\n", "\n    ")+"\n"+others), t: t}
	h.Memory = 0
	h.Pipeline.Stages = map[config.Kind][]job.Stage{config.KindSource: {
		{Name: "extract", Run: extract.Run},
		{Name: "transform", Run: func(ctx context.Context, run *job.Run) (job.Next, error) {
			if h.transform == nil {
				return job.Continue(), nil
			}
			return job.Continue(), h.transform(ctx, run)
		}},
		{Name: "map", Run: mapping.Map, Divides: true},
		{Name: "commit", Run: func(ctx context.Context, run *job.Run) (job.Next, error) {
			return job.Continue(), h.commit(ctx, run)
		}},
	}}
	return h
}

func (h *hub) commit(ctx context.Context, run *job.Run) (err error) {
	if h.mapped, err = mapping.Load(ctx, run); err != nil {
		return err
	}
	h.pieces, h.withheld = h.render(ctx, run, h.mapped.Pieces), h.render(ctx, run, h.mapped.Withheld)
	if err := reject.Write(ctx, run, &h.mapped.Feed, h.later); err != nil {
		return err
	}
	if err := mapping.CheckCounts(ctx, run); err != nil {
		return err
	}
	changes, err := extract.Consume(ctx, run)
	if err != nil {
		return err
	}
	return run.State.Apply(ctx, append(changes, run.Guard())...)
}

// render gives a line for each row: its object, then its values in name order.
// A fallback has ?= for =, and a sparse value ~=.
func (h *hub) render(ctx context.Context, run *job.Run, pieces []mapping.Piece) (lines []string) {
	for _, piece := range pieces {
		batch, err := run.Staging.Get(ctx, piece.Batch)
		if err != nil {
			return []string{err.Error()}
		}
		for row := range batch.Rows {
			line := h.mapped.Entries[piece.Entry].Object
			for _, name := range slices.Sorted(slices.Values(batch.Names())) {
				sign := "="
				if slices.Contains(piece.Fallbacks, name) {
					sign = "?="
				} else if slices.Contains(piece.Sparse, name) {
					sign = "~="
				}
				if name != mapping.RowColumn && name != mapping.EmptyColumn {
					short, _, _ := strings.Cut(name, "__")
					line += " " + short + sign + strings.ReplaceAll(batch.Text(name).At(row), model.ValueSeparator, "+")
				}
			}
			if batch.Ints(mapping.EmptyColumn).At(row) != 0 {
				line = fmt.Sprintf("no %s for %s", h.mapped.Entries[piece.Entry].Object,
					batch.Text(mapping.OwnerColumn).At(row))
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func (h *hub) load(content string, want job.Status) *job.Job {
	h.t.Helper()
	h.Put("inbound/crm/people.csv", content)
	return h.RunWith("crm", job.Options{}, want)
}

// rejected gives the line and column of each rejected row.
func (h *hub) rejected(j *job.Job) (rows []string) {
	h.t.Helper()
	for _, key := range j.Files {
		for _, row := range h.Rows(h.Read(key)) {
			rows = append(rows, row["line"]+" "+row["column"])
		}
	}
	return rows
}
