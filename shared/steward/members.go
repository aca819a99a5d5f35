package steward

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"unsafe"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// memberIndex finds the records below an organisation. The store keeps an affiliation with its child alone, so this
// is made from every range. A long-lived process keeps each range's part until that range changes.
type memberIndex struct {
	privacy record.Privacy
	ranges  []master.Range
	// affiliations has those of each range.
	affiliations []affiliations
}

// affiliations are those in use of one range's live records, in order of parent and child.
type affiliations []affiliation

type affiliation struct {
	Link
	// protection is the child's.
	protection record.Protection
}

func (a affiliations) Memory() int64 { return int64(cap(a)) * int64(unsafe.Sizeof(affiliation{})) }

func (v View) members(ctx context.Context) (index memberIndex, err error) {
	s := v.snapshot
	index = memberIndex{privacy: v.privacy, ranges: s.AllRanges()}
	index.affiliations, err = parallel.Map(ctx, index.ranges,
		func(ctx context.Context, r master.Range) (affiliations, error) {
			return master.FromRange(s, r, "affiliations", func() (affiliations, error) { return readAffiliations(ctx, s, r) })
		})
	return index, err
}

func readAffiliations(ctx context.Context, s *master.Snapshot, r master.Range) (affiliations, error) {
	if !slices.ContainsFunc(r.Parts, func(p master.Part) bool { return p.Files[model.ParentHCO].Rows > 0 }) {
		return nil, nil
	}
	chunk, err := s.Read(ctx, r, master.Selection{
		Children: func(o *model.Object) bool { return o.Name == model.ParentHCO },
		Fields: func(o *model.Object, f *model.Field) bool {
			return f == o.ParentVID || f == o.Status || f.Name == model.RecordState
		},
	})
	if err != nil {
		return nil, err
	}
	owners, t := chunk.Entity(), chunk.Table(model.ParentHCO)
	parents, statuses := t.Column(t.Object.ParentVID), t.Column(t.Object.Status)
	var found affiliations
	for row, child := range t.Owner {
		parent, known := ParseVID(parents.At(row))
		active := t.Is(row, master.Master) && t.Live(row) && cmp.Or(statuses.At(row), model.Active) == model.Active
		owner, _ := slices.BinarySearch(owners.Owner, child)
		if known && active && owners.Live(owner) {
			found = append(found, affiliation{Link{child, parent}, t.Protection(row)})
		}
	}
	slices.SortFunc(found, func(a, b affiliation) int {
		return cmp.Or(cmp.Compare(a.Parent, b.Parent), cmp.Compare(a.Child, b.Child))
	})
	return slices.Compact(found), nil
}

// of returns, in order, the records of an object that are directly below a parent and are not withheld.
func (x memberIndex) of(parent int64, object string) []int64 {
	var vids []int64
	for i, all := range x.affiliations {
		if x.ranges[i].Object != object {
			continue
		}
		at := sort.Search(len(all), func(at int) bool { return all[at].Parent >= parent })
		for ; at < len(all) && all[at].Parent == parent; at++ {
			if !x.privacy.Withholds(all[at].protection) {
				vids = append(vids, all[at].Child)
			}
		}
	}
	return vids
}

// count returns how many records of each object are directly below a parent.
func (x memberIndex) count(parent int64) map[string]int {
	counts := map[string]int{}
	for _, r := range x.ranges {
		if _, counted := counts[r.Object]; !counted {
			counts[r.Object] = len(x.of(parent, r.Object))
		}
	}
	return counts
}
