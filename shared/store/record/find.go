package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Contributions yields the entity's own contributions, and then its children's.
func (e *Entity) Contributions(yield func(*Contribution) bool) {
	for _, sources := range [2][]Contribution{e.Sources, e.ChildSources} {
		for i := range sources {
			if !yield(&sources[i]) {
				return
			}
		}
	}
}

// Source returns the entity's own contribution with a key, or nil.
func (e *Entity) Source(key Key) *Contribution {
	for i := range e.Sources {
		if e.Sources[i].Key == key {
			return &e.Sources[i]
		}
	}
	return nil
}

// FirstSource returns the contribution that a live entity was made for or, if that has gone, its oldest with a key.
func (e *Entity) FirstSource() *Contribution {
	var first *Contribution
	for i := range e.Sources {
		c := &e.Sources[i]
		isEarlier := first == nil || cmp.Or(cmp.Compare(c.Former, first.Former), cmp.Compare(c.ID, first.ID)) < 0
		if c.System != Steward && isEarlier {
			first = c
		}
	}
	return first
}

// SourceWithID returns the entity's own contribution with an ID, or nil.
func (e *Entity) SourceWithID(id int64) *Contribution {
	for i := range e.Sources {
		if e.Sources[i].ID == id {
			return &e.Sources[i]
		}
	}
	return nil
}

// Record returns the entity's master record or its child with a VID, or nil.
func (e *Entity) Record(vid int64) *Record {
	if vid == e.VID {
		return &e.Master
	}
	if at := slices.IndexFunc(e.Children, func(r Record) bool { return r.VID == vid }); at >= 0 {
		return &e.Children[at]
	}
	return nil
}

// SourcesOf returns the contributions that feed one of a derived entity's records.
func (e *Entity) SourcesOf(r *Record) []Contribution {
	if r.VID == e.VID {
		return e.Sources
	}
	from := slices.IndexFunc(e.ChildSources, func(c Contribution) bool { return c.Record == r.VID })
	to := from
	for to < len(e.ChildSources) && e.ChildSources[to].Record == r.VID {
		to++
	}
	return e.ChildSources[from:to]
}

// Child returns this version of the entity's child with another's VID, or nil.
func (e *Entity) Child(other *Record) *Record {
	at, ok := slices.BinarySearchFunc(e.Children, other, func(r Record, other *Record) int {
		return cmp.Or(strings.Compare(r.Object.Name, other.Object.Name), cmp.Compare(r.VID, other.VID))
	})
	if !ok {
		return nil
	}
	return &e.Children[at]
}

// Contribution returns this version of the contribution with another's ID, or nil.
func (e *Entity) Contribution(other *Contribution) *Contribution {
	sources := e.ChildSources
	if other.Object == e.Object {
		sources = e.Sources
	}
	for i := range sources {
		if sources[i].ID == other.ID {
			return &sources[i]
		}
	}
	return nil
}

// Keyed returns the contributions that have a custom key: the entity's, then its children's.
func (e *Entity) Keyed() []*Contribution {
	var keyed []*Contribution
	for c := range e.Contributions {
		if c.Key.Value != "" {
			keyed = append(keyed, c)
		}
	}
	return keyed
}

// Parents returns the VIDs that the entity's relationships point at.
func (e *Entity) Parents() []int64 {
	var vids []int64
	for _, c := range e.ChildSources {
		if field := c.Object.ParentVID; field != nil && c.Values[field.Index] != "" {
			vid, _ := strconv.ParseInt(c.Values[field.Index], 10, 64)
			vids = append(vids, vid)
		}
	}
	return vids
}
