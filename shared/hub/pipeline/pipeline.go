// Package pipeline says what jobs do: each kind's stages, in order. The
// in-process runner walks this value, and infra turns it into state machines.
package pipeline

import (
	"context"
	"errors"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/export"
	"github.com/tributary-mdm/tributary/shared/export/restore"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/extract"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/load/screen"
	"github.com/tributary-mdm/tributary/shared/load/source"
	"github.com/tributary-mdm/tributary/shared/load/upload"
	"github.com/tributary-mdm/tributary/shared/match/dedupe"
	"github.com/tributary-mdm/tributary/shared/query"
	"github.com/tributary-mdm/tributary/shared/steward/erasure"
	"github.com/tributary-mdm/tributary/shared/steward/upkeep"
)

// Standard returns the pipeline that every hub runs.
func Standard() job.Pipeline {
	return job.Pipeline{
		Check:       Check,
		CheckTarget: export.CheckOptions,
		Stages: map[config.Kind][]job.Stage{
			config.KindSource:      sourceStages(),
			config.KindTarget:      targetStages(),
			config.KindMaintenance: maintenanceStages(),
			job.Screening:          screeningStages(),
		},
		Ready: upload.Ready,
		Hold:  upload.Hold,
		Tidy:  tidy,
	}
}

// tidy finishes erasures and sweeps. It also gives the hub its first marker, so that restoring a backup from
// before any export is noticed.
func tidy(ctx context.Context, ports job.Ports, cfg *config.Config) error {
	_, err := restore.Check(ctx, ports)
	return errors.Join(err, erasure.FinishPending(ctx, ports, cfg), upkeep.SweepIfDue(ctx, ports, cfg))
}

func sourceStages() []job.Stage {
	return []job.Stage{
		{Name: "extract", Function: job.Extract, Run: extract.Run},
		{Name: "transform", Function: job.Transform, Run: query.Transform},
		{Name: "map", Function: job.Match, Run: mapping.Map, Divides: true},
		{Name: "resolve", Function: job.Match, Run: source.Resolve, NeedsHub: true, Divides: true},
		{Name: "match", Function: job.Match, Run: source.Match, NeedsHub: true, Divides: true},
		{Name: "plan", Function: job.Match, Run: source.Plan, NeedsHub: true, Divides: true},
		{Name: "write", Function: job.Commit, Run: source.Write, NeedsHub: true, Divides: true},
		{Name: "commit", Function: job.Commit, Run: source.Commit, NeedsHub: true},
	}
}

func maintenanceStages() []job.Stage {
	return []job.Stage{
		{Name: "match", Function: job.Match, Run: dedupe.Match, NeedsHub: true, Divides: true},
		{Name: "resolve", Function: job.Match, Run: dedupe.Resolve, NeedsHub: true},
	}
}

func screeningStages() []job.Stage {
	return []job.Stage{
		{Name: "extract", Function: job.Extract, Run: extract.List},
		{Name: "transform", Function: job.Transform, Run: query.Transform},
		{Name: "map", Function: job.Match, Run: mapping.Map, Divides: true},
		{Name: "divide", Function: job.Match, Run: screen.Divide},
		{Name: "screen", Function: job.Match, Run: screen.Screen, FanOut: true},
	}
}
