package source

import (
	"context"
	"errors"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
)

// Match decides which rows and stored records are one, and explains that in the match logs.
func Match(ctx context.Context, run *job.Run) (job.Next, error) {
	l, resolved, err := afterResolve(ctx, run, stagedResolution)
	if err != nil {
		return job.Next{}, err
	}
	for _, chunk := range l.mapped.Chunks {
		run.Staging.Drop(chunk.Batch)
	}
	for _, object := range l.objects() {
		if err := l.match(ctx, object.Name, resolved.Objects[object.Name]); err != nil {
			return job.Next{}, err
		}
	}
	resolved.Draft = l.draft.Save()
	return job.Continue(), stagedMatching.Put(ctx, run.Staging, resolved)
}

// match is the steps for one object. A directory's own loads match by key alone.
func (l *load) match(ctx context.Context, object string, input *objectInput) error {
	linker, err := newLinker(l.run, object)
	if err != nil {
		return err
	}
	if input.isEmpty() || l.directory() || !linker.Matcher.Enabled() {
		return l.writeMatchLogs(ctx, l.matchLog(ctx, linker, input), nil)
	}
	request, err := l.request(ctx, linker, input)
	if err != nil {
		return err
	}
	matched, err := linker.Match(ctx, l.run, l.steps, l.draft, request, func(batch linkage.Batch) error {
		decided, err := l.decide(ctx, object, input, batch.Outcome)
		if err != nil {
			return err
		}
		// The logs show what the load does, which may be less than the matcher advised.
		batch.Asks = decided.Asks
		if err := l.matchLog(ctx, linker, input).StageMatched(ctx, batch, decided.acted()); err != nil {
			return err
		}
		return stagedDecisions(object, batch.Index).Put(ctx, l.run.Staging, decided.numbered(batch.Outcome))
	})
	if err != nil {
		return err
	}
	input.Batches = matched.Batches
	return l.writeMatchLogs(ctx, l.matchLog(ctx, linker, input), &matched)
}

func (l *load) request(ctx context.Context, linker *linkage.Linker, input *objectInput) (linkage.Request, error) {
	object := linker.Object.Name
	request := linkage.Request{
		Mode: match.Load, Incoming: input.New, Changed: input.Changes.Sizes, Rematch: l.source.Rematch != config.RematchOff,
		Everyone: slices.Contains(l.source.Logs.Match, object),
		Rows: func(part int, use func(match.Rows) error) error {
			return l.eachIncoming(ctx, object, part, linker.Matcher.Fields(), use)
		},
		ChangedRows: func(group int) ([]linkage.StoredRows, error) {
			rows, err := input.Changes.rows(object, group).Get(ctx, l.run.Staging)
			if err != nil {
				return nil, err
			}
			return *rows, nil
		},
		Together: func() ([][2]int64, error) { return l.suspectPairs(ctx, object) },
	}
	if l.source.Dedupe == config.Off {
		request.Mode = match.LoadWithoutDedupe
	}
	decided, decidedErr := suspect.LoadDecisions(ctx, l.draft.Snapshot)
	changed, changedErr := input.Changes.entities(ctx, l.run.Staging, object)
	if err := errors.Join(decidedErr, changedErr); err != nil {
		return request, err
	}
	request.Apart = decided.Apart()
	request.Holds = l.holds(object, decided, changed.Held)
	return request, nil
}

// suspectPairs returns those of the open tasks. A load can only tell that one is settled by seeing both its records.
func (l *load) suspectPairs(ctx context.Context, object string) ([][2]int64, error) {
	queue, err := suspect.Load(ctx, l.draft.Snapshot)
	if err != nil {
		return nil, err
	}
	var pairs [][2]int64
	for _, task := range openPairs(queue, object) {
		for _, m := range task.Matches {
			pairs = append(pairs, [2]int64{task.VID, m.VID})
		}
	}
	return pairs, nil
}

// rowsPerAdd is large, since the matcher's cores wait for one another after each batch.
const rowsPerAdd = 2 * column.BatchRows

// eachIncoming passes on the rows of one part's new keys, in order, a batch at a time.
func (l *load) eachIncoming(
	ctx context.Context, object string, number int, fields []match.Field, use func(match.Rows) error,
) error {
	p, partErr := l.stagedPart(ctx, resolvedTable(number))
	keys, keysErr := stagedNewKeys(object, number).Get(ctx, l.run.Staging)
	if err := errors.Join(partErr, keysErr); err != nil {
		return err
	}
	if err := l.readRows(ctx, number, p, keys); err != nil {
		return err
	}
	batches := slices.Collect(slices.Chunk(keys, rowsPerAdd))
	return parallel.InOrder(ctx, len(batches), func(_ context.Context, i int) (match.Rows, error) {
		return incoming(&p.keyTable, p.pieces, batches[i], fields), nil
	}, use)
}
