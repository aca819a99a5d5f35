package record

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/model"
)

// deriveChildren groups duplicate child contributions into records, and leaves
// both in order of object and VID.
func (d *Deriver) deriveChildren(e *Entity) {
	if slices.ContainsFunc(e.ChildSources, followsSource) {
		d.assignWithCorrections(e)
	} else {
		d.grouper.assign(e.ChildSources, e.Country())
	}
	if !e.InHub() {
		return
	}
	if len(d.previous) > 1 {
		slices.SortStableFunc(d.previous, func(a, b Record) int { return cmp.Compare(a.VID, b.VID) })
	}
	for sources := e.ChildSources; len(sources) > 0; {
		first := &sources[0]
		n := 1
		for n < len(sources) && sources[n].Record == first.Record {
			n++
		}
		if !e.awaitsParent(first) {
			e.Children = append(e.Children, d.deriveChild(e, sources[:n]))
		}
		sources = sources[n:]
	}
	d.keepOnePrimary(e)
}

// deriveChild returns the record that some duplicates feed.
func (d *Deriver) deriveChild(e *Entity, sources []Contribution) Record {
	first := &sources[0]
	child := Record{Object: first.Object, VID: first.Record}
	var earlier []string
	at, existed := slices.BinarySearchFunc(d.previous, child.VID, func(r Record, vid int64) int {
		return cmp.Compare(r.VID, vid)
	})
	if existed {
		child.Stamp = d.previous[at].Stamp
		earlier = d.previous[at].Values
	}
	child.Values = d.survivors(e, sources, earlier)
	if parent := first.Object.ParentVID; parent != nil {
		// Values kept from a deactivated key must still follow the parent's merges.
		child.Values[parent.Index] = first.Values[parent.Index]
	}
	return child
}

// awaitsParent reports whether a relationship's parent is unknown, or is the
// entity itself, as after a merge with its parent.
func (e *Entity) awaitsParent(c *Contribution) bool {
	if c.Object.ParentVID == nil {
		return false
	}
	var own [len("-9223372036854775808")]byte
	parent := c.Values[c.Object.ParentVID.Index]
	return parent == "" || parent == string(strconv.AppendInt(own[:0], e.VID, 10))
}

// grouper decides which record each child contribution feeds.
type grouper struct {
	// text holds the members' identities.
	text    []byte
	members []member
	// claims maps a VID to the group that alone may take it.
	claims map[int64]int
}

// member is a child contribution in a group of duplicates.
type member struct {
	source   *Contribution
	identity []byte
	group    int
}

// assign sets each contribution's Record, and sorts them. A group of duplicates
// keeps a VID that one of them fed before, unless that VID is the ID of a
// contribution in another group, and otherwise takes its first member's ID.
func (g *grouper) assign(sources []Contribution, ownersCountry string) {
	if len(sources) <= 1 {
		for i := range sources {
			sources[i].Record = cmp.Or(sources[i].Record, sources[i].ID)
		}
		return
	}
	g.group(sources, ownersCountry)
	for members := g.members; len(members) > 0; {
		group := members[0].group
		n := 1
		for n < len(members) && members[n].group == group {
			n++
		}
		var vid int64
		for _, m := range members[:n] {
			earlier := m.source.Record
			claimant, claimed := g.claims[earlier]
			if earlier != 0 && (!claimed || claimant == group) && (vid == 0 || earlier < vid) {
				vid = earlier
			}
		}
		vid = cmp.Or(vid, members[0].source.ID)
		g.claims[vid] = group
		for _, m := range members[:n] {
			m.source.Record = vid
		}
		members = members[n:]
	}
	slices.SortFunc(sources, func(a, b Contribution) int { return cmp.Or(byRecord(a, b), cmp.Compare(a.ID, b.ID)) })
}

func byRecord(a, b Contribution) int {
	return cmp.Or(strings.Compare(a.Object.Name, b.Object.Name), cmp.Compare(a.Record, b.Record))
}

// group sorts the members so that duplicates are together, and numbers the groups.
func (g *grouper) group(sources []Contribution, ownersCountry string) {
	g.text = g.text[:0]
	g.members = g.members[:0]
	differ := addressesDiffer(sources)
	for i := range sources {
		from := len(g.text)
		// Copies of one address are duplicates as they stand, so they are spared the standardising.
		if differ || sources[i].Object.Name != model.Address {
			g.text = AppendIdentity(g.text, &sources[i], ownersCountry)
		}
		g.members = append(g.members, member{source: &sources[i], identity: g.text[from:]})
	}
	slices.SortFunc(g.members, func(a, b member) int {
		return cmp.Or(bytes.Compare(a.identity, b.identity), cmp.Compare(a.source.ID, b.source.ID))
	})
	// Clearing a map takes as long as the most that it ever held.
	const mostClaimsToClear = 64
	if g.claims == nil || len(g.claims) > mostClaimsToClear {
		g.claims = map[int64]int{}
	}
	clear(g.claims)
	for i := range g.members {
		m := &g.members[i]
		m.group = i
		if i > 0 && m.duplicates(g.members[i-1]) {
			m.group = g.members[i-1].group
		}
		g.claims[m.source.ID] = m.group
	}
}

// addressesDiffer reports whether some children include two addresses that are not plain copies.
func addressesDiffer(sources []Contribution) bool {
	var first *Contribution
	for i := range sources {
		switch c := &sources[i]; {
		case c.Object.Name != model.Address:
		case first == nil:
			first = c
		case c.Separate != first.Separate || !slices.Equal(c.Values, first.Values):
			return true
		}
	}
	return false
}

func (m *member) duplicates(other member) bool {
	return !m.source.Separate && !other.source.Separate && bytes.Equal(m.identity, other.identity)
}
