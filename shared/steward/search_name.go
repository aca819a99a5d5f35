package steward

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/match/similar"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// grade says how well a word of a query is found. Higher is better.
type grade uint8

const (
	notFound grade = iota
	startOfPlace
	inPlace
	misspelt
	startOfWord
	nickname
	wholeWord
	// wholeValue is a word that is all of a field, as Porter is not of Porter-Smith.
	wholeValue
)

// maxWords is how many of a query's words count.
const maxWords = 16

// grades has one for each word of a query.
type grades [maxWords]grade

func (g *grades) raiseTo(other grades) {
	for i := range g {
		g[i] = max(g[i], other[i])
	}
}

func (g grades) sum() (total int) {
	for _, one := range g {
		total += int(one)
	}
	return total
}

// typedName is a query's text, read as a name. It is safe for concurrent use.
type typedName struct {
	words     []word
	nicknames map[string][]string
	// unspaced is set for a script in which a family name and a given name are written as one word.
	unspaced bool

	mu       sync.Mutex
	readings map[string]*reading
}

// word is one of a query's, folded.
type word struct {
	text string
	// letters is as lettersOf gives it.
	letters uint32
	// slips is how many characters of it may be wrong.
	slips int
	// unspaced is as in typedName.
	unspaced bool
}

func newName(text string, nicknames map[string][]string) *typedName {
	// From these lengths, a word with one slip or with two is still seldom another word.
	const oneSlipFrom, twoSlipsFrom = 4, 9
	name := &typedName{nicknames: nicknames, readings: map[string]*reading{}}
	texts := strings.Fields(string(normal.Fold(nil, text)))
	for _, text := range texts[:min(len(texts), maxWords)] {
		script := normal.ScriptOf(text)
		w := word{text: text, letters: lettersOf(text), unspaced: script.Unspaced()}
		switch length := utf8.RuneCountInString(text); {
		case script.Dense(), strings.ContainsAny(text, "0123456789"):
		case length >= twoSlipsFrom:
			w.slips = 2
		case length >= oneSlipFrom:
			w.slips = 1
		}
		name.words = append(name.words, w)
		name.unspaced = name.unspaced || w.unspaced
	}
	return name
}

// reading is what a query's words mean in one country.
type reading struct {
	nicknames *normal.Nicknames
	// known has each word's place among the nicknames, and anyKnown is set if some word has one.
	known    [maxWords]normal.KnownName
	anyKnown bool
	// forms has, sorted, each word's nicknames and formal names, and formLetters what lettersOf gives for them all.
	forms       [maxWords][]string
	formLetters []uint32
	// Titles and degrees count only where a name has them whole. They and initials are not required.
	title, required [maxWords]bool
}

func (n *typedName) readingIn(code string) *reading {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.readings[code] == nil {
		n.readings[strings.Clone(code)] = n.read(normal.For(code))
	}
	return n.readings[code]
}

func (n *typedName) read(country *normal.Country) *reading {
	const additions = normal.Title | normal.Degree | normal.DegreeOrName
	r := &reading{nicknames: country.Nicknames(n.nicknames)}
	for i, w := range n.words {
		r.known[i] = r.nicknames.Find(w.text)
		if r.known[i] != 0 {
			r.anyKnown = true
			r.forms[i] = r.nicknames.Forms(r.known[i])
		}
		for _, form := range r.forms[i] {
			r.formLetters = append(r.formLetters, lettersOf(form))
		}
		roles := country.NameRoles(w.text)
		isInitial := len(w.text) == 1
		// In a name of two words, Ma or Do is the family name.
		isFamilyName := roles&normal.DegreeOrName != 0 && len(n.words) <= 2
		r.title[i] = roles&additions != 0 && !isFamilyName && !isInitial
		r.required[i] = !r.title[i] && !isInitial
	}
	if !slices.Contains(r.required[:], true) {
		for i := range n.words {
			r.title[i] = false
			r.required[i] = true
		}
	}
	return r
}

// graders makes one goroutine's grader for each country.
type graders struct {
	name      *typedName
	byCountry map[string]*grader
	last      *grader
}

func (all *graders) of(country string) *grader {
	if all.last != nil && all.last.country == country {
		return all.last
	}
	if all.byCountry == nil {
		all.byCountry = map[string]*grader{}
	}
	if all.byCountry[country] == nil {
		all.byCountry[country] = &grader{
			reading: all.name.readingIn(country), name: all.name, country: country, graded: map[string]grades{},
		}
	}
	all.last = all.byCountry[country]
	return all.last
}

