package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/hub/pipeline"
	"github.com/tributary-mdm/tributary/shared/job"
)

// minorShare leaves out the stages that move under a hundredth of their job's bytes.
const minorShare = 100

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

// largestCores is what Lambda gives its largest functions. Each core has work in memory.
const largestCores = "6"

// lambda takes jobs through the Lambda handlers as Step Functions would, but
// one invocation at a time, so that each has the machine to itself.
func (b *bench) lambda() {
	totals := [][]string{{
		"Job", "Invocations", "Their time", "Their CPU", "Most memory",
		"Read", "Written", "GETs", "PUTs and lists", "State reads", "State writes",
	}}
	stages := [][]string{slices.Concat([]string{"Stage"}, worstColumns)}
	others := [][]string{slices.Concat([]string{"Job"}, worstColumns)}
	for _, size := range b.sizes() {
		h := b.newHub("wide")
		h.writePeople(size)
		run := func(step string, kind config.Kind, subscription string) {
			names, used := h.walk(kind, handler.StartEvent{Subscription: subscription})
			s := sum(slices.Concat(used...))
			for i, shards := range used {
				if size == b.rows && sum(shards).bytes() > s.bytes()/minorShare {
					stages = append(stages, append([]string{step + ": " + names[i]}, worst(shards)...))
				}
			}
			b.note(count(size)+" "+step, s.cost)
			totals = append(totals, []string{
				step + ", " + count(size), strconv.Itoa(s.calls),
				seconds(s.Wall), seconds(s.CPU), mebibytes(s.Peak), mebibytes(s.Read), mebibytes(s.Written),
				fmt.Sprint(s.Gets), fmt.Sprint(s.Puts), fmt.Sprint(s.StateReads), fmt.Sprint(s.StateWrites),
			})
		}
		run("First load", config.KindSource, "load")
		run("First delta", config.KindTarget, "delta")
		h.upload("people_changes.csv", "crm")
		run("Load of 1%", config.KindSource, "load")
		run("Delta of 1%", config.KindTarget, "delta")
		if size == b.rows {
			others = append(others, h.heavyJobs()...)
		}
		h.remove(".")
	}
	b.table("Lambda handlers: whole jobs", totals)
	b.paragraph("Each invocation is a new process on this machine, over local files and SQLite, " +
		"so the times include a cold start and no network. " +
		"Bytes and requests are those that the S3 adapter would make for the same calls.")
	b.table("Lambda handlers: the worst shard of each stage that handles records, at "+count(b.rows), stages)
	b.table("Lambda handlers: the worst invocation of other heavy jobs, at "+count(b.rows), others)
}

// heavyJobs runs the other jobs that handle every record, on a loaded hub and on copies of its feed.
func (h *folder) heavyJobs() (rows [][]string) {
	run := func(step string, on *folder, kind config.Kind, event handler.StartEvent) {
		names, used := on.walk(kind, event)
		for i, shards := range used {
			h.note(step+": "+names[i], sum(shards).cost)
		}
		rows = append(rows, append([]string{step}, worst(slices.Concat(used...))...))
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

var worstColumns = []string{"Invocations", "Slowest", "Most memory", "Most read", "Most written", "Most requests"}

func worst(shards []usage) []string {
	var wall float64
	var read, written, requests int64
	for _, u := range shards {
		wall = max(wall, u.Wall)
		read = max(read, u.Read)
		written = max(written, u.Written)
		requests = max(requests, u.Gets+u.Puts)
	}
	return []string{
		strconv.Itoa(len(shards)), seconds(wall), mebibytes(sum(shards).Peak),
		mebibytes(read), mebibytes(written), fmt.Sprint(requests),
	}
}

// walk runs a job. It returns its steps' names, and the invocations of each, which could all run at once.
func (h *folder) walk(kind config.Kind, event handler.StartEvent) (names []string, used [][]usage) {
	receipt, started := invoke[handler.Receipt](h, job.Start, event)
	names = []string{string(job.Start)}
	used = [][]usage{{started}}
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
			names = append(names, stage.Name)
			used = append(used, nil)
		}
		used[len(used)-1] = append(used[len(used)-1], all)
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
	return append(names, string(job.Finish)), append(used, []usage{finished})
}

// invoke runs this program again, as a function.
func invoke[Out, In any](h *folder, function job.Function, event In) (Out, usage) {
	cmd := exec.CommandContext(h.ctx, must(os.Executable()))
	printed := &bytes.Buffer{}
	cmd.Env = append(os.Environ(), functionVariable+"="+string(function), "GOMAXPROCS="+largestCores)
	cmd.Dir = h.dir
	cmd.Stdin = bytes.NewReader(must(json.Marshal(event)))
	cmd.Stdout = printed
	c := h.measure(cmd)
	var r reply[Out]
	check(json.Unmarshal(printed.Bytes(), &r))
	return r.Answer, usage{1, c, r.Traffic}
}
