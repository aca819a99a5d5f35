package job

import (
	"context"
	"fmt"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// Function names the Lambda function that hosts a stage on AWS.
type Function string

// The functions. Start hosts Engine.Submit and Finish hosts Engine.Finish; the
// others host stages.
const (
	Start     Function = "start"
	Extract   Function = "extract"
	Transform Function = "transform"
	Match     Function = "match"
	Commit    Function = "commit"
	Package   Function = "package"
	Finish    Function = "finish"
)

// Stage is one step of a job. It may run twice, or after its job was
// cancelled, and must do no harm if it does.
type Stage struct {
	Name     string
	Function Function
	Run      func(context.Context, *Run) (Next, error)
	// FanOut runs the stage once per shard. The latest FanOut result says how
	// many there are; without one there is a single shard.
	FanOut bool
	// Divides lets the stage take Steps that have several parts.
	Divides bool
	// NeedsHub queues for the hub lease, which the job keeps until it reaches a
	// stage that does not need it.
	NeedsHub bool
}

// Pipeline says what jobs do.
type Pipeline struct {
	// Stages are each kind's steps in order. A runner calls Engine.Finish after
	// the last, and after any that skips or fails.
	Stages map[config.Kind][]Stage
	// Check finds the mistakes in a configuration that only the stages can see.
	Check func(*config.Config) error
	// CheckTarget refuses options that a target's job could not honour.
	CheckTarget func(context.Context, Ports, *config.Target, Options) error
	// Ready returns the uploads that should start a source's job, or none while
	// it must wait for more.
	Ready func(context.Context, Ports, *config.Config, *config.Source) ([]files.Info, error)
	// Hold, if set, keeps the uploads of a job that someone is cancelling from going along with later ones.
	Hold func(context.Context, Ports, *config.Config, *Job) error
	// Tidy, if set, deletes what the hub no longer needs. It follows each completed job.
	Tidy func(context.Context, Ports, *config.Config) error
}

// Action is what a runner does after a stage.
type Action string

// The actions.
const (
	// ActionDone moves on to the next stage.
	ActionDone Action = "done"
	// ActionAgain calls the same stage and shard again, after WaitSeconds, which may be 0.
	ActionAgain Action = "again"
	// ActionDivide calls the same stage once for each of Shards, as Divided, and then once more as itself.
	ActionDivide Action = "divide"
	// ActionSkip goes straight to Engine.Finish.
	ActionSkip Action = "skip"
)

// MaxShards keeps a fan-out within an execution's history on Step Functions.
const MaxShards = 500

// Next is a stage's answer. The zero value continues.
type Next struct {
	again, resume, fanOut bool
	shards                int
	skip                  string
	// step is set if shards are for one of the stage's own steps.
	step int
}

// Continue moves on to the next stage.
func Continue() Next { return Next{} }

// FanOut moves on, and gives later fan-out stages that many shards: 0 to MaxShards.
func FanOut(shards int) Next { return Next{fanOut: true, shards: shards} }

// Again asks for the stage to be called again in a moment.
func Again() Next { return Next{again: true} }

// Resume asks for the stage, or the shard, to be called again at once, to go on with work that outlasted its turn.
func Resume() Next { return Next{resume: true} }

// Skip ends the job as skipped. A fan-out stage may not return it.
func Skip(reason string) Next { return Next{skip: reason} }

func (n Next) check(stage Stage) error {
	if stage.FanOut && (n.fanOut || n.skip != "") {
		return fmt.Errorf("internal error: a shard of stage %s tried to steer the job", stage.Name)
	}
	if n.step > 0 && !stage.Divides {
		return fmt.Errorf("internal error: stage %s tried to divide its work", stage.Name)
	}
	if n.shards < 0 || n.shards > MaxShards {
		return fmt.Errorf("internal error: stage %s asked for %d shards, and the most is %d",
			stage.Name, n.shards, MaxShards)
	}
	return nil
}

// Message asks for one stage, or one shard of it, to be executed.
type Message struct {
	Job   int64  `json:"job"`
	Stage string `json:"stage"`
	Shard int    `json:"shard"`
	// Tries is 0 at first, and then the Tries of the Outcome that said again.
	Tries int `json:"tries"`
	// Step is that of the stage's latest Outcome, and Divided marks a shard of that step.
	Step    int  `json:"step,omitempty"`
	Divided bool `json:"divided,omitempty"`
}

// Outcome is what a runner branches on. Every field is always present, so that
// a state machine's paths resolve.
type Outcome struct {
	Job    int64  `json:"job"`
	Action Action `json:"action"`
	// WaitSeconds grows with Tries, to spare the execution's history.
	WaitSeconds int `json:"wait_seconds"`
	Tries       int `json:"tries"`
	// Step counts the steps that the stage has begun, and is 0 once it is done.
	Step int `json:"step"`
	// Shards lists the shard numbers of that step, or else of the next fan-out stage.
	Shards []int `json:"shards"`
}
