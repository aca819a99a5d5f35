package linkage

import (
	"context"
	"io"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/numbers"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Batch is the Outcome for some of a job's rows. Rows that have to do with one another are in the same one.
type Batch struct {
	*Outcome
	// Index counts from zero, and Rows is Matched's.
	Index, Rows int
}

// Matched describes a job's matching as a whole.
type Matched struct {
	Batches int
	// Rows is more than the number of any row.
	Rows       int
	DataGroups []match.DataGroup
}

// matching is one object's way through the steps of a stage.
type matching struct {
	*scope
	run   *job.Run
	steps *job.Steps
	use   func(Batch) error
	layout
}

// layout says what a job matches, and how that is divided.
type layout struct {
	training
	// Parts is 1 if one process has the memory for all the rows.
	Parts int
	// Stored divides the hub's ranges, and Rows is more than the number of any row in them.
	Stored []storedPart
	Rows   int
}

// storedPart is some neighbouring ranges, whose rows are numbered from First on.
type storedPart struct{ From, To, First int }

// chosenVIDs says which of a storedPart's records are compared.
type chosenVIDs struct {
	All           bool
	VIDs, Changed []int64
}

// Match takes a request through the matcher, as steps of a stage, and passes each batch of the result to use.
// A small load is compared only with the stored records that share a block with it. A large one is compared with whole
// countries, and trains the model again, which the draft then keeps.
func (l *Linker) Match(
	ctx context.Context, run *job.Run, steps *job.Steps, draft *master.Draft, request Request, use func(Batch) error,
) (Matched, error) {
	s, err := l.newScope(ctx, draft, &request)
	if err != nil {
		return Matched{}, err
	}
	m := &matching{scope: s, run: run, steps: steps, use: use}
	surveys := exchange(m, "surveys", staging.Gob[survey](nil))
	err = steps.Each(ctx, s.surveyParts(), func(part int) error {
		found, err := s.survey(ctx, part)
		if err != nil {
			return err
		}
		return surveys.Send(ctx, steps, part, 0, found)
	})
	if err != nil {
		return Matched{}, err
	}
	m.layout, err = job.Edit(ctx, steps, draft, func() (layout, error) { return m.layOut(ctx, surveys) })
	if err == nil {
		err = steps.Discard(ctx, surveys.Name)
	}
	switch {
	case err != nil:
		return Matched{}, err
	case m.Parts == 1:
		return m.matchWhole(ctx)
	default:
		return m.matchInParts(ctx)
	}
}

func (m *matching) layOut(ctx context.Context, surveys job.Exchange[survey]) (layout, error) {
	var all survey
	err := surveys.Receive(ctx, m.steps, m.surveyParts(), 0, func(found survey) error {
		all.add(found)
		return nil
	})
	if err != nil {
		return layout{}, err
	}
	vids, training, err := m.decide(ctx, all)
	if err != nil {
		return layout{}, err
	}
	m.noteUnlearned()
	ranges := m.draft.Ranges[m.Object.Name]
	plan := layout{training: training, Rows: m.request.incoming() + m.request.changed().Rows}
	plan.Parts = m.run.PartsFor(plan.Rows + storedChoice{ranges: ranges, vids: vids}.rows(m.Object.Name))
	rows := 0
	for i, r := range ranges {
		if i == 0 || rows >= job.PartRows && plan.Parts > 1 {
			plan.Stored = append(plan.Stored, storedPart{From: i, First: plan.Rows})
			rows = 0
		}
		plan.Stored[len(plan.Stored)-1].To = i + 1
		plan.Rows += rowsIn(r, m.Object.Name)
		rows += storedChoice{ranges: ranges[i : i+1], vids: vids}.rows(m.Object.Name)
	}
	slices.Sort(all.Changed)
	return plan, m.chosen().SendEach(ctx, m.steps, 0, len(plan.Stored), func(to int) chosenVIDs {
		own := ranges[plan.Stored[to].From:plan.Stored[to].To]
		return chosenVIDs{All: vids == nil, VIDs: within(vids, own), Changed: within(all.Changed, own)}
	})
}

func (m *matching) chosen() job.Exchange[chosenVIDs] {
	return exchange(m, "chosen", staging.Gob[chosenVIDs](nil))
}

func (m *matching) options() match.Options {
	return match.Options{
		Mode: m.request.Mode, Rematch: m.request.Rematch, Apart: m.request.Apart, Model: m.learned,
		Train: m.Train, Only: m.Only, Entities: m.Entities,
	}
}

// The rows of a job come from sources, which are in the order of their rows' numbers: each part's incoming rows, each
// part's changed records, and the stored parts.

func (m *matching) sources() int {
	return len(m.request.Incoming) + len(m.request.Changed) + len(m.Stored)
}

// firstRow returns the number of a source's first row.
func (m *matching) firstRow(source int) int {
	sizes := slices.Clone(m.request.Incoming)
	for _, size := range m.request.Changed {
		sizes = append(sizes, size.Rows)
	}
	if source >= len(sizes) {
		return m.Stored[source-len(sizes)].First
	}
	first := 0
	for _, size := range sizes[:source] {
		first += size
	}
	return first
}

// addSource adds a source's rows to the input.
func (m *matching) addSource(ctx context.Context, input *match.Input, origins *Origins, source int) error {
	if source < len(m.request.Incoming) {
		if m.request.Incoming[source] == 0 {
			return nil
		}
		input.Expect(m.request.Incoming[source])
		origins.Incoming += m.request.Incoming[source]
		return m.request.Rows(source, func(rows match.Rows) error { return input.Add(ctx, rows) })
	}
	source -= len(m.request.Incoming)
	if source < len(m.request.Changed) {
		changed, err := m.request.ChangedRows(source)
		if err != nil {
			return err
		}
		return origins.add(ctx, input, markChanged(joinSmall(changed))...)
	}
	source -= len(m.request.Changed)
	chosen, err := m.chosen().Get(ctx, m.steps, 0, source)
	if err != nil {
		return err
	}
	choice := storedChoice{
		ranges:   m.draft.Ranges[m.Object.Name][m.Stored[source].From:m.Stored[source].To],
		replaced: numbers.Set(chosen.Changed), holds: m.request.Holds,
	}
	if !chosen.All {
		choice.vids = append([]int64{}, chosen.VIDs...)
	}
	return m.addStored(ctx, input, origins, m.draft.Snapshot, choice)
}

// pass gives a batch to the caller.
func (m *matching) pass(index, rows int, outcome *Outcome) error {
	incoming := m.request.incoming()
	outcome.changed = [2]int32{int32(incoming), int32(incoming + m.request.changed().Rows)}
	return m.use(Batch{outcome, index, rows})
}

func (m *matching) keep(ctx context.Context, learned *match.Model) error {
	return m.draft.Attach(ctx, m.attachment, func(w io.Writer) error { return marshal(w, learned) })
}
