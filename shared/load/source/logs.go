package source

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/numbers"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/matchlog"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

func (l *load) matchLog(ctx context.Context, linker *linkage.Linker, input *objectInput) matchlog.Log {
	read := func(numbers []int32, fields []match.Field) ([]matchlog.Records, error) {
		return l.loggedRecords(ctx, linker.Object.Name, input, numbers, fields)
	}
	return matchlog.Log{
		Run: l.run, Logs: l.source.Logs, Properties: l.source.Properties, Linker: linker, Snapshot: l.draft.Snapshot,
		Feed: &matchlog.Feed{System: l.source.System, New: input.New, Known: input.Known, Read: read},
	}
}

func (d *decisions) acted() matchlog.Acted {
	acted := matchlog.Acted{Merges: d.Merges, Refused: d.Refused, Unmerged: map[int32]record.Key{}}
	for _, key := range d.TakenBack.Keys {
		acted.Unmerged[key.Row] = key.Key
	}
	return acted
}

// writeMatchLogs is the steps that finish an object's logs. matched is nil if there was nothing to match.
func (l *load) writeMatchLogs(ctx context.Context, log matchlog.Log, matched *linkage.Matched) error {
	if log.ListsMatches() && (matched == nil || numbers.Sum(log.Feed.Known) > 0) {
		err := l.steps.Each(ctx, l.parts, func(number int) error {
			t, err := resolvedTable(number).Get(ctx, l.run.Staging)
			if err != nil {
				return err
			}
			return log.StageUnmatched(ctx, matched, number, t.VIDs.Take(l.loggedKnownKeys(t, log.Linker.Object.Name)))
		})
		if err != nil {
			return err
		}
	}
	return l.steps.Do(ctx, func() error { return log.Publish(ctx, matched) })
}

// loggedKnownKeys returns, in key order, those of an object that matched by key, if a match log lists them.
func (l *load) loggedKnownKeys(t *keyTable, object string) []int32 {
	if !slices.Contains(l.source.Logs.Match, object) {
		return nil
	}
	return t.inKeyOrder(func(key int) bool {
		return t.VIDs[key] != 0 && t.has(key, hasOwnRow) && l.objectOf(t, key) == object
	})
}

// loggedRecords is the match log's Read.
func (l *load) loggedRecords(
	ctx context.Context, object string, input *objectInput, numbers []int32, fields []match.Field,
) ([]matchlog.Records, error) {
	var all []matchlog.Records
	first := 0
	// The lists of new keys come first, and then those of known ones.
	for list, count := range slices.Concat(input.New, input.Known) {
		end, _ := slices.BinarySearch(numbers, int32(first+count))
		if end > 0 {
			records := matchlog.Records{Numbers: numbers[:end]}
			if err := l.readLogged(ctx, object, list, first, fields, &records); err != nil {
				return nil, err
			}
			all = append(all, records)
		}
		numbers = numbers[end:]
		first += count
	}
	return all, nil
}

// readLogged fills in some records from one list of keys, whose own numbers start at first.
func (l *load) readLogged(
	ctx context.Context, object string, list, first int, fields []match.Field, records *matchlog.Records,
) error {
	number := list % l.parts
	p, partErr := l.stagedPart(ctx, resolvedTable(number))
	listed, keysErr := stagedNewKeys(object, number).Get(ctx, l.run.Staging)
	if err := errors.Join(partErr, keysErr); err != nil {
		return err
	}
	if list >= l.parts {
		listed = l.loggedKnownKeys(&p.keyTable, object)
	}
	keys := make([]int32, len(records.Numbers))
	for i, record := range records.Numbers {
		keys[i] = listed[int(record)-first]
		name := l.name(&p.keyTable, int(keys[i]))
		// The part's other keys must not stay in memory.
		name.Value = strings.Clone(name.Value)
		records.Keys = append(records.Keys, name)
	}
	if err := l.readRows(ctx, number, p, keys); err != nil {
		return err
	}
	records.Rows = incoming(&p.keyTable, p.pieces, keys, fields)
	return nil
}

// childrenSent returns the child contributions that the entity's rows stood for, in file order.
func (a *applier) childrenSent() []matchlog.Sent {
	results := slices.DeleteFunc(slices.Clone(a.results), func(r result) bool {
		return a.entries[r.entry].object.Kind == model.Entity
	})
	slices.SortStableFunc(results, func(x, y result) int { return cmp.Compare(x.fileRow, y.fileRow) })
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
