package block

import (
	"math"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/table"
)

// Candidate is a field that data groups may use.
type Candidate struct {
	Field int
	Parts []Part
	// Bits is how much agreement on the field usually says, for when rows are too few to tell.
	Bits float64
	// Place marks the fields that all change when someone moves.
	Place bool
	// Expected marks a field that later loads may fill even if these rows do not.
	Expected bool
}

const (
	// leastRows is the smallest hub to plan for, so that groups suit a hub as it grows.
	leastRows = 10_000
	// worthPerRow and leastWorth price finding every duplicate, in comparisons.
	worthPerRow, leastWorth = 150, 6e7
	// keyCost prices making and storing one row's key, in comparisons.
	keyCost             = 0.5
	maxTerms, maxGroups = 3, 16
	// maxCandidates keeps the combinations few when very many fields are listed.
	maxCandidates = 20
)

// option is a possible data group.
type option struct {
	group Group
	finds pairSet
	// chance is the share of all pairs of rows that it would compare.
	chance   float64
	measured bool
}

// Choose adds data groups to the given ones while they find enough further duplicates
// to pay for their comparisons. It imagines duplicates with ordinary faults (blanks,
// slips, moves), and measures each group's cost on a sample of the table's rows.
func Choose(keyer *Keyer, sample []int32, candidates []Candidate, given []Group) []Group {
	// A table of the sample alone spares hashing every value for groups that are not chosen.
	sampled := NewKeyer(keyer.table.Take(sample), keyer.names)
	c := chooser{keyer: sampled, sample: table.Upto(len(sample)), rows: float64(max(keyer.table.Whole, leastRows))}
	unused := func(f Candidate) bool { return !f.Expected && !keyer.table.Filled(f.Field) }
	candidates = slices.DeleteFunc(slices.Clone(candidates), unused)
	fields := make([]imaginedField, min(len(candidates), maxCandidates))
	for i := range fields {
		fields[i] = c.imagine(candidates[i])
	}
	chosen := c.addCheap(slices.Clone(given), fields)
	// A field that is not filled yet must not stand in for one that is, so it comes second.
	filled := slices.DeleteFunc(slices.Clone(fields), func(f imaginedField) bool { return !keyer.table.Filled(f.Field) })
	return c.extend(c.extend(chosen, filled), fields)
}

// addCheap gives a group to each field that can afford one alone. Those find duplicates whatever their faults.
func (c *chooser) addCheap(chosen []Group, fields []imaginedField) []Group {
	const affordable = 0.01
	for _, field := range fields {
		for _, o := range slices.Backward(field.options) {
			if part := o.group[0].Part; (part == Plain || part == Building) && c.cost(o) <= affordable*c.worth() {
				if len(chosen) < maxGroups/2 && !o.coveredBy(chosen) {
					chosen = append(chosen, o.group)
				}
				break
			}
		}
	}
	return chosen
}

func (c *chooser) extend(chosen []Group, fields []imaginedField) []Group {
	options, wanted := combine(fields), c.matchable(fields)
	for _, o := range options {
		if o.coveredBy(chosen) {
			wanted.remove(&o.finds)
		}
	}
	for len(chosen) < maxGroups {
		best := c.best(options, &wanted)
		if best == nil {
			break
		}
		chosen = append(chosen, best.group)
		wanted.remove(&best.finds)
	}
	return chosen
}

func (o *option) coveredBy(groups []Group) bool {
	covers := func(a, b Term) bool { return a == b || a == Term{b.Field, Whole} && b.Part == Plain }
	return slices.ContainsFunc(groups, func(g Group) bool { return slices.EqualFunc(g, o.group, covers) })
}

func (c *chooser) worth() float64 { return max(worthPerRow*c.rows, leastWorth) }

func (c *chooser) cost(o *option) float64 { return o.chance * c.rows * c.rows / 2 }

type chooser struct {
	keyer    *Keyer
	sample   []int32
	rows     float64
	gatherer gatherer
}

// best returns the most profitable option. Costs start as estimates and are measured only for a leader.
func (c *chooser) best(options []*option, wanted *pairSet) *option {
	worth := c.worth() / imagined
	gains := make([]float64, len(options))
	for i, o := range options {
		gains[i] = worth*float64(wanted.shared(&o.finds)) - keyCost*c.rows
	}
	for {
		var best *option
		most := 0.0
		for i, o := range options {
			if profit := math.Round(gains[i] - c.cost(o)); profit > most {
				best, most = o, profit
			}
		}
		if best == nil || best.measured {
			return best
		}
		_, pairs := c.measure(best.group)
		best.chance, best.measured = max(best.chance, pairs/(allPairs(len(c.sample))+priorPairs)), true
	}
}

// priorPairs is the weight of what is assumed against what a sample shows.
const priorPairs = 1000

func allPairs(rows int) float64 { return float64(pairs(rows, rows, true)) }

// measure counts the sample's rows that have a key, and its pairs that share one.
func (c *chooser) measure(group Group) (placed int, sharing float64) {
	placed = len(c.sample)
	c.gatherer.add(c.keyer.Keys(group), c.sample, func(int32) { placed-- })
	c.gatherer.each(func(rows []int32) { sharing += allPairs(len(rows)) })
	return placed, sharing
}

// single returns a term's option, with the chance that two filled rows agree on it.
func (c *chooser) single(candidate Candidate, part Part) *option {
	group := Group{{candidate.Field, part}}
	assumed := math.Exp2(-candidate.Bits * part.share())
	placed, sharing := c.measure(group)
	return &option{group: group, chance: (sharing + priorPairs*assumed) / (allPairs(placed) + priorPairs)}
}

// combine adds every group of up to maxTerms terms from different fields.
func combine(fields []imaginedField) []*option {
	var singles []*option
	for _, field := range fields {
		singles = append(singles, field.options...)
	}
	options := slices.Clone(singles)
	for i := 0; i < len(options) && len(options[i].group) < maxTerms; i++ {
		base := options[i]
		for _, single := range singles {
			if term := single.group[0]; term.Field > base.group[len(base.group)-1].Field {
				o := &option{group: append(slices.Clip(base.group), term), chance: base.chance * single.chance}
				for w := range o.finds {
					o.finds[w] = base.finds[w] & single.finds[w]
				}
				options = append(options, o)
			}
		}
	}
	return options
}
