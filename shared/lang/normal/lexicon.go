package normal

import (
	"math"
	"strings"
	"unicode/utf8"
)

// lexicon says what some words and phrases mean. It is a hash table of its own, because Go's map takes several times
// as long to hash a short word, and nearly every lookup misses.
type lexicon[Meaning any] struct {
	entries []term[Meaning]
	// slots has, for each slotOf a word, the position from 1 of the last entry with it.
	slots *[wordSlots]uint16
	// openings has the first word of each phrase, with the space and the letter after it.
	openings bitmap
	// longest is the length of the longest entry that starts with each byte.
	longest      [256]uint8
	longestOfAll int
}

type term[Meaning any] struct {
	text    string
	meaning Meaning
	// before is the position from 1 of an earlier entry in the same slot, or 0.
	before uint16
}

const (
	slotBits  = 12
	wordSlots = 1 << slotBits
)

// hashOf hashes a word by its length and four of its bytes. Its high bits are the best.
func hashOf(word []byte) uint32 {
	const goldenRatio = 0x9e3779b1
	last := len(word) - 1
	sampled := uint32(word[0]) | uint32(word[last/3])<<8 | uint32(word[(2*last+1)/3])<<16 | uint32(word[last])<<24
	return (sampled + uint32(last)<<5) * goldenRatio
}

func slotOf(word []byte) uint32 { return hashOf(word) >> (32 - slotBits) }

// bitmap rules out most of the words that were not added to it.
type bitmap [1 << bitmapBits / 64]uint64

const bitmapBits = 14

func bitOf(word []byte) uint32 { return hashOf(word) >> (32 - bitmapBits) }

func (b *bitmap) add(word []byte) {
	at := bitOf(word)
	b[at/64] |= 1 << (at % 64)
}

func (b *bitmap) has(word []byte) bool {
	if len(word) == 0 {
		return false
	}
	at := bitOf(word)
	return b[at/64]&(1<<(at%64)) != 0
}

// add gives an entry its meaning, in place of any that it had.
func (l *lexicon[Meaning]) add(text string, meaning Meaning) {
	if known := l.meaningOf([]byte(text)); known != nil {
		*known = meaning
		return
	}
	if l.slots == nil {
		l.slots = new([wordSlots]uint16)
	}
	if len(l.entries) == math.MaxUint16 {
		panic("normal: a data file has too many words for one lexicon")
	}
	slot := &l.slots[slotOf([]byte(text))]
	l.entries = append(l.entries, term[Meaning]{text, meaning, *slot})
	*slot = uint16(len(l.entries))
	l.longest[text[0]] = max(l.longest[text[0]], uint8(len(text)))
	l.longestOfAll = max(l.longestOfAll, len(text))
	if first, _, phrase := strings.Cut(text, " "); phrase {
		l.openings.add([]byte(text[:len(first)+len(" a")]))
	}
}

func (l *lexicon[Meaning]) empty() bool { return len(l.entries) == 0 }

// meaningOf returns nil for a text that is no entry.
func (l *lexicon[Meaning]) meaningOf(text []byte) *Meaning {
	if l.slots == nil || len(text) == 0 {
		return nil
	}
	for at := l.slots[slotOf(text)]; at != 0; {
		e := &l.entries[at-1]
		if e.text == string(text) {
			return &e.meaning
		}
		at = e.before
	}
	return nil
}

func (l *lexicon[Meaning]) find(text []byte) (meaning Meaning, found bool) {
	if known := l.meaningOf(text); known != nil {
		return *known, true
	}
	return meaning, false
}

func (l *lexicon[Meaning]) has(text []byte) bool { return l.meaningOf(text) != nil }

// cut splits text after the longest entry that its first words make. If they make none, it
// splits after the first word, and the meaning is nil.
func (l *lexicon[Meaning]) cut(text []byte) (head, rest []byte, meaning *Meaning) {
	head, rest = cutWord(text)
	if len(rest) > 0 && l.openings.has(text[:len(head)+len(" a")]) {
		for end := min(len(text), int(l.longest[text[0]])); end > len(head); end-- {
			if end < len(text) && text[end] != ' ' {
				continue
			}
			if meaning = l.meaningOf(text[:end]); meaning != nil {
				return text[:end], text[min(len(text), end+1):], meaning
			}
		}
	}
	return head, rest, l.meaningOf(head)
}

// covers reports whether text is one entry or several, and nothing else.
func (l *lexicon[Meaning]) covers(text []byte) bool {
	var meaning *Meaning
	for len(text) > 0 {
		if _, text, meaning = l.cut(text); meaning == nil {
			break
		}
	}
	return meaning != nil
}

// prefix finds the longest entry that text starts with, even within a word. Its length is zero if there is none.
func (l *lexicon[Meaning]) prefix(text []byte) (meaning Meaning, length int) {
	for end := min(len(text), int(l.longest[text[0]])); end > 0; end-- {
		if end < len(text) && !utf8.RuneStart(text[end]) {
			continue
		}
		if meaning, found := l.find(text[:end]); found {
			return meaning, end
		}
	}
	return meaning, 0
}

// suffix finds the longest entry that a word ends with, after at least stem bytes. Its length is zero if there is none.
func (l *lexicon[Meaning]) suffix(word []byte, stem int) (meaning Meaning, length int) {
	for start := max(stem, len(word)-l.longestOfAll); start < len(word); start++ {
		if len(word)-start > int(l.longest[word[start]]) {
			continue
		}
		if meaning, found := l.find(word[start:]); found {
			return meaning, len(word) - start
		}
	}
	return meaning, 0
}

// spellings maps words, phrases or letters to their usual forms. An empty form drops the entry.
type spellings struct{ lexicon[string] }

// appendWords appends folded text with its words and phrases respelled.
func (s *spellings) appendWords(dst, text []byte) []byte {
	for len(text) > 0 {
		head, rest, usual := s.cut(text)
		if usual != nil {
			dst = appendWord(dst, *usual)
		} else {
			dst = appendWord(dst, head)
		}
		text = rest
	}
	return dst
}

// appendLetters appends folded text with its entries respelled wherever they occur, even within words.
func (s *spellings) appendLetters(dst, text []byte) []byte {
	copied := 0
	for i := 0; i < len(text); i++ {
		if s.longest[text[i]] == 0 {
			continue
		}
		if usual, length := s.prefix(text[i:]); length > 0 {
			dst = append(append(dst, text[copied:i]...), usual...)
			copied = i + length
			i = copied - 1
		}
	}
	return append(dst, text[copied:]...)
}

// wordSet is a lexicon whose entries have no meaning but being in it.
type wordSet = lexicon[struct{}]
