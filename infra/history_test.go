package infra

import (
	"testing"

	"github.com/tributary-mdm/tributary/shared/hub/pipeline"
	"github.com/tributary-mdm/tributary/shared/job"
)

// Step Functions fails an execution at 25,000 events.
func TestTheLargestJobFitsItsHistoryWithHoursOfWaiting(t *testing.T) {
	const (
		limit = 25_000
		// A task has five events, and a choice, a wait, an end or an iteration has two.
		perStage, perShard, perWait = 7, 11, 9
		waitsPerHour                = 120
		// A divided step adds a map's four events.
		perStep = perStage + 4
	)
	// A load of doctors and organisations together divides about this many steps.
	dividedSteps := map[string]int{"map": 7, "resolve": 5, "match": 20, "plan": 2, "write": 2}
	for kind, stages := range pipeline.Standard().Stages {
		events := 6 * waitsPerHour * perWait
		for _, stage := range stages {
			steps, counted := dividedSteps[stage.Name]
			if stage.Divides && !counted {
				t.Errorf("the steps of %s are not counted", stage.Name)
			}
			events += perStage
			if stage.Divides {
				events += steps * (perStep + job.MaxStepShards*perShard)
			}
			if stage.FanOut {
				events += job.MaxShards * perShard
			}
		}
		if events > limit {
			t.Errorf("a %s job can have %d events", kind, events)
		}
	}
}
