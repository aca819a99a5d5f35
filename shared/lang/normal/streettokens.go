package normal

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// separators are the signs that matter in a street line.
const separators = ",#-/"

// token is a word or known phrase of a street line.
type token struct {
	text []byte
	*streetMeaning
	// sign is the separator before the token, a space, or zero if it touches the token before it.
	sign byte
	// ordinal is set for a number that was written as 5th.
	ordinal bool
	part    part
}

// noMeaning is that of a word which the data lacks.
var noMeaning = &streetMeaning{}

func (t *token) is(roles StreetRole) bool { return t.roles&roles != 0 }

func (t *token) number() bool { return isDigit(t.text[0]) }

func (t *token) spelledNumber() bool { return t.is(NumberWord) && !t.number() }

// letter reports whether a token is one letter of an alphabet, which UTF-8 writes in one byte or two.
func (t *token) letter() bool {
	return len(t.text) == 1 && !t.number() || len(t.text) == 2 && !utf8.RuneStart(t.text[1])
}

// label reports whether a token can name a unit: 300, B or B12.
func (t *token) label() bool {
	return t.number() || t.letter() || bytes.ContainsAny(t.text, "0123456789")
}

// mostTokens bounds the work on a line. Words past it are kept as they are.
const mostTokens = 64

// read splits a line, folded with its separators, into tokens.
func (p *streetParser) read(c *Country, line []byte) {
	p.splitWords(line)
	p.tokens = p.tokens[:0]
	p.country = c
	word := 0
	for rest := p.words; len(rest) > 0; {
		if len(p.tokens) >= mostTokens {
			p.add(rest, nil, ',')
			break
		}
		text, after, meaning := c.streetMeanings.cut(rest)
		sign := p.signs[word]
		word++
		if meaning != nil {
			word += int(meaning.spaces)
			p.add(text, meaning, sign)
		} else {
			p.addUnknown(text, sign)
		}
		rest = after
	}
}

// addUnknown adds a word that the data lacks, in pieces if it has known ones.
func (p *streetParser) addUnknown(word []byte, sign byte) {
	c := p.country
	if sign == 0 && unspaced(word) {
		// What counts the number before it runs into the next words: 88号|华山大厦.
		if meaning, length := c.streetMeanings.prefix(word); meaning.roles&counting != 0 {
			p.add(word[:length], c.streetMeanings.meaningOf(word[:length]), 0)
			word = word[length:]
			sign = ','
		}
	}
	if length := p.districtLength(word); length > 0 {
		p.add(word[:length], nil, sign).part = inRest
		word = word[length:]
		if len(word) == 0 {
			return
		}
	}
	if digits := leadingDigits(word); digits > 0 {
		p.addNumber(word, digits, sign)
	} else if _, length := c.streetEndings.suffix(word, shortestStem); length > 0 {
		stem := len(word) - length
		p.add(word[:stem], c.streetMeanings.meaningOf(word[:stem]), sign)
		p.add(word[stem:], c.streetEndings.meaningOf(word[stem:]), ' ')
	} else {
		p.add(word, nil, sign)
	}
}

// addNumber adds a word that starts with so many digits.
func (p *streetParser) addNumber(word []byte, digits int, sign byte) {
	switch letters := word[digits:]; {
	case p.country.ordinalEndings.has(letters):
		p.add(word[:digits], nil, sign).ordinal = true
	case len(letters) >= shortestStem && !bytes.ContainsAny(letters, "0123456789"):
		// The space is missing in 12Main and 27bis.
		p.add(word[:digits], nil, sign)
		p.add(letters, p.country.streetMeanings.meaningOf(letters), ' ')
	default:
		p.add(word, nil, sign)
	}
}

// add appends a token, whose meaning may be nil. It fills it in place, since copying one is slow.
func (p *streetParser) add(text []byte, meaning *streetMeaning, sign byte) *token {
	p.tokens = append(p.tokens, token{})
	t := &p.tokens[len(p.tokens)-1]
	t.text = text
	t.streetMeaning = meaning
	if meaning == nil {
		t.streetMeaning = noMeaning
	}
	t.sign = sign
	return t
}

// districtLength measures the places that a word starts with, if no street has come yet.
func (p *streetParser) districtLength(word []byte) int {
	endings := &p.country.districtEndings
	if endings.empty() || len(p.tokens) > 0 && p.tokens[len(p.tokens)-1].part != inRest {
		return 0
	}
	if _, length := endings.suffix(word, 1); length > 0 {
		return len(word)
	}
	// Only Chinese runs them into the street, whose name and kind take three characters or more.
	const character = len("路")
	for end := len(word) - 3*character; end > character && ScriptOf(string(word)) == Han; end-- {
		if _, length := endings.suffix(word[:end], 1); length > 0 {
			return end
		}
	}
	return 0
}

// splitWords fills p.words with the line's words, and p.signs with what stood before each.
func (p *streetParser) splitWords(line []byte) {
	// At worst a space goes before every character.
	words := slices.Grow(p.words[:0], 2*len(line))[:2*len(line)]
	signs := p.signs[:0]
	sign := byte(',')
	var start, end int
	for _, c := range line {
		if c < '0' { // folding leaves no other signs
			sign = strongerSign(sign, c)
			continue
		}
		if sign != 0 || startsWord(words[end-1], end-start, c) {
			if end > 0 {
				words[end] = ' '
				end++
			}
			signs = append(signs, sign)
			start = end
		}
		words[end] = c
		end++
		sign = 0
	}
	p.words = words[:end]
	p.signs = signs
}

// strongerSign chooses between two signs in a row: # before a comma, a comma before the others, and any before a space.
func strongerSign(first, second byte) byte {
	if first <= ' ' || second == '#' || second == ',' && first != '#' {
		return second
	}
	return first
}

// startsWord reports whether c parts from the word that it touches, as in Hauptstr14 and 人民路88号, but not in B12.
// That word has a length, and ends with last.
func startsWord(last byte, length int, c byte) bool {
	if isDigit(last) {
		return c >= utf8.RuneSelf
	}
	return isDigit(c) && length > 1
}
