package source

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
)

// matchInput is what a load has to match of one object.
type matchInput struct {
	newKeys []int32
	changes
}

func (m *matchInput) stage(ctx context.Context, area *staging.Area, object string) error {
	if err := stagedNewKeys(object).Put(ctx, area, m.newKeys); err != nil {
		return err
	}
	return stagedChanges(object).Put(ctx, area, m.entities())
}

// prepareMatching stages, for each object, its new and changed rows and the stored
// records to compare them with. A directory's own loads match by key alone.
func (l *load) prepareMatching(ctx context.Context, toMatch map[string]*matchInput, result *resolution) error {
	if l.directory() {
		return nil
	}
	mode := match.Load
	if l.source.Dedupe == config.Off {
		mode = match.LoadWithoutDedupe
	}
	decided, err := suspect.LoadDecisions(ctx, l.draft.Snapshot)
	if err != nil {
		return err
	}
	var comparisons int64
	for _, object := range l.objects() {
		linker, err := newLinker(l.run, object.Name)
		if err != nil {
			return err
		}
		keys, changed := toMatch[object.Name].newKeys, toMatch[object.Name].rows
		if len(keys)+len(changed) == 0 || !linker.Matcher.Enabled() {
			continue
		}
		n, err := linker.Prepare(ctx, l.run.Staging, l.draft, linkage.Request{
			Mode: mode, Incoming: len(keys), Apart: decided.Apart(),
			Holds:   l.holds(object.Name, decided, toMatch[object.Name].held),
			Changed: changed, Rematch: l.source.Rematch != config.RematchOff,
			Rows: func(use func(match.Rows) error) error { return l.eachIncoming(ctx, keys, linker.Matcher.Fields(), use) },
		})
		if err != nil {
			return err
		}
		comparisons += n
		result.Matched = append(result.Matched, object.Name)
		result.Shards = l.run.ShardsFor(linkage.Shards(comparisons))
	}
	return nil
}

// rowsPerAdd is large, since the matcher's cores wait for one another after each batch.
const rowsPerAdd = 2 * column.BatchRows

// eachIncoming passes on the rows of some keys, in order, a batch at a time. It
// loads the staged keys for itself, so that their memory is free again when the matcher needs it.
func (l *load) eachIncoming(ctx context.Context, keys []int32, fields []match.Field, use func(match.Rows) error) error {
	table, err := loadKeys(ctx, l.run.Staging)
	if err != nil {
		return err
	}
	for pass := range slices.Chunk(keys, l.perPass(len(keys))) {
		pieces, err := piecesFor(ctx, l, table, pass, isOneOf(fields))
		if err != nil {
			return err
		}
		batches := slices.Collect(slices.Chunk(pass, rowsPerAdd))
		build := func(_ context.Context, i int) (match.Rows, error) {
			return incoming(table, pieces, batches[i], fields), nil
		}
		if err := parallel.InOrder(ctx, len(batches), build, use); err != nil {
			return err
		}
	}
	return nil
}
