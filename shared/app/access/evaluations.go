package access

import (
	"context"
	"errors"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/job/background"
	"github.com/tributary-mdm/tributary/shared/load/screen"
	"github.com/tributary-mdm/tributary/shared/match/evaluate"
	"github.com/tributary-mdm/tributary/shared/steward"
)

const evaluationKind background.Kind = "evaluation"

// mostMissing bounds the missing keys that a stored evaluation lists.
const mostMissing = 100

// Evaluation asks how accurate the hub's matching is.
type Evaluation struct {
	Labels       string    `json:"labels,omitempty" doc:"An uploaded file. Without it, stewards' decisions"`
	Object       string    `json:"object,omitempty" doc:"The only entity to measure"`
	Subscription string    `json:"subscription,omitempty" doc:"Whose match settings to use"`
	Thresholds   []float64 `json:"thresholds,omitempty" doc:"Values of act_from to try, in bits"`
	Mistakes     int       `json:"mistakes,omitempty" minimum:"1" maximum:"200" default:"10" doc:"How many of each kind"`
}

// Evaluated is the answer to an Evaluation.
type Evaluated struct {
	evaluate.Report
	MissingCount int `json:"missing_count" doc:"How many keys are missing. Only the first are listed"`
}

// Evaluations are one steward's.
type Evaluations = background.Runs[Evaluation, Evaluated]

// Evaluations returns the caller's own, to a steward.
func (h *Hub) Evaluations(ctx context.Context) (Evaluations, error) {
	caller := CallerOf(ctx)
	if err := caller.Need(Steward); err != nil {
		return Evaluations{}, err
	}
	return Evaluations{Ports: h.engine.Ports, Kind: evaluationKind, Asker: caller.Name, Launch: h.Launch}, nil
}

func runEvaluation(ctx context.Context, run background.Run, asked Evaluation) (_ Evaluated, err error) {
	evaluation := steward.Evaluation{
		Object: asked.Object, Subscription: asked.Subscription, Thresholds: asked.Thresholds, Mistakes: asked.Mistakes,
	}
	if len(evaluation.Thresholds) == 0 {
		evaluation.Thresholds = evaluate.DefaultThresholds
	}
	if asked.Labels != "" {
		evaluation.Labels, err = readLabels(ctx, run, asked.Labels)
	}
	if err != nil {
		return Evaluated{}, err
	}
	report, err := steward.Desk{Ports: run.Ports, Config: run.Config}.Evaluate(ctx, evaluation)
	if err != nil {
		return Evaluated{}, err
	}
	evaluated := Evaluated{*report, len(report.Missing)}
	evaluated.Missing = report.Missing[:min(mostMissing, len(report.Missing))]
	return evaluated, nil
}

func readLabels(ctx context.Context, run background.Run, id string) (evaluate.Labels, error) {
	list, err := screen.Find(ctx, run.Ports.Data, id)
	if errors.Is(err, screen.ErrGone) {
		err = problem.Mark(problem.Usage, err)
	}
	if err != nil {
		return nil, err
	}
	file, err := list.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return evaluate.ReadLabels(list.Name(), file)
}