// grader looks for a query's words in the values of one country's records.
type grader struct {
	*reading
	name    *typedName
	country string
	// graded remembers the values seen, since names repeat.
	graded map[string]grades
	folded []byte
}

// isBegun reports whether some required word has been found, and isComplete whether all have.
func (g *grader) isBegun(found grades) bool {
	for i := range g.name.words {
		if g.required[i] && found[i] != notFound {
			return true
		}
	}
	return false
}

func (g *grader) isComplete(found grades) bool {
	for i := range g.name.words {
		if g.required[i] && found[i] == notFound {
			return false
		}
	}
	return true
}

// addNames adds what a row's names have. The first of the fields is the one that may have a nickname.
func (g *grader) addNames(found *grades, t *master.Table, fields []*model.Field, row int) {
	for i, field := range fields {
		value := t.Fields[field.Index].At(row)
		mayBeNickname := i == 0 && g.anyKnown && len(fields) > 1
		if value != "" && (mayBeNickname || g.mayBeIn(value)) {
			found.raiseTo(g.remembered(value))
		}
	}
	if g.name.unspaced {
		found.raiseTo(g.grade(familyFirst(t, fields, row)))
	}
}

// familyFirst returns a row's names as an unspaced script writes them, or a blank if they are ASCII.
func familyFirst(t *master.Table, fields []*model.Field, row int) (name string) {
	beyondASCII := func(f *model.Field) bool { return lettersOf(t.Fields[f.Index].At(row)) == allLetters }
	if !slices.ContainsFunc(fields, beyondASCII) {
		return ""
	}
	for _, field := range fields {
		name = t.Fields[field.Index].At(row) + name
	}
	return name
}

// addPlace adds the words that a part of an address has, or starts with.
func (g *grader) addPlace(found *grades, value string) {
	if !g.mayBeIn(value) {
		return
	}
	for i, asName := range g.remembered(value) {
		switch {
		case asName >= wholeWord:
			found[i] = max(found[i], inPlace)
		case asName == startOfWord && g.required[i]:
			found[i] = max(found[i], startOfPlace)
		}
	}
}

// mayBeIn dismisses most values at a glance: those that lack too many of each word's letters.
func (g *grader) mayBeIn(value string) bool {
	letters := lettersOf(value)
	for i := range g.name.words {
		if g.name.words[i].mayBeAmong(letters) {
			return true
		}
	}
	return false
}

func (w *word) mayBeAmong(letters uint32) bool {
	return bits.OnesCount32(w.letters&^letters) <= w.slips
}

const allLetters = ^uint32(0)

// lettersOf returns a bit for each letter or digit of a text, in either case. Beyond ASCII it sets them all.
func lettersOf(text string) (letters uint32) {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return allLetters
		}
		letters |= 1 << (text[i] % 32)
	}
	return letters
}

func (g *grader) remembered(value string) grades {
	found, seen := g.graded[value]
	if !seen {
		found = g.grade(value)
		g.graded[value] = found
	}
	return found
}

func (g *grader) grade(value string) (found grades) {
	g.folded = normal.Fold(g.folded[:0], value)
	folded := string(g.folded)
	for text := range wordsOf(folded) {
		for i := range g.name.words {
			one := g.gradeWord(i, text)
			if one == wholeWord && text == folded {
				one = wholeValue
			}
			found[i] = max(found[i], one)
		}
	}
	return found
}

// wordsOf yields the words of a folded value and, if there are several, all of them run together.
func wordsOf(folded string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsSeq(folded) {
			if !yield(word) {
				return
			}
		}
		if strings.Contains(folded, " ") {
			yield(strings.ReplaceAll(folded, " ", ""))
		}
	}
}

// gradeWord compares the query's word at a position with one of a value's.
func (g *grader) gradeWord(i int, text string) grade {
	w := g.name.words[i]
	switch {
	case text == w.text:
		return wholeWord
	case g.title[i]:
		return notFound
	case strings.HasPrefix(text, w.text), w.unspaced && strings.Contains(text, w.text):
		return startOfWord
	case g.known[i] != 0 && g.nicknames.Related(g.known[i], g.nicknames.Find(text)):
		return nickname
	// People seldom get the first letter wrong.
	case w.slips > 0 && text[0] == w.text[0] && similar.Edits(text, w.text, w.slips) <= w.slips:
		return misspelt
	}
	return notFound
}
