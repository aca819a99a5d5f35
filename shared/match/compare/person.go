package compare

import (
	"strings"
	"unicode/utf8"

	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/match/similar"
)

// Names compares the parts of people's names in one country.
type Names struct {
	Country   *normal.Country
	Nicknames *normal.Nicknames
}

// Name is a part of a person's name, with what has been looked up about it.
type Name struct {
	Text  string
	Known normal.KnownName
}

// Name looks a name up. Callers that compare it often keep the result.
func (n Names) Name(text string) Name { return Name{text, n.Nicknames.Find(text)} }

// IsInitial reports whether a name is one letter of an alphabet.
func IsInitial(name string) bool {
	_, size := utf8.DecodeRuneInString(name)
	return size == len(name) && !dense(name)
}

// Given compares two given or middle names.
func (n Names) Given(a, b Name) Level {
	if short, _ := shorterFirst(a.Text, b.Text); short != a.Text {
		a, b = b, a
	}
	if x, y, differ := n.inOneScript(a.Text, b.Text); differ {
		return acrossScripts(x, y, func() Level { return n.Given(n.Name(x), n.Name(y)) })
	}
	switch {
	case IsInitial(a.Text):
		return n.initial(a.Text, b)
	case a.Text == b.Text:
		return Exact
	case initialFirst(a.Text, b.Text), initialFirst(b.Text, a.Text):
		return Initial
	case a.Known != 0 && b.Known != 0:
		return n.known(a, b)
	}
	level := n.spelled(a.Text, b.Text)
	switch {
	case level == Slip && otherEnding(a.Text, b.Text) && (b.Known == 0 || len(a.Text) == len(b.Text)):
		return Partial
	case level == Lookalike && strings.HasPrefix(b.Text, a.Text) && !strings.Contains(b.Text, " "):
		return Contained // a given name is often cut short
	case level == Slip && replacedLetter(a.Text, b.Text):
		return Lookalike // Amira and Amina
	case level == Different && a.Text[0] == b.Text[0] && a.Text[0] < utf8.RuneSelf:
		return Partial
	default:
		return level
	}
}

// Family compares two family names.
func (n Names) Family(a, b string) Level {
	a, b = shorterFirst(a, b)
	if x, y, differ := n.inOneScript(a, b); differ {
		return acrossScripts(x, y, func() Level { return n.Family(x, y) })
	}
	switch {
	case IsInitial(a):
		return n.initial(a, Name{Text: b})
	case a == b:
		return Exact
	}
	level := n.spelled(a, b)
	if x, y := n.withoutParticles(a), n.withoutParticles(b); level > Variant && level != Sibling && (x != a || y != b) {
		// Van der in common makes no two names alike.
		level = max(Variant, n.spelled(shorterFirst(x, y)))
	}
	if level == Partial && n.twoSurnames(a) && n.twoSurnames(b) {
		return Different // Ferrer Campos is not Ferrer Ortega, though either may be Ferrer
	}
	return level
}

func (n Names) withoutParticles(name string) string {
	for {
		first, rest, more := strings.Cut(name, " ")
		if !more || !n.Country.Particle(first) {
			return name
		}
		name = rest
	}
}

func (n Names) twoSurnames(name string) bool {
	_, second := n.Country.Surnames(name)
	return second != ""
}

// inOneScript gives two names in Latin letters if just one of them is.
func (n Names) inOneScript(a, b string) (x, y string, differ bool) {
	if similar.IsASCII(a) == similar.IsASCII(b) ||
		(normal.ScriptOf(a) == normal.LatinScript) == (normal.ScriptOf(b) == normal.LatinScript) {
		return a, b, false
	}
	return n.Country.Latin(a), n.Country.Latin(b), true
}

// acrossScripts compares two readings. Where one cannot be told, the names say nothing.
func acrossScripts(x, y string, compare func() Level) Level {
	if x == "" || y == "" || !similar.IsASCII(x) || !similar.IsASCII(y) {
		return Blank
	}
	return max(compare(), Variant)
}

func (n Names) initial(letter string, name Name) Level {
	standsFor := n.Nicknames.Initials(name.Known)&(1<<(letter[0]-'a')) != 0
	if standsFor || strings.HasPrefix(name.Text, letter) {
		return Initial
	}
	return Different
}

