package steward

import (
	"context"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Pair is two records side by side, with each child beside the other record's most like it.
type Pair struct {
	Records [2]Summary `json:"records"`
	// Warnings say why a merge may be a mistake.
	Warnings []string `json:"warnings"`
	// Sections has the records' own values, and then each pair of children.
	Sections []Section `json:"sections"`
}

// Section is the values of two entities or two children. A child with no counterpart has blanks beside it.
type Section struct {
	Object string `json:"object"`
	// Same says that two children are duplicates, which a merge makes one.
	Same   bool          `json:"same"`
	Fields []PairedField `json:"fields"`
}

// PairedField is a field that either record has a value for. A relationship's parent is given by its name.
type PairedField struct {
	Name   string    `json:"name"`
	Values [2]string `json:"values"`
	// Same says that the values are equal, apart from letter case or the way in which an address is written.
	Same bool `json:"same"`
}

// Compare sets two records that could merge side by side.
func (d Desk) Compare(ctx context.Context, one, other string) (Pair, error) {
	s, queue, err := d.queue(ctx)
	if err != nil {
		return Pair{}, err
	}
	a, b, err := mergeable(ctx, s, one, other)
	if err != nil {
		return Pair{}, err
	}
	return pairOf(ctx, s, queue, a, s.Deriver().AsRecord(b))
}

func pairOf(ctx context.Context, s *master.Snapshot, queue *suspect.Queue, a, b *record.Entity) (Pair, error) {
	parents, err := summarise(ctx, s, slices.Concat(a.Parents(), b.Parents()))
	p := pairer{country: a.Country(), parents: parents}
	pair := Pair{Records: [2]Summary{SummaryOf(a), SummaryOf(b)}, Warnings: mergeWarnings(queue, a, b)}
	pair.Sections = []Section{p.section(a.Object, a.Master.Values, b.Master.Values)}
	for _, object := range s.Model.Children() {
		pair.Sections = append(pair.Sections, p.children(object, valuesOfEach(a, object), valuesOfEach(b, object))...)
	}
	return pair, err
}

func valuesOfEach(e *record.Entity, object *model.Object) [][]string {
	var all [][]string
	for _, child := range e.Children {
		if child.Object.Name == object.Name {
			all = append(all, child.Values)
		}
	}
	return all
}

type pairer struct {
	country string
	parents map[int64]Summary
}

// children pairs the duplicates first, and then each of the rest with the one that shares most values.
func (p pairer) children(object *model.Object, ours, theirs [][]string) []Section {
	var duplicates, others []Section
	var identities []string
	for _, values := range theirs {
		identities = append(identities, p.identity(object, values))
	}
	var rest [][]string
	for _, values := range ours {
		at := slices.Index(identities, p.identity(object, values))
		if at < 0 {
			rest = append(rest, values)
			continue
		}
		section := p.section(object, values, theirs[at])
		section.Same = true
		duplicates = append(duplicates, section)
		theirs = slices.Delete(theirs, at, at+1)
		identities = slices.Delete(identities, at, at+1)
	}
	blank := make([]string, len(object.Fields))
	for _, values := range rest {
		nearest := blank
		if len(theirs) > 0 {
			at := mostAlike(values, theirs)
			nearest = theirs[at]
			theirs = slices.Delete(theirs, at, at+1)
		}
		others = append(others, p.section(object, values, nearest))
	}
	for _, values := range theirs {
		others = append(others, p.section(object, blank, values))
	}
	return append(duplicates, others...)
}

func (p pairer) identity(object *model.Object, values []string) string {
	return string(record.AppendIdentity(nil, &record.Contribution{Object: object, Values: values}, p.country))
}

func mostAlike(values []string, candidates [][]string) int {
	best, mostShared := 0, 0
	for at, candidate := range candidates {
		shared := 0
		for field, value := range values {
			if value != "" && strings.EqualFold(value, candidate[field]) {
				shared++
			}
		}
		if shared > mostShared {
			best, mostShared = at, shared
		}
	}
	return best
}

func (p pairer) section(object *model.Object, a, b []string) Section {
	section := Section{Object: object.Name, Fields: []PairedField{}}
	for _, field := range object.Fields {
		one, other := a[field.Index], b[field.Index]
		if field.Inactive || one+other == "" {
			continue
		}
		same := strings.EqualFold(one, other)
		if !same && one != "" && other != "" && slices.Contains(object.Identity, field) {
			same = record.Comparable(field, one, p.country) == record.Comparable(field, other, p.country)
		}
		values := [2]string{shown(one), shown(other)}
		if field == object.ParentVID {
			values = [2]string{p.parentName(one), p.parentName(other)}
		}
		section.Fields = append(section.Fields, PairedField{field.Name, values, same})
	}
	return section
}

func (p pairer) parentName(text string) string {
	vid, _ := ParseVID(text)
	if parent, known := p.parents[vid]; known {
		return parent.named()
	}
	return text
}
