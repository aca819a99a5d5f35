package source

import (
	"context"

	"github.com/tributary-mdm/tributary/shared/job"
)

// Score compares one shard's share of the candidate pairs.
func Score(ctx context.Context, run *job.Run) (job.Next, error) {
	resolved, err := stagedResolution.Get(ctx, run.Staging)
	if err != nil {
		return job.Next{}, err
	}
	for _, object := range resolved.Matched {
		linker, err := newLinker(run, object)
		if err != nil {
			return job.Next{}, err
		}
		if err := linker.Score(ctx, run.Staging, run.Shard, resolved.Shards); err != nil {
			return job.Next{}, err
		}
	}
	return job.Continue(), nil
}

// Cluster decides which rows and stored records are one, and explains that in the match logs.
func Cluster(ctx context.Context, run *job.Run) (job.Next, error) {
	l, resolved, err := afterResolve(ctx, run)
	if err != nil {
		return job.Next{}, err
	}
	for _, chunk := range l.mapped.Chunks {
		run.Staging.Drop(chunk.Batch)
	}
	for _, object := range l.objects() {
		if err := l.cluster(ctx, object.Name, resolved); err != nil {
			return job.Next{}, err
		}
	}
	return job.Continue(), nil
}

func (l *load) cluster(ctx context.Context, object string, resolved resolution) error {
	linker, err := newLinker(l.run, object)
	if err != nil {
		return err
	}
	if !resolved.matches(object) {
		return l.writeMatchLogs(ctx, linker, nil, decisions{})
	}
	outcome, err := linker.Cluster(ctx, l.run.Staging, resolved.Shards)
	if err != nil {
		return err
	}
	decided, err := l.decide(ctx, object, outcome)
	if err != nil {
		return err
	}
	// The logs show what the load does, which may be less than the matcher advised.
	outcome.Asks = decided.Asks
	if err := l.writeMatchLogs(ctx, linker, outcome, decided); err != nil {
		return err
	}
	return stagedDecisions(object).Put(ctx, l.run.Staging, decided)
}