// initialFirst reports whether a name such as J Michael starts with the initial of a single name.
func initialFirst(several, single string) bool {
	first, _, more := strings.Cut(several, " ")
	return more && IsInitial(first) && strings.HasPrefix(single, first) && !strings.Contains(single, " ")
}

// Unsplit reports whether a text is a given and a family name together, in either order.
func Unsplit(text, given, family string) bool {
	return len(text) >= len(given)+len(family) && (sameLetters(text, given+family) || sameLetters(text, family+given))
}

// known compares two names that are both in the country's table, and so are no slips.
func (n Names) known(short, long Name) Level {
	// So many letters can make another name of one, as of Paul and Pauline.
	const longestEnding = 3
	starts := strings.HasPrefix(long.Text, short.Text)
	switch {
	case n.Nicknames.Related(short.Known, long.Known):
		return Variant
	case starts && len(long.Text) > len(short.Text)+longestEnding:
		return Contained
	case starts, strings.HasSuffix(long.Text, short.Text), byEdits(short.Text, long.Text, 1) == Slip:
		return Partial // such as Mario and Maria, or Mary and Rosemary
	default:
		return Different
	}
}

// spelled compares two names by their letters and words.
func (n Names) spelled(short, long string) Level {
	const shortestStart = 3
	level := Spelling(short, long)
	starts := len(short) >= shortestStart && strings.HasPrefix(long, short) && !dense(short)
	switch {
	case level <= Variant:
		return level
	case level == Different && !starts && !sharesWord(short, long):
		return Different
	case numberedApart(short, long), n.otherGenerations(short, long):
		return Sibling
	case n.Generation(short) != n.Generation(long):
		return Lookalike // a son, and perhaps his father
	case level == Slip && otherLetter(short, long):
		return Lookalike
	case level == Slip:
		return Slip
	case hasWords(long, short):
		return Contained
	case starts, level == Similar:
		return Lookalike // such as Meij and Meijman
	default:
		return Partial
	}
}

// Generation returns the generation that follows a name, as in Smith Jr, or nothing.
func (n Names) Generation(name string) string {
	_, rest, _ := strings.Cut(name, " ")
	for rest != "" {
		var word string
		word, rest, _ = strings.Cut(rest, " ")
		if generation := n.Country.Generation(word); generation != "" {
			return generation
		}
	}
	return ""
}

func (n Names) otherGenerations(a, b string) bool {
	x, y := n.Generation(a), n.Generation(b)
	return x != "" && y != "" && x != y
}

// otherLetter reports whether two names one slip apart start differently, or are so short that any letter matters.
func otherLetter(a, b string) bool {
	const short = 3
	first, _ := utf8.DecodeRuneInString(a)
	length := utf8.RuneCountInString(b)
	return length <= short || length == utf8.RuneCountInString(a) && !strings.HasPrefix(b, string(first))
}

// sharesWord reports whether a word of one name, or a slip of it, is among the other's several.
func sharesWord(a, b string) bool {
	const shortest = 4
	if strings.IndexByte(a, ' ') < 0 && strings.IndexByte(b, ' ') < 0 {
		return false
	}
	for x := range strings.SplitSeq(a, " ") {
		for y := range strings.SplitSeq(b, " ") {
			if x == y && len(x) > 1 || min(len(x), len(y)) >= shortest && !dense(x) && similar.Edits(x, y, 1) <= 1 {
				return true
			}
		}
	}
	return false
}

// otherEnding reports whether two given names differ as a man's and a woman's often do: Amir and Amira, Paolo and
// Paola, Валентин and Валентина.
func otherEnding(a, b string) bool {
	feminine := func(name, other string) bool {
		stem, latin := strings.CutSuffix(name, "a")
		stem, cyrillic := strings.CutSuffix(stem, "а")
		return (latin || cyrillic) && len(stem) > 2 && stem == strings.TrimSuffix(other, "o")
	}
	return feminine(a, b) || feminine(b, a)
}

// replacedLetter reports whether two names one slip apart have another letter in one place.
func replacedLetter(a, b string) bool {
	x, y := []rune(a), []rune(b)
	if len(x) != len(y) {
		return false
	}
	replaced := 0
	for i := range x {
		if x[i] != y[i] {
			replaced++
		}
	}
	return replaced == 1
}
