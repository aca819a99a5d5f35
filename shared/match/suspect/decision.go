package suspect

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Decision is a steward's word that some records are one, or are different. It
// names the keys that they had, because keys outlast merges, unmerges and undos.
type Decision struct {
	// Revision made the decision. It is 0 for a rejection carried over from format 1.
	Revision int64
	Object   string
	Same     bool
	// Sides has the keys of each record.
	Sides [][]Member
}

func (d Decision) separates() bool { return !d.Same }

// Member is one of the keys in a decision.
type Member struct {
	Key record.Key
	// Contribution is the ID of what the source sent under the key.
	Contribution int64
	// VID is the record that has the key now, or 0 if an undo has removed it.
	VID int64
}

// Decisions are all that stewards have decided, oldest first.
type Decisions []Decision

// sideOf returns an entity's keys.
func sideOf(e *record.Entity) []Member {
	var side []Member
	for _, c := range e.Sources {
		if c.Key.Value != "" {
			side = append(side, Member{Key: c.Key, Contribution: c.ID, VID: e.VID})
		}
	}
	return side
}

// pair is two VIDs, the lower first.
type pair = [2]int64

func pairOf(a, b int64) pair { return pair{min(a, b), max(a, b)} }

// Apart returns the pairs of a snapshot's records that must never merge automatically.
func Apart(ctx context.Context, snapshot *master.Snapshot) ([][2]int64, error) {
	decisions, err := loadDecisions(ctx, snapshot, Decision.separates)
	return decisions.Apart(), err
}

// Apart returns, sorted, the pairs of VIDs whose records hold keys that a steward
// called different. Keys that a steward has since merged after all give no pair.
func (ds Decisions) Apart() [][2]int64 {
	var pairs []pair
	for _, d := range ds {
		if d.Same {
			continue
		}
		d.eachTwoSides(func(one, other []Member) {
			others := recordsOf(other)
			for _, a := range recordsOf(one) {
				for _, b := range others {
					pairs = append(pairs, pairOf(a, b))
				}
			}
		})
	}
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return p[0] == p[1] })
	slices.SortFunc(pairs, func(a, b pair) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(pairs)
}

// ApartFromAbsent returns, for each key that an undo has removed, those that a steward called different from it.
func (ds Decisions) ApartFromAbsent(object string) map[record.Key][]Member {
	apart := map[record.Key][]Member{}
	note := func(side, others []Member) {
		for _, member := range side {
			if member.VID == 0 {
				apart[member.Key] = append(apart[member.Key], others...)
			}
		}
	}
	for _, d := range ds {
		if d.Object == object && !d.Same {
			d.eachTwoSides(func(one, other []Member) {
				note(one, other)
				note(other, one)
			})
		}
	}
	return apart
}

func (d Decision) eachTwoSides(visit func(one, other []Member)) {
	for i, one := range d.Sides {
		for _, other := range d.Sides[i+1:] {
			visit(one, other)
		}
	}
}

// recordsOf returns the VIDs that now have any of some keys.
func recordsOf(side []Member) []int64 {
	var vids []int64
	for _, member := range side {
		if member.VID != 0 {
			vids = append(vids, member.VID)
		}
	}
	slices.Sort(vids)
	return slices.Compact(vids)
}

// Joined returns the groups of keys that a steward made one record, and that
// still are. Matching must neither split nor question a group. No key is in two.
func (ds Decisions) Joined() [][]Member {
	var groups [][]Member
	grouped := map[int64]bool{}
	// A later merge names every key of both records, so it takes in the earlier ones.
	for _, d := range slices.Backward(ds) {
		for _, group := range d.stillJoined() {
			if slices.ContainsFunc(group, func(m Member) bool { return grouped[m.Contribution] }) {
				continue
			}
			for _, member := range group {
				grouped[member.Contribution] = true
			}
			groups = append(groups, group)
		}
	}
	return groups
}

// stillJoined returns a merge's keys in each record that has some from both sides.
func (d Decision) stillJoined() [][]Member {
	if !d.Same {
		return nil
	}
	members, sides := map[int64][]Member{}, map[int64]int{}
	for _, side := range d.Sides {
		for _, member := range side {
			members[member.VID] = append(members[member.VID], member)
		}
		for _, vid := range recordsOf(side) {
			sides[vid]++
		}
	}
	var groups [][]Member
	for _, vid := range slices.Sorted(maps.Keys(sides)) {
		if sides[vid] > 1 {
			groups = append(groups, members[vid])
		}
	}
	return groups
}

// Label is the last word on two keys that are both in the store.
type Label struct {
	Object string
	Keys   [2]Member
	Same   bool
}

// labelsPerSide keeps one decision on a record with hundreds of keys from outweighing all the others.
const labelsPerSide = 10

// Labels returns each pair of keys that a steward has decided on, in order of contribution.
func (ds Decisions) Labels() []Label {
	latest := map[pair]Label{}
	for _, d := range ds {
		d.eachTwoSides(func(one, other []Member) {
			for _, a := range one[:min(len(one), labelsPerSide)] {
				for _, b := range other[:min(len(other), labelsPerSide)] {
					latest[pairOf(a.Contribution, b.Contribution)] = Label{d.Object, [2]Member{a, b}, d.Same}
				}
			}
		})
	}
	maps.DeleteFunc(latest, func(_ pair, l Label) bool { return l.Keys[0].VID == 0 || l.Keys[1].VID == 0 })
	return slices.SortedFunc(maps.Values(latest), func(a, b Label) int {
		return cmp.Or(
			cmp.Compare(a.Keys[0].Contribution, b.Keys[0].Contribution),
			cmp.Compare(a.Keys[1].Contribution, b.Keys[1].Contribution))
	})
}

// members returns every member of every decision about an object, for the caller to change.
func (ds Decisions) members(object string) []*Member {
	var members []*Member
	for _, d := range ds {
		if d.Object != object {
			continue
		}
		for _, side := range d.Sides {
			for i := range side {
				members = append(members, &side[i])
			}
		}
	}
	return members
}

// isSpent reports whether fewer than two sides have a key, so that the decision says nothing.
func (d Decision) isSpent() bool {
	sides := 0
	for _, side := range d.Sides {
		sides += min(len(side), 1)
	}
	return sides < 2
}
