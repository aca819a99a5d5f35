package column

import (
	"fmt"
	"slices"
)

// Marks is a set of bits, whose meaning is the caller's.
type Marks uint64

// Marker gives a value its marks, the same each time. It must not keep the value.
type Marker func(value string) Marks

// Marked is a key, with the marks of all its rows.
type Marked struct {
	Key   int64
	Marks Marks
}

// Mark returns, in order, the keys whose values get any marks from the markers of some text columns. It copies no
// values, and where a column has a dictionary it looks at each distinct one once. The file may lack a column.
func (s *Sorted) Mark(markers map[string]Marker) ([]Marked, error) {
	if s.other != nil {
		rewritten, err := keepRewritten(s.other)
		if err != nil {
			return nil, err
		}
		return rewritten.Mark(markers)
	}
	r := s.newReader()
	defer r.release()
	r.pages = len(s.keys)
	r.marks = slices.Grow(r.marks[:0], s.rows)[:s.rows]
	clear(r.marks)
	for i, c := range s.columns {
		var err error
		switch marker := markers[c.name]; {
		case marker == nil || c.values == intValues:
		case c.distinct > 0:
			err = r.markNumbered(i, marker)
		default:
			err = r.markValues(i, marker)
		}
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", c.name, err)
		}
	}
	return r.markedKeys()
}

func (r *sortedReader) marksIn(number int) []Marks {
	page := r.file.page(number)
	return r.marks[page.from:page.to]
}

func (r *sortedReader) markValues(i int, marker Marker) error {
	for number := range r.pages {
		values, err := r.decoded(i, number)
		if err != nil {
			return err
		}
		marks := r.marksIn(number)
		for row := range marks {
			marks[row] |= marker(values.Text.At(row))
		}
	}
	return nil
}

// markNumbered is markValues for a column with a dictionary. It reads no page unless some value has a mark.
func (r *sortedReader) markNumbered(i int, marker Marker) error {
	dictionary, err := r.decoded(i, r.pages)
	if err != nil {
		return err
	}
	r.dictionaryMarks = r.dictionaryMarks[:0]
	for n := range dictionary.Text.Len() {
		r.dictionaryMarks = append(r.dictionaryMarks, marker(dictionary.Text.At(n)))
	}
	if !anyMarks(r.dictionaryMarks) {
		return nil
	}
	for number, place := range r.file.columns[i].pages {
		page, err := r.fetch(i, place)
		if err != nil {
			return err
		}
		numbers, _ := unpack(page[1:], int(page[0]))
		marks := r.marksIn(number)
		for row := range marks {
			marks[row] |= r.dictionaryMarks[numbers.at(row)]
		}
	}
	return nil
}

func anyMarks(all []Marks) bool {
	return slices.ContainsFunc(all, func(marks Marks) bool { return marks != 0 })
}

func (r *sortedReader) markedKeys() (found []Marked, err error) {
	for number := range r.pages {
		if !anyMarks(r.marksIn(number)) {
			continue
		}
		keys, err := r.keysIn(number)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", r.file.columns[0].name, err)
		}
		for row, marks := range r.marksIn(number) {
			switch last := len(found) - 1; {
			case marks == 0:
			case last >= 0 && found[last].Key == keys[row]:
				found[last].Marks |= marks
			default:
				found = append(found, Marked{keys[row], marks})
			}
		}
	}
	return found, nil
}
