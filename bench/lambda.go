package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"

	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/hub/pipeline"
	"github.com/tributary-mdm/tributary/shared/job"
)

// usage is what some invocations took.
type usage struct {
	calls int
	cost
	traffic
}

// sum adds up all but the peak.
func sum(all []usage) (s usage) {
	for _, u := range all {
		s = usage{s.calls + u.calls, cost{s.Wall + u.Wall, s.CPU + u.CPU, max(s.Peak, u.Peak)}, s.plus(u.traffic)}
	}
	return s
}

// lambda takes jobs through the Lambda handlers as Step Functions would, but
// one invocation at a time, so that each has the machine to itself.
func (b *bench) lambda() {
	report := newLambdaReport(b)
	others := [][]string{slices.Concat([]string{"Job"}, worstColumns)}
	for _, size := range b.sizes() {
		h := b.newHub("wide")
		h.writePeople(size)
		report.run(h, size, "First load", config.KindSource, "load")
		report.run(h, size, "First delta", config.KindTarget, "delta")
		h.upload("people_changes.csv", "crm")
		report.run(h, size, "Load of 1%", config.KindSource, "load")
		report.run(h, size, "Delta of 1%", config.KindTarget, "delta")
		if size == b.rows {
			others = append(others, h.heavyJobs()...)
		}
		h.remove(".")
	}
	report.print()
	b.table("Lambda handlers: the worst invocation of other heavy jobs, at "+count(b.rows), others)
}

// scale is the part of lambda that is worth its time on tens of millions of rows.
func (b *bench) scale() {
	report, h := newLambdaReport(b), b.newHub("wide")
	defer h.remove(".")
	h.writePeople(b.rows)
	report.run(h, b.rows, "First load", config.KindSource, "load")
	h.derive(h, "inbound/claims/people.csv", claimant)
	report.run(h, b.rows, "A second source, with a fifth of the doctors", config.KindSource, "load_claims")
	report.print()
}

// directory loads a file as wide as NPPES.
func (b *bench) directory() {
	report, h := newLambdaReport(b), b.newHub("directory")
	defer h.remove(".")
	h.writeNPPES(b.rows)
	report.run(h, b.rows, "A directory of 330 columns", config.KindSource, "load_directory")
	report.print()
}

// heavyJobs runs the other jobs that handle every record, on a loaded hub and on copies of its feed.
func (h *folder) heavyJobs() (rows [][]string) {
	run := func(step string, on *folder, kind config.Kind, event handler.StartEvent) {
		all := invocations(on.walk(kind, event))
		h.note(step, sum(all).cost)
		rows = append(rows, append([]string{step}, worst(all)...))
		on.remove("outbound")
	}
	start := func(subscription string) handler.StartEvent { return handler.StartEvent{Subscription: subscription} }
	run("Full export, zip", h, config.KindTarget, start("export"))
	run("Full export, Parquet", h, config.KindTarget, start("export_parquet"))
	run("Profile export", h, config.KindTarget, start("profiles"))
	h.remove("inbound/crm/people_changes.csv")
	reload := handler.StartEvent{Subscription: "load", Options: job.Options{Reload: true}}
	run("The first file again", h, config.KindSource, reload)
	h.derive(h, "inbound/claims/people.csv", claimant)
	run("A second source, with a fifth of the doctors", h, config.KindSource, start("load_claims"))
	check(os.Link(h.path(peopleFile), h.path("inbound/abroad/people.csv")))
	run("A second country, as large as the first", h, config.KindSource, start("load_abroad"))
	h.upload("people_new.csv", "crm")
	run("Then 1k new rows, which train the first country again", h, config.KindSource, start("load"))
	h.remove(".tributary")

	other := h.newHub("wide")
	defer other.remove(".")
	other.derive(h, peopleFile, unordered)
	run("First load, with keys in no order and match logs", other, config.KindSource, start("load_logged"))
	other.remove(".tributary")
	run("First load, with `dedupe: false`", other, config.KindSource, start("load_unmatched"))
	run("Merging its duplicates", other, config.KindMaintenance, start("merge_duplicates"))
	return rows
}

// wave is some invocations of a stage that could all run at once.
type wave struct {
	stage  string
	shards []usage
}

func invocations(waves []wave) (all []usage) {
	for _, w := range waves {
		all = append(all, w.shards...)
	}
	return all
}

// longestChain is how many seconds the waves would take if each one's invocations did run at once.
func longestChain(waves []wave) (seconds float64) {
	for _, w := range waves {
		seconds += slices.MaxFunc(w.shards, func(a, b usage) int { return cmp.Compare(a.Wall, b.Wall) }).Wall
	}
	return seconds
}

// walk runs a job, and returns its invocations.
func (h *folder) walk(kind config.Kind, event handler.StartEvent) []wave {
	receipt, started := invoke[handler.Receipt](h, job.Start, event)
	waves := []wave{{string(job.Start), []usage{started}}}
	stages := pipeline.Standard().Stages[kind]
	call := func(_ context.Context, m job.Message) (outcome job.Outcome, _ error) {
		stage := stages[slices.IndexFunc(stages, func(s job.Stage) bool { return s.Name == m.Stage })]
		var all usage
		for again := true; again; again = outcome.Action == job.ActionAgain {
			var u usage
			m.Tries = outcome.Tries
			outcome, u = invoke[job.Outcome](h, stage.Function, m)
			all = sum([]usage{all, u})
		}
		expect(outcome.Action != job.ActionSkip, "%s was skipped", event.Subscription)
		if m.Shard == 0 {
			waves = append(waves, wave{stage: stage.Name})
		}
		last := &waves[len(waves)-1]
		last.shards = append(last.shards, all)
		return outcome, nil
	}
	inTurn := func(ctx context.Context, shards []job.Message, call func(context.Context, job.Message) error) error {
		for _, shard := range shards {
			check(call(ctx, shard))
		}
		return nil
	}
	check(job.Walk(h.ctx, receipt.ID, stages, job.Walker{Call: call, Shards: inTurn}))
	receipt, finished := invoke[handler.Receipt](h, job.Finish, handler.FinishEvent{Job: receipt.ID})
	expect(receipt.Status == job.Completed, "%s was %s", event.Subscription, receipt.Status)
	return append(waves, wave{string(job.Finish), []usage{finished}})
}

// defaultFunction has 3,008 MB, the cores that come with it, and the limit on the heap that a deployment gives it.
var defaultFunction = []string{"AWS_LAMBDA_FUNCTION_MEMORY_SIZE=3008", "GOMAXPROCS=2", "GOMEMLIMIT=2556MiB"}

// invoke runs this program again, as a function.
func invoke[Out, In any](h *folder, function job.Function, event In) (Out, usage) {
	cmd := exec.CommandContext(h.ctx, must(os.Executable()))
	printed := &bytes.Buffer{}
	cmd.Env = slices.Concat(os.Environ(), defaultFunction, []string{functionVariable + "=" + string(function)})
	cmd.Dir = h.dir
	cmd.Stdin = bytes.NewReader(must(json.Marshal(event)))
	cmd.Stdout = printed
	c := h.measure(cmd)
	var r reply[Out]
	check(json.Unmarshal(printed.Bytes(), &r))
	return r.Answer, usage{1, c, r.Traffic}
}
