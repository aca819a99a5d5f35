package source

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/cluster"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// holdUnder gives the hold that each policy allows.
var holdUnder = map[config.Rematch]match.Hold{
	config.RematchMerge: cluster.Loose, config.RematchReview: cluster.Watched, config.RematchOff: cluster.Firm,
}

// heldRecord is a stored record, and the loosest hold on it once a load's rows are applied.
type heldRecord struct {
	VID  int64
	Hold match.Hold
}

// appendHeld adds a record that could have been parted, if the load confirms it or opts it out.
func appendHeld(held []heldRecord, before, after *record.Entity) []heldRecord {
	switch {
	case len(before.Sources) < 2 || !before.IsProvisional():
		return held
	case !after.IsProvisional():
		return append(held, heldRecord{after.VID, cluster.Firm})
	case after.Own != 0:
		return append(held, heldRecord{after.VID, cluster.Watched})
	}
	return held
}

// holds says which of an object's records the load may part. Those that a steward joined stay whole. Those that a
// steward has told from another are for a steward to part.
func (l *load) holds(object string, decided suspect.Decisions, held []heldRecord) linkage.Holds {
	holds := linkage.Holds{
		Loosest: holdUnder[scorersLimit(l.source, object)],
		Feeds:   map[string]match.Hold{},
		Records: map[int64]match.Hold{},
	}
	for code, limit := range l.limitsByFeed(object) {
		holds.Feeds[code] = holdUnder[limit]
	}
	for _, decision := range decided {
		for _, member := range slices.Concat(decision.Sides...) {
			holds.Records[member.VID] = cluster.Watched
		}
	}
	for _, member := range slices.Concat(decided.Joined()...) {
		holds.Records[member.VID] = cluster.Firm
	}
	for _, r := range held {
		if earlier, limited := holds.Records[r.VID]; !limited || r.Hold < earlier {
			holds.Records[r.VID] = r.Hold
		}
	}
	return holds
}

// noteRuled notes which of the load's matches rest on a configured rule, and which merges on the scorer alone.
func (d *decider) noteRuled() {
	d.Provisional = map[int64]bool{}
	if scorersLimit(d.source, d.object) == config.RematchOff {
		return
	}
	for loser := range d.Merges {
		d.Provisional[loser] = true
	}
	d.Ruled = d.outcome.Ruled()
	for _, row := range d.Ruled {
		if origin := d.outcome.Origin(row); origin.Side == match.Hub {
			delete(d.Provisional, origin.VID)
		}
	}
}

// markProvisional marks the new keys and the merges that a later load may take back.
func (p *planner) markProvisional(object string, placed *placement, decided decisions) {
	if scorersLimit(p.source, object) == config.RematchOff {
		return
	}
	for row := range placed.flags {
		placed.mark(row, provisional)
	}
	for _, row := range decided.Ruled {
		if int(row) < len(placed.flags) {
			placed.flags[row] &^= uint16(provisional)
		}
	}
	if p.plan.Provisional == nil {
		p.plan.Provisional = map[int64]bool{}
	}
	maps.Copy(p.plan.Provisional, decided.Provisional)
}

// confirmingChanges returns an edit that also confirms a record if it changes the matched values of keys that have
// merged. People move and marry, and the rows that showed their keys to be one are then gone.
func (l *load) confirmingChanges(object string, edit func(*record.Entity) error) func(*record.Entity) error {
	matchedFields := sync.OnceValues(func() ([]match.Field, error) {
		linker, err := newLinker(l.run, object)
		if err != nil {
			return nil, err
		}
		return linker.Matcher.Fields(), nil
	})
	return func(e *record.Entity) error {
		if len(e.Sources) < 2 || !e.IsProvisional() {
			return edit(e)
		}
		fields, err := matchedFields()
		if err != nil {
			return err
		}
		newest := slices.MaxFunc(e.Sources, func(a, b record.Contribution) int { return cmp.Compare(a.ID, b.ID) }).ID
		before := hashKeysUpTo(e, newest, fields)
		err = edit(e)
		if hashKeysUpTo(e, newest, fields) != before {
			e.Confirm()
		}
		return err
	}
}

// hashKeysUpTo hashes what the matcher sees of the keys with IDs up to one, and of their children.
func hashKeysUpTo(e *record.Entity, newest int64, fields []match.Field) uint64 {
	var sum uint64
	for c := range e.Contributions {
		if hash := hashFields(c, fields); hash != 0 && cmp.Or(c.Via, c.ID) <= newest {
			sum += mix(hash, xxh3.HashString(c.Value(model.RecordState)))
		}
	}
	return sum
}
