package feed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// Spelling reads the dates or numbers of one column of one file. How 03/04/2021
// or 1.234 is meant can show anywhere in the column, so it is used in three
// steps: gather the Clues of every chunk, Decide, and then Append each value.
type Spelling interface {
	// Clues returns, in order, the few of some trimmed values that show all that they do. lines numbers their rows.
	Clues(values *column.Text, lines column.Ints) []Clue
	// Decide takes the column's clues in order, and fails if a value could be read in two ways. The error gives the
	// line, the value and the option to set.
	Decide(clues []Clue) error
	// Append appends a value's canonical form. It is safe for concurrent use.
	// Before Decide, a date whose order is in doubt is an error.
	Append(dst []byte, value string) ([]byte, error)
}

// Clue is the first value in a column that showed something.
type Clue struct {
	Line  int64
	Value string
}

// CluesAsColumn returns the values and the lines of some clues.
func CluesAsColumn(clues []Clue) (values *column.Text, lines column.Ints) {
	values = &column.Text{}
	for _, c := range clues {
		values.Append(c.Value)
		lines = append(lines, c.Line)
	}
	return values, lines
}

func (c *Clue) note(value string, line int64) {
	if !c.seen() {
		*c = Clue{line, strings.Clone(value)}
	}
}

func (c *Clue) seen() bool { return c.Value != "" }

func (c *Clue) quoted() string { return Excerpt(c.Value) }

func seenClues(clues ...Clue) []Clue {
	slices.SortStableFunc(clues, func(a, b Clue) int { return cmp.Compare(a.Line, b.Line) })
	return slices.DeleteFunc(clues, func(c Clue) bool { return !c.seen() })
}
