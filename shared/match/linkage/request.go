package linkage

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/match"
)

// Request says what to match.
type Request struct {
	Mode match.Mode
	// Incoming counts a load's rows in each of its parts, and Rows passes one part's to use, in order.
	Incoming []int
	Rows     func(part int, use func(match.Rows) error) error
	// Changed describes, in parts of their own, the stored records whose values the load changes. ChangedRows returns
	// one part's new state, each record whole, as Stored gives them for Fields. They replace the stored versions, and
	// look for matches as incoming rows do.
	Changed     []Size
	ChangedRows func(part int) ([]StoredRows, error)
	// Rematch lets stored records end in one cluster, whose root is then the master row of the lowest VID. They
	// meet through an incoming row, through a Changed record or, if the Outcome is Retrained, directly. Those that
	// only may match are among the Outcome's Asks. Without it, stored records neither join nor are asked about.
	Rematch bool
	// VIDs returns, sorted and not nil, the only stored entities that a deduplication looks at.
	// Such a part of the hub trains a model only if there is none.
	VIDs func() ([]int64, error)
	// Together returns the pairs of VIDs that must be in one Outcome, if both are compared at all. It may be nil.
	Together func() ([][2]int64, error)
	// Everyone puts every row in some Outcome. Otherwise one that stands alone and matches nothing may be in none.
	Everyone bool
	// Apart lists pairs of VIDs that must not merge.
	Apart [][2]int64
	// Holds says which stored records may lose the rows that do not belong in them. It needs Rematch.
	Holds Holds
}

// Size counts some stored records, and the rows that they have for the matcher.
type Size struct{ Records, Rows int }

// SizeOf counts some.
func SizeOf(all []StoredRows) (size Size) {
	for _, stored := range all {
		size.Rows += len(stored.Groups)
		for _, leads := range stored.Master {
			if leads {
				size.Records++
			}
		}
	}
	return size
}

func (r *Request) incoming() (rows int) {
	for _, some := range r.Incoming {
		rows += some
	}
	return rows
}

func (r *Request) changed() (size Size) {
	for _, some := range r.Changed {
		size.Records += some.Records
		size.Rows += some.Rows
	}
	return size
}

// size counts the rows and records that look for a match.
func (r *Request) size() int { return r.incoming() + r.changed().Records }

// Fields lists what Stored must give of a record for it to be matched.
func (l *Linker) Fields() []match.Field {
	return slices.Concat(l.Matcher.Fields(), l.Matcher.FilterFields())
}
