package cluster

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// Entities says which rows belong to records that exist already.
type Entities struct {
	// numbers gives each row's entity, counted from 1, or 0 for none.
	numbers []int32
	// Entity n has the rows members[ends[n-1]:ends[n]].
	members, ends []int32
	vids          []int64
	directory     []bool
	holds         []byte
	// repeats marks, by row, those that are identical to another of their entity, and outdated master rows.
	repeats []bool
}

// NewEntities returns Entities for so many rows, none of which has one yet. members is how many will.
func NewEntities(rows, members int) Entities {
	if members == 0 {
		return Entities{}
	}
	return Entities{
		numbers: make([]int32, rows), members: make([]int32, 0, members), repeats: make([]bool, rows),
		ends: make([]int32, 1, members+1), vids: make([]int64, 1, members+1), directory: make([]bool, 1, members+1),
		holds: make([]byte, 1, members+1),
	}
}

// Pass writes or reads the entities.
func (e *Entities) Pass(s *wire.Stream) {
	wire.List(s, &e.numbers)
	wire.List(s, &e.members)
	wire.List(s, &e.ends)
	wire.List(s, &e.vids)
	wire.List(s, &e.directory)
	wire.List(s, &e.holds)
	wire.List(s, &e.repeats)
}

// Add puts a row in an entity. An entity's rows must be added together, its master row first.
func (e *Entities) Add(row int32, vid int64, directory bool, hold Hold) {
	last := len(e.vids) - 1
	if last == 0 || e.vids[last] != vid || e.directory[last] != directory {
		e.ends = append(e.ends, 0)
		e.vids = append(e.vids, vid)
		e.directory = append(e.directory, directory)
		e.holds = append(e.holds, byte(hold))
		last++
	}
	e.members = append(e.members, row)
	e.numbers[row] = int32(last)
	e.ends[last] = int32(len(e.members))
}

// Rows returns the rows of all entities, those of each together.
func (e *Entities) Rows() []int32 { return e.members }

// MarkRepeat notes that a row is identical to another of its entity.
func (e *Entities) MarkRepeat(row int32) { e.repeats[row] = true }

// IsRepeat reports whether a row has been marked so.
func (e *Entities) IsRepeat(row int32) bool { return e.Has(row) && e.repeats[row] }

// Has reports whether a row belongs to an entity.
func (e *Entities) Has(row int32) bool { return len(e.members) > 0 && e.numbers[row] != 0 }

// Same reports whether two rows belong to one entity.
func (e *Entities) Same(a, b int32) bool { return e.Has(a) && e.numbers[a] == e.numbers[b] }

// InDirectory reports whether a row belongs to a directory record.
func (e *Entities) InDirectory(row int32) bool { return e.Has(row) && e.directory[e.numbers[row]] }

// Leader returns the master row of a row's entity, or the row itself if it has none.
func (e *Entities) Leader(row int32) int32 {
	if !e.Has(row) {
		return row
	}
	return e.members[e.ends[e.numbers[row]-1]]
}

// Others returns the rows of a row's entity other than its leader.
func (e *Entities) Others(row int32) []int32 {
	if !e.Has(row) {
		return nil
	}
	return e.members[e.ends[e.numbers[row]-1]+1 : e.ends[e.numbers[row]]]
}

// Distinct returns, oldest first, the rows of a row's entity that sources sent, without repeats. An entity with one
// source has only its master row, and so none.
func (e *Entities) Distinct(row int32) []int32 {
	return slices.DeleteFunc(slices.Clone(e.Others(row)), func(other int32) bool { return e.repeats[other] })
}

// Hold returns the hold on a row's entity. A row with none is Firm.
func (e *Entities) Hold(row int32) Hold {
	if !e.Has(row) {
		return Firm
	}
	return Hold(e.holds[e.numbers[row]])
}

// without returns the entities less the marked rows. A master row may go only with all the others.
func (e *Entities) without(gone []bool) *Entities {
	left := NewEntities(len(e.numbers), len(e.members))
	for _, row := range e.members {
		if !gone[row] {
			left.Add(row, e.vid(row), e.InDirectory(row), e.Hold(row))
			left.repeats[row] = e.repeats[row]
		}
	}
	return &left
}

func (e *Entities) vid(row int32) int64 { return e.vids[e.numbers[row]] }

// Describe sets a profile to a leader's whole entity, as if its sources' rows had just been merged. It works in two
// spare profiles.
func (e *Entities) Describe(scorer *score.Scorer, p *score.Profile, leader int32, row, joined *score.Profile) {
	others := e.Others(leader)
	if len(others) == 0 {
		scorer.Describe(p, leader)
		return
	}
	scorer.Describe(p, others[0])
	for _, other := range others[1:] {
		if !e.repeats[other] {
			scorer.Describe(row, other)
			scorer.Join(joined, p, row)
			*p, *joined = *joined, *p
		}
	}
	if e.repeats[leader] {
		return
	}
	scorer.Describe(row, leader)
	scorer.Extend(joined, p, row)
	*p, *joined = *joined, *p
}
