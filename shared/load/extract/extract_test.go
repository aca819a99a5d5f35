package extract_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/extract"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// hub runs the extract stage in the shortest turns, and then notes what it read.
type hub struct {
	*hubtest.Hub
	calls int
	// afterCall, if set, follows each call of the stage.
	afterCall func()
	inputs    []string
	ids       []string
}

func newHub(t *testing.T, feed string) *hub {
	t.Helper()
	h := &hub{Hub: hubtest.New(t, `
systems: {crm: {}}
sources:
  crm: {system: crm, feed: `+feed+`, files: {PEOPLE: {name: "people*"}}, map: [{object: hcp, from: PEOPLE, key: id}]}
`)}
	h.Memory = 0
	h.Turn = time.Nanosecond
	h.Pipeline.Stages = map[config.Kind][]job.Stage{
		config.KindSource: {{Name: "extract", Run: h.extract}, {Name: "note", Run: h.note}},
	}
	return h
}

func (h *hub) extract(ctx context.Context, run *job.Run) (job.Next, error) {
	h.calls++
	if h.afterCall != nil {
		defer h.afterCall()
	}
	return extract.Run(ctx, run)
}

func (h *hub) note(ctx context.Context, run *job.Run) (job.Next, error) {
	read, err := parsed.Load(ctx, run)
	if err != nil {
		return job.Continue(), err
	}
	for _, input := range read.Inputs {
		h.inputs = append(h.inputs, input.Name)
	}
	for _, chunk := range read.Chunks {
		rows, err := run.Staging.Get(ctx, chunk.Batch)
		if err != nil {
			return job.Continue(), err
		}
		for row := range rows.Rows {
			h.ids = append(h.ids, rows.Text("id").At(row))
		}
	}
	return job.Continue(), nil
}

func numbered(from, to int) (ids []string) {
	for id := from; id < to; id++ {
		ids = append(ids, fmt.Sprint(id))
	}
	return ids
}

func fileOf(ids []string) string { return "id\n" + strings.Join(ids, "\n") }

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return packed.String()
}

func sameIDs(t *testing.T, got, want []string) {
	t.Helper()
	if fileOf(got) != fileOf(want) {
		t.Errorf("the %d rows that were read are not the %d that were sent", len(got), len(want))
	}
}

const threeChunks = 2*column.BatchRows + 1

func TestUploadsThatOutlastATurnAreReadOnce(t *testing.T) {
	h := newHub(t, "changes")
	ids := numbered(0, 2*threeChunks)
	h.Put("inbound/crm/people_1.csv", fileOf(ids[:threeChunks]))
	h.Put("inbound/crm/people_2.csv.gz", gzipped(fileOf(ids[threeChunks:])))
	j := h.Run("crm")
	hubtest.Lists(t, h.inputs, "people_1.csv", "people_2.csv.gz")
	hubtest.Equal(t, j.Rows.Read, int64(len(ids)))
	hubtest.Equal(t, h.calls, 6)
	sameIDs(t, h.ids, ids)
}

func TestAnUploadThatIsReplacedBetweenTurnsIsReadFromItsStart(t *testing.T) {
	h := newHub(t, "changes")
	h.Put("inbound/crm/people.csv", fileOf(numbered(0, threeChunks)))
	replacement := numbered(7, 7+threeChunks)
	h.afterCall = func() {
		if h.calls == 1 {
			h.Put("inbound/crm/people.csv", fileOf(replacement))
		}
	}
	h.Run("crm")
	hubtest.Lists(t, h.inputs, "people.csv")
	sameIDs(t, h.ids, replacement)
}

func TestLargeFullFeedsAreComparedByASampleOfTheirKeys(t *testing.T) {
	const rows = 140_000
	h := newHub(t, "full")
	h.Put("inbound/crm/people_1.csv", fileOf(numbered(0, rows)))
	h.Put("inbound/crm/people_2.csv", fileOf(numbered(rows*55/100, 2*rows)))
	hubtest.Contains(t, h.RunWith("crm", job.Options{}, job.Failed).Error, "pass over people_1.csv", "of a sample of")

	newer := numbered(rows*45/100, 2*rows)
	h.Put("inbound/crm/people_2.csv", fileOf(newer))
	h.Run("crm")
	sameIDs(t, h.ids, newer)
}
