package faults_test

import (
	"context"
	"errors"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/job"
)

// machine runs jobs as Step Functions does: stages share nothing but files, and
// the result of a worker whose stage has been given to another is ignored.
type machine struct {
	world  *world
	engine *job.Engine
	// queue starts with the job that is running.
	queue []*execution
}

type execution struct {
	job *job.Job
	position
	shards int
	status job.Status
}

// position is the state that an execution is in.
type position struct {
	stage, step int
	divided     bool
}

func (p *process) onMachine(w *world) *machine {
	m := &machine{world: w, engine: p.Engine}
	p.Memory = 0
	p.Runner = m
	p.wait = m.wait
	return m
}

func (m *machine) Start(_ context.Context, j *job.Job) error {
	m.queue = append(m.queue, &execution{job: j, status: job.Running})
	return nil
}

func (*machine) Stop(context.Context, *job.Job) error { return nil }

func (m *machine) wait(ctx context.Context) (err error) {
	for ; len(m.queue) > 0; m.queue = m.queue[1:] {
		x := m.queue[0]
		for x.status == job.Running {
			m.step(ctx, m.engine, x)
		}
		finish := func() error { return m.engine.Finish(ctx, x.job.ID, x.status, "a stage failed") }
		err = errors.Join(err, retry(finish))
	}
	return err
}

// overtake has another worker run the stage that is under way, and some after it.
func (m *machine) overtake(stages int) {
	other := m.world.sound()
	other.Memory = 0
	other.MinShards = m.engine.MinShards
	if len(m.queue) == 0 {
		return
	}
	for x, end := m.queue[0], m.queue[0].stage+stages; x.status == job.Running && x.stage < end; {
		before := x.position
		m.step(other.ctx, other.Engine, x)
		if x.position == before {
			end-- // The stage is waiting.
		}
	}
}

func (m *machine) step(ctx context.Context, engine *job.Engine, x *execution) {
	stages := engine.Pipeline.Stages[x.job.Kind]
	at := x.position
	stage := stages[at.stage]
	shards := 1
	outcome := job.Outcome{}
	if stage.FanOut || at.divided {
		shards = x.shards
	}
	for shard := range shards {
		message := job.Message{Job: x.job.ID, Stage: stage.Name, Shard: shard, Step: at.step, Divided: at.divided}
		err := retry(func() (err error) {
			if x.position == at {
				outcome, err = engine.Execute(ctx, message)
			}
			return err
		})
		if err != nil && strings.Contains(err.Error(), surnameEnding) {
			m.world.t.Errorf("a record's value would reach Step Functions: %v", err)
		}
		if x.position != at || outcome.Action == job.ActionAgain {
			return
		}
		if err != nil {
			x.stage = len(stages)
			x.status = job.Failed
			return
		}
	}
	if !stage.FanOut && !at.divided {
		x.shards = len(outcome.Shards)
	}
	switch {
	case at.divided:
		x.divided = false
	case outcome.Action == job.ActionDivide:
		x.position = position{at.stage, outcome.Step, true}
	default:
		x.position = position{stage: at.stage + 1}
	}
	if x.stage == len(stages) || outcome.Action == job.ActionSkip {
		x.status = job.Completed
	}
}

func retry(try func() error) (err error) {
	for range 5 {
		err = try()
		if problem.ClassOf(err) != problem.Transient {
			break
		}
	}
	return err
}
