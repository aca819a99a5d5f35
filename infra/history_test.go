package infra

import (
	"slices"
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
		// A load of doctors and organisations together divides about this many steps. Each adds a map's four events.
		dividedSteps, perStep = 36, perStage + 4
	)
	for kind, stages := range pipeline.Standard().Stages {
		events := 6 * waitsPerHour * perWait
		if slices.ContainsFunc(stages, func(s job.Stage) bool { return s.Divides }) {
			events += dividedSteps * (perStep + job.MaxStepShards*perShard)
		}
		for _, stage := range stages {
			events += perStage
			if stage.FanOut {
				events += job.MaxShards * perShard
			}
		}
		if events > limit {
			t.Errorf("a %s job can have %d events", kind, events)
		}
	}
}
