package steward

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Hierarchy is a record among the organisations above it, and those directly below. Ended affiliations do not count.
type Hierarchy struct {
	// Nodes has the record first.
	Nodes []Node `json:"nodes"`
	Links []Link `json:"links"`
}

// Node is a record in a Hierarchy.
type Node struct {
	Summary
	// Members counts, by object, the records that are directly below it.
	Members map[string]int `json:"members"`
}

// Link is an affiliation in a Hierarchy.
type Link struct {
	Child  int64 `json:"child,string"`
	Parent int64 `json:"parent,string"`
}

// The most links that a Hierarchy has above and below its record. No drawing of more could be read.
const (
	mostLinksAbove = 200
	mostLinksBelow = 12
)

// Hierarchy returns that of the entity which a reference leads to.
func (d Desk) Hierarchy(ctx context.Context, ref string) (Hierarchy, error) {
	view, e, err := d.visibleRecord(ctx, ref)
	if err != nil {
		return Hierarchy{}, err
	}
	links, err := view.linksAbove(ctx, e)
	if err != nil {
		return Hierarchy{}, err
	}
	members, err := view.members(ctx)
	if err != nil {
		return Hierarchy{}, err
	}
	links = pageOf(links, Page{Limit: mostLinksAbove})
	for _, child := range pageOf(members.of(e.VID, model.HCO), Page{Limit: mostLinksBelow}) {
		links = append(links, Link{child, e.VID})
	}
	vids := []int64{e.VID}
	for _, link := range links {
		vids = append(vids, link.Child, link.Parent)
	}
	found, err := view.Summaries(ctx, vids)
	hierarchy := Hierarchy{Links: append([]Link{}, links...)}
	for _, summary := range inOrder(found, vids) {
		hierarchy.Nodes = append(hierarchy.Nodes, Node{summary, members.count(summary.VID)})
	}
	return hierarchy, err
}

// linksAbove returns the affiliations by which an entity reaches each organisation above it, nearest first.
func (v View) linksAbove(ctx context.Context, e *record.Entity) ([]Link, error) {
	var links []Link
	seen := map[int64]bool{}
	for level := []*record.Entity{e}; len(level) > 0; {
		var found []Link
		var vids []int64
		for _, child := range level {
			seen[child.VID] = true
			for _, parent := range slices.Sorted(maps.Keys(activeParents(child))) {
				found = append(found, Link{child.VID, parent})
				vids = append(vids, parent)
			}
		}
		parents, err := v.snapshot.Get(ctx, vids...)
		if err != nil {
			return nil, err
		}
		level = nil
		for _, link := range found {
			parent := parents[link.Parent]
			if parent == nil || v.privacy.Withholds(parent.Protection()) {
				continue
			}
			links = append(links, link)
			if !seen[parent.VID] {
				level = append(level, parent)
			}
			seen[parent.VID] = true
		}
	}
	return links, nil
}

// activeParents returns an entity's affiliations that are in use, by the organisation that each names.
func activeParents(e *record.Entity) map[int64][]*record.Record {
	parents := map[int64][]*record.Record{}
	for i := range e.Children {
		if child := &e.Children[i]; child.Object.Name == model.ParentHCO && child.InUse() {
			parents[child.Parent()] = append(parents[child.Parent()], child)
		}
	}
	return parents
}

// Member is a doctor or another record with an affiliation to some organisation.
type Member struct {
	Summary
	// Relationships has the type of each such affiliation that has one.
	Relationships []string `json:"relationships"`
	Primary       bool     `json:"primary"`
}

// Members returns a page of one object's records that are directly below an organisation, oldest
// first, and how many there are in all. A blank object stands for HCPs.
func (d Desk) Members(ctx context.Context, ref, objectName string, page Page) (found []Member, total int, err error) {
	object, err := entityObject(d.Config, objectName)
	if err != nil {
		return nil, 0, err
	}
	view, parent, err := d.visibleRecord(ctx, ref)
	if err != nil {
		return nil, 0, err
	}
	members, err := view.members(ctx)
	if err != nil {
		return nil, 0, err
	}
	vids := members.of(parent.VID, object.Name)
	entities, err := view.snapshot.Get(ctx, pageOf(vids, page)...)
	found = []Member{}
	for _, vid := range slices.Sorted(maps.Keys(entities)) {
		found = append(found, memberOf(parent.VID, entities[vid].Concealed(view.privacy)))
	}
	return found, len(vids), err
}

func memberOf(parent int64, e *record.Entity) Member {
	member := Member{Summary: SummaryOf(e), Relationships: []string{}}
	for _, affiliation := range activeParents(e)[parent] {
		member.Primary = member.Primary || affiliation.Values[affiliation.Object.Primary.Index] == model.Yes
		if kind := affiliation.Value("relationship_type__v"); kind != "" {
			member.Relationships = append(member.Relationships, kind)
		}
	}
	return member
}
