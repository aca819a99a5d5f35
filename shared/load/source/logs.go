package source

import (
	"cmp"
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/matchlog"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// writeMatchLogs reports on an object's matching. outcome is nil if there was nothing to match.
func (l *load) writeMatchLogs(
	ctx context.Context, linker *linkage.Linker, outcome *linkage.Outcome, decided decisions,
) (err error) {
	analysis := matchlog.Analysis{
		Run: l.run, Logs: l.source.Logs, Properties: l.source.Properties,
		Linker: linker, Snapshot: l.draft.Snapshot, Outcome: outcome,
	}
	if slices.Contains(l.source.Logs.Match, linker.Object.Name) {
		if analysis.Feed, err = l.loggedFeed(ctx, linker.Object.Name); err != nil {
			return err
		}
		analysis.Feed.Merges = decided.Merges
		analysis.Feed.Refused = decided.Refused
		analysis.Feed.Unmerged = map[int32]record.Key{}
		for _, key := range decided.TakenBack.Keys {
			analysis.Feed.Unmerged[key.Row] = key.Key
		}
	}
	return analysis.Write(ctx)
}

// loggedFeed gives the match log an object's records: the new keys as the matcher had them, and then the known ones.
func (l *load) loggedFeed(ctx context.Context, object string) (*matchlog.Feed, error) {
	table, err := loadKeyTable(ctx, l.run.Staging, resolvedStates)
	if err != nil {
		return nil, err
	}
	newKeys, err := stagedNewKeys(object).Get(ctx, l.run.Staging)
	if err != nil {
		return nil, err
	}
	keys := slices.Clone(newKeys)
	for key, vid := range table.VIDs {
		if vid != 0 && table.has(key, hasOwnRow) && l.objectOf(table, key) == object {
			keys = append(keys, int32(key))
		}
	}
	keysOf := func(records []int32) []int32 {
		chosen := make([]int32, len(records))
		for i, rec := range records {
			chosen[i] = keys[rec]
		}
		return chosen
	}
	return &matchlog.Feed{
		System: l.source.System, Records: len(keys), New: len(newKeys),
		Key:     func(rec int32) record.Key { return l.name(table, int(keys[rec])) },
		Hit:     func(rec int32) int64 { return table.VIDs[keys[rec]] },
		PerPass: l.perPass(len(keys)),
		Read: func(records []int32, fields []match.Field) (matchlog.Values, error) {
			pieces, err := piecesFor(ctx, l, table, keysOf(records), isOneOf(fields))
			return func(some []int32) match.Rows { return incoming(table, pieces, keysOf(some), fields) }, err
		},
	}, nil
}

// childrenSent returns the child contributions that the entity's rows stood for, in file order.
func (a *applier) childrenSent() []matchlog.Sent {
	results := slices.DeleteFunc(slices.Clone(a.results), func(r result) bool {
		return a.entries[r.entry].object.Kind == model.Entity
	})
	slices.SortFunc(results, func(x, y result) int { return cmp.Compare(x.rowRef, y.rowRef) })
	var sent []matchlog.Sent
	listed := map[int64]bool{}
	for _, r := range results {
		if !listed[r.id] {
			sent = append(sent, matchlog.Sent{ID: r.id, ByVID: r.byVID})
			listed[r.id] = true
		}
	}
	return sent
}
