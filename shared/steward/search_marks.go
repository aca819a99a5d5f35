package steward

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// identified marks a value that may be the query's identifier. Each lower bit is for one of its words.
const identified column.Marks = 1 << maxWords

// marked is indexed for a process that keeps no index. A part's files list their distinct names and
// places, so it looks at each of those once.
func (s *searcher) marked(ctx context.Context, object *model.Object, part master.Part) ([]int64, error) {
	words, err := s.wordMarkerFor(ctx, object, part)
	if err != nil {
		return nil, err
	}
	markers := s.identifier.markers(object)
	if len(words.graders) > 0 {
		for _, f := range NameFields(object) {
			markers[f.Name] = either(markers[f.Name], words.inName)
		}
	}
	found, err := s.snapshot.Mark(ctx, part, object.Name, markers)
	if err != nil {
		return nil, err
	}
	isIncomplete := func(m column.Marked) bool { return m.Marks&identified == 0 && !words.isComplete(m.Marks) }
	if slices.ContainsFunc(found, isIncomplete) {
		places := map[string]column.Marker{}
		for _, name := range searchedPlaces {
			places[name] = words.inPlace
		}
		inPlaces, err := s.snapshot.Mark(ctx, part, model.Address, places)
		if err != nil {
			return nil, err
		}
		addMarks(found, inPlaces)
	}
	var vids []int64
	for _, m := range slices.DeleteFunc(found, isIncomplete) {
		vids = append(vids, m.Key)
	}
	return vids, nil
}

// addMarks gives entities the marks that they have in another list. Both are sorted.
func addMarks(found, others []column.Marked) {
	for i := range found {
		for ; len(others) > 0 && others[0].Key <= found[i].Key; others = others[1:] {
			if others[0].Key == found[i].Key {
				found[i].Marks |= others[0].Marks
			}
		}
	}
}

// either returns a marker that gives the marks of two, of which the first may be nil.
func either(first, second column.Marker) column.Marker {
	if first == nil {
		return second
	}
	return func(value string) column.Marks { return first(value) | second(value) }
}

// markers returns one for each column that could hold the identifier.
func (id identifier) markers(object *model.Object) map[string]column.Marker {
	markerOf := func(test func(string) bool) column.Marker {
		return func(value string) column.Marks {
			if test(value) {
				return identified
			}
			return 0
		}
	}
	markers := map[string]column.Marker{master.KeyValueColumn: markerOf(func(value string) bool {
		return id.is(value) || id.key.Value != "" && strings.EqualFold(value, id.key.Value)
	})}
	for _, f := range object.Fields {
		test := id.is
		if id.mayBePhoneIn(f) {
			test = id.phoneTest()
		}
		if id.mayBeIn(f) {
			markers[f.Name] = markerOf(func(cell string) bool { return anyIn(cell, test) })
		}
	}
	return markers
}

// wordMarker marks values with the words of a query that they have, as any of a part's countries reads them.
type wordMarker struct {
	graders []*grader
	// initials has those of the required words and their nicknames, as initialsOf gives them.
	initials uint32
}

func (m *wordMarker) add(g *grader) {
	if slices.ContainsFunc(m.graders, func(known *grader) bool { return known.readsAs(g.reading) }) {
		return
	}
	m.graders = append(m.graders, g)
	for i, w := range g.name.words {
		if g.required[i] {
			m.initials |= initialsOf(w.text + " " + strings.Join(g.forms[i], " "))
		}
	}
}

// initialsOf is lettersOf for the characters that may start a word.
func initialsOf(text string) (initials uint32) {
	starts := true
	for _, c := range []byte(text) {
		if c >= utf8.RuneSelf {
			return allLetters
		}
		if starts {
			initials |= 1 << (c % 32)
		}
		const lowerCase = 'a' - 'A'
		starts = (c|lowerCase)-'a' > 'z'-'a' && c-'0' > 9
	}
	return initials
}

func (s *searcher) wordMarkerFor(ctx context.Context, object *model.Object, part master.Part) (*wordMarker, error) {
	words := &wordMarker{}
	if s.identifier.isContact() {
		return words, nil
	}
	addCountry := func(code string) column.Marks {
		if s.admitsCountry(code) {
			words.add(&grader{reading: s.name.readingIn(code), name: s.name})
		}
		return 0
	}
	_, err := s.snapshot.Mark(ctx, part, object.Name, map[string]column.Marker{model.PrimaryCountry: addCountry})
	if len(words.graders) == 0 {
		// A file leaves out a column that is blank throughout.
		addCountry("")
	}
	return words, err
}

// readsAs reports whether the query's words find the same in two countries.
func (r *reading) readsAs(other *reading) bool {
	sameForms := slices.EqualFunc(r.forms[:], other.forms[:], slices.Equal)
	return r == other || r.title == other.title && r.required == other.required && sameForms
}

func (m *wordMarker) inName(value string) column.Marks {
	marks := m.marksOf(value, misspelt)
	if name := m.graders[0].name; name.unspaced {
		marks |= name.startsIn(value)
	}
	return marks
}

func (m *wordMarker) inPlace(value string) column.Marks { return m.marksOf(value, startOfWord) }

// marksOf marks the required words that a value has with some grade, or better.
func (m *wordMarker) marksOf(value string, least grade) (marks column.Marks) {
	if initialsOf(value)&m.initials == 0 {
		return 0
	}
	letters := lettersOf(value)
	for _, g := range m.graders {
		if !g.mayFind(letters) {
			continue
		}
		for i, found := range g.grade(value) {
			if found >= least && g.required[i] {
				marks |= 1 << i
			}
		}
	}
	return marks
}

// mayFind reports whether a value with some letters could have a required word, or a nickname of one.
func (g *grader) mayFind(letters uint32) bool {
	for i := range g.name.words {
		if g.required[i] && g.name.words[i].mayBeAmong(letters) {
			return true
		}
	}
	return slices.ContainsFunc(g.formLetters, func(form uint32) bool { return form&^letters == 0 })
}

// startsIn marks the words that could start in a name and run on into the next, as in an unspaced script.
func (n *typedName) startsIn(value string) (marks column.Marks) {
	folded := string(normal.Fold(nil, value))
	for i, w := range n.words {
		_, size := utf8.DecodeRuneInString(w.text)
		if w.slips > 0 {
			// Only its first byte has to be right.
			size = 1
		}
		if strings.Contains(folded, w.text[:size]) {
			marks |= 1 << i
		}
	}
	return marks
}

// isComplete reports whether some marks include all the words that one of the countries requires.
func (m *wordMarker) isComplete(marks column.Marks) bool {
	return slices.ContainsFunc(m.graders, func(g *grader) bool {
		for i, required := range g.required {
			if required && marks&(1<<i) == 0 {
				return false
			}
		}
		return true
	})
}
