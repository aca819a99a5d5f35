package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/shared/config"
)

// minorShare leaves out the stages that move under a hundredth of their job's bytes.
const minorShare = 100

// lambdaReport collects the tables about jobs that went through the Lambda handlers.
type lambdaReport struct {
	*bench
	jobs, stages [][]string
}

func newLambdaReport(b *bench) *lambdaReport {
	return &lambdaReport{
		bench: b,
		jobs: [][]string{{
			"Job", "Invocations", "Their time", "Longest chain", "Their CPU", "Most memory",
			"Read", "Written", "GETs", "PUTs and lists", "State reads", "State writes",
		}},
		stages: [][]string{slices.Concat([]string{"Stage", "Time in all", "Longest chain"}, worstColumns)},
	}
}

// run runs a job on a hub of some size. Only the largest size is reported by stage.
func (r *lambdaReport) run(h *folder, size int, step string, kind config.Kind, subscription string) {
	waves := h.walk(kind, handler.StartEvent{Subscription: subscription})
	s := sum(invocations(waves))
	r.note(count(size)+" "+step, s.cost)
	r.jobs = append(r.jobs, []string{
		step + ", " + count(size), strconv.Itoa(s.calls), seconds(s.Wall), seconds(longestChain(waves)),
		seconds(s.CPU), mebibytes(s.Peak), mebibytes(s.Read), mebibytes(s.Written),
		fmt.Sprint(s.Gets), fmt.Sprint(s.Puts), fmt.Sprint(s.StateReads), fmt.Sprint(s.StateWrites),
	})
	for _, stage := range byStage(waves) {
		all := invocations(stage)
		if size == r.rows && sum(all).bytes() > s.bytes()/minorShare {
			times := []string{step + ": " + stage[0].stage, seconds(sum(all).Wall), seconds(longestChain(stage))}
			r.stages = append(r.stages, append(times, worst(all)...))
		}
	}
}

func byStage(waves []wave) (stages [][]wave) {
	for i, w := range waves {
		if i == 0 || w.stage != waves[i-1].stage {
			stages = append(stages, nil)
		}
		stages[len(stages)-1] = append(stages[len(stages)-1], w)
	}
	return stages
}

func (r *lambdaReport) print() {
	r.table("Lambda handlers: whole jobs", r.jobs)
	r.paragraph("Each invocation is a new process on this machine, over local files and SQLite, " +
		"so the times include a cold start and no network. " +
		"Bytes and requests are those that the S3 adapter would make for the same calls.")
	r.table("Lambda handlers: each stage that handles records, and its worst invocation, at "+count(r.rows), r.stages)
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
