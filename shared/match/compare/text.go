package compare

import (
	"strings"
	"unicode/utf8"

	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/match/similar"
)

// shorterFirst orders two values. Ties are broken too, so that the order of two rows cannot change their level.
func shorterFirst(a, b string) (short, long string) {
	if len(a) > len(b) || len(a) == len(b) && a > b {
		return b, a
	}
	return a, b
}

// Numbers compares two issued numbers or email addresses, which allow one slip.
func Numbers(a, b string) Level { return byEdits(a, b, 1) }

// Phones compares two phone numbers, one of which may lack its area code.
func Phones(a, b string) Level {
	a, b = shorterFirst(a, b)
	if len(a) < len(b) && strings.HasSuffix(b, a) {
		return Variant
	}
	return byEdits(a, b, 1)
}

func byEdits(a, b string, limit int) Level {
	switch edits := similar.Edits(a, b, limit); {
	case edits > limit:
		return Different
	case edits == 0:
		return Exact
	case edits == 1:
		return Slip
	default:
		return Similar
	}
}

// Spelling compares two texts letter by letter, and allows more slips in longer ones.
func Spelling(a, b string) Level {
	// These are the lengths from which a text may have one, two and three slips.
	const oneSlip, twoSlips, threeSlips = 3, 5, 10
	if a == b {
		return Exact
	}
	if sameLetters(a, b) {
		return Variant
	}
	switch length := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b)); {
	case length < oneSlip, dense(a), dense(b):
		return Different
	case length < twoSlips:
		return byEdits(a, b, 1)
	case length < threeSlips:
		return byEdits(a, b, 2)
	default:
		return byEdits(a, b, 3)
	}
}

// dense reports whether a text is in a script where another character makes another word, not a slip.
func dense(text string) bool { return !similar.IsASCII(text) && normal.ScriptOf(text).Dense() }

// unspaced reports whether a text is in a script that runs its words together.
func unspaced(text string) bool { return !similar.IsASCII(text) && normal.ScriptOf(text).Unspaced() }

// sameLetters reports whether two values differ only in their spaces.
func sameLetters(a, b string) bool {
	for a != "" && b != "" {
		switch {
		case a[0] == b[0]:
			a, b = a[1:], b[1:]
		case a[0] == ' ':
			a = a[1:]
		case b[0] == ' ':
			b = b[1:]
		default:
			return false
		}
	}
	return a == b
}

func hasWord(text, word string) bool {
	for other := range strings.SplitSeq(text, " ") {
		if other == word {
			return true
		}
	}
	return false
}

// hasWords reports whether every word of part is in whole.
func hasWords(whole, part string) bool {
	if len(part) > len(whole) {
		return false
	}
	for word := range strings.SplitSeq(part, " ") {
		if !hasWord(whole, word) {
			return false
		}
	}
	return true
}

// sameWord accepts a typing slip in a long word, or a word cut short.
func sameWord(a, b string) bool {
	const shortest = 4
	a, b = shorterFirst(a, b)
	if a == b {
		return true
	}
	if len(a) < shortest || dense(a) {
		return false
	}
	return strings.HasPrefix(b, a) || len(b) > shortest && similar.Edits(a, b, 1) == 1
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// numberIn returns a text from its first digit to its last.
func numberIn(text string) string {
	from := strings.IndexFunc(text, isDigit)
	if from < 0 {
		return ""
	}
	return text[from : strings.LastIndexFunc(text, isDigit)+1]
}

// numberedApart reports whether both values carry a number, and not the same one.
func numberedApart(a, b string) bool {
	x, y := numberIn(a), numberIn(b)
	return x != "" && y != "" && x != y
}

// Dates compares two dates, in whatever order their parts are written.
func Dates(a, b string) Level {
	x, y := dateParts(a), dateParts(b)
	switch {
	case a == b:
		return Exact
	case sameLetters(a, b), x[0] != "" && x == y:
		return Variant
	case x[0] != "" && x == [3]string{y[0], y[2], y[1]}:
		return Slip // day and month in the other order
	default:
		return byEdits(a, b, 2)
	}
}

// dateParts returns a date's year and then its other two parts, without leading zeros, or else blanks.
func dateParts(text string) [3]string {
	const year, compact = len("1970"), len("19700311")
	first, rest, _ := strings.Cut(text, " ")
	second, third, _ := strings.Cut(rest, " ")
	switch {
	case len(first) == compact && rest == "":
		first, second, third = text[:year], text[year:year+2], text[year+2:]
	case len(third) == year:
		first, second, third = third, first, second
	case len(first) != year || third == "":
		return [3]string{}
	}
	return [3]string{first, strings.TrimLeft(second, "0"), strings.TrimLeft(third, "0")}
}
