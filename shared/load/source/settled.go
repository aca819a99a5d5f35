package source

import (
	"context"
	"maps"

	"github.com/tributary-mdm/tributary/shared/base/numbers"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
)

// settledSuspects returns the pairs of open tasks that the load has judged again, and no longer finds alike.
func (p *rematchPolicy) settledSuspects(ctx context.Context) (map[vidPair]bool, error) {
	if len(p.tasks) == 0 {
		return nil, nil
	}
	rootOf := p.rootsOfSuspects()
	alike := map[vidPair]bool{}
	for _, link := range p.outcome.Asks {
		alike[pairOf(int64(p.outcome.Roots[link.Row]), int64(p.outcome.Roots[link.Other]))] = true
	}
	settled := map[vidPair]bool{}
	sameSettings := map[int64]bool{}
	for _, task := range p.tasks {
		for _, m := range task.Matches {
			a, comparedA := rootOf[task.VID]
			b, comparedB := rootOf[m.VID]
			compared := comparedA && comparedB
			if compared && (a == b || alike[pairOf(int64(a), int64(b))]) || !p.judgedAgain(task, m, compared) {
				continue
			}
			if _, known := sameSettings[m.Job]; !known {
				asker, err := job.Get(ctx, p.run.State, m.Job)
				if err != nil {
					return nil, err
				}
				sameSettings[m.Job] = p.sharesSettings(asker)
			}
			if sameSettings[m.Job] {
				settled[pairOf(task.VID, m.VID)] = true
			}
		}
	}
	return settled, p.keepProtected(ctx, settled)
}

// rootsOfSuspects returns the cluster of each record that is in a task, and that the matcher was given.
func (p *rematchPolicy) rootsOfSuspects() map[int64]int32 {
	inTask := map[int64]bool{}
	for _, task := range p.tasks {
		maps.Copy(inTask, numbers.Set(task.VIDs()))
	}
	roots := map[int64]int32{}
	for row := p.outcome.Incoming; row < len(p.outcome.Roots); row++ {
		if origin := p.outcome.Origin(int32(row)); inTask[origin.VID] && origin.Side != match.Freed {
			roots[origin.VID] = p.outcome.Roots[row]
		}
	}
	return roots
}

// judgedAgain reports whether the load would have found a pair if it were still alike.
func (p *rematchPolicy) judgedAgain(task suspect.Task, m suspect.Match, compared bool) bool {
	if p.changed[task.VID] || p.changed[m.VID] {
		// A waiting row is given to the matcher only when it changes itself.
		return compared || p.changed[task.VID]
	}
	return compared && p.decidesUntouched() && isLearned(m.Rule)
}

// sharesSettings reports whether the job that opened a task matched as this load does.
func (p *rematchPolicy) sharesSettings(asker *job.Job) bool {
	if asker.Code == p.source.Code && asker.Kind == p.run.Job.Kind {
		return true
	}
	_, own := p.source.Match[p.object]
	for _, source := range p.run.Config.Sources {
		_, overrides := source.Match[p.object]
		own = own || overrides && source.Code == asker.Code
	}
	for _, maintenance := range p.run.Config.Maintenance {
		_, overrides := maintenance.Match[p.object]
		own = own || overrides && maintenance.Code == asker.Code
	}
	return !own
}

// keepProtected leaves open the tasks about anyone who is withheld or masked, which only a steward may lift.
func (p *rematchPolicy) keepProtected(ctx context.Context, settled map[vidPair]bool) error {
	if len(settled) == 0 {
		return nil
	}
	all, err := p.draft.Protected(ctx)
	protected := map[int64]bool{}
	for _, entity := range all {
		protected[entity.VID] = true
	}
	maps.DeleteFunc(settled, func(pair vidPair, _ bool) bool { return protected[pair[0]] || protected[pair[1]] })
	return err
}
