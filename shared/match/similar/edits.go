// Package similar measures how alike two texts are. Nothing here allocates for
// short ASCII text, since a job calls it millions of times.
package similar

import (
	"math/bits"
	"unicode/utf8"
)

// longest bounds the characters that a quadratic measure reads.
const longest = 255

type character interface{ byte | rune }

// Edits returns the insertions, deletions, replacements and swaps of neighbours
// that turn a into b, or limit+1 if that takes more than limit.
func Edits(a, b string, limit int) int {
	if IsASCII(a) && IsASCII(b) {
		return edits([]byte(a), []byte(b), limit)
	}
	return edits([]rune(a), []rune(b), limit)
}

// EditSimilarity is one less the edits per character of the longer text. It may
// return 0 in place of less than least.
func EditSimilarity(a, b string, least float64) float64 {
	length := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b), 1)
	limit := int((1 - least) * float64(length))
	if edits := Edits(a, b, limit); edits <= limit {
		return float64(length-edits) / float64(length)
	}
	return 0
}

func edits[C character](a, b []C, limit int) int {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b)-len(a) > limit {
		return limit + 1
	}
	a, b = differingParts(a, b)
	switch {
	case len(a) == 0 || len(b) == 1:
		return min(len(b), limit+1)
	case len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]:
		return 1
	case limit <= 1 || strangers(a, b) > limit:
		return limit + 1
	case len(b) > longest:
		return min(len(b), limit+1)
	}
	return align(a, b, limit)
}

// differingParts drops the common start and end. a must not be the longer.
func differingParts[C character](a, b []C) (restA, restB []C) {
	for len(a) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// strangers counts the characters of one text that the other lacks: each needs an edit.
func strangers[C character](a, b []C) int {
	inA, inB := characters(a), characters(b)
	return max(bits.OnesCount64(inA&^inB), bits.OnesCount64(inB&^inA))
}

// characters sets a bit for each character of a text. Different ones may share a bit.
func characters[C character](text []C) (set uint64) {
	for _, c := range text {
		set |= 1 << (uint(c) % 64)
	}
	return set
}

// align computes the optimal string alignment distance within a band of the diagonal.
func align[C character](a, b []C, limit int) int {
	limit = min(limit, len(b))
	var rows [3][longest + 2]uint8
	older, previous, current := &rows[0], &rows[1], &rows[2]
	for j := range min(len(b), limit+1) + 1 {
		previous[j] = uint8(j)
	}
	for i := 1; i <= len(a); i++ {
		from, to := max(1, i-limit), min(len(b), i+limit)
		current[from-1], current[to+1] = uint8(i), longest
		least := i
		for j := from; j <= to; j++ {
			cost := int(previous[j-1])
			if a[i-1] != b[j-1] {
				cost = 1 + min(cost, int(previous[j]), int(current[j-1]))
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					cost = min(cost, 1+int(older[j-2]))
				}
			}
			current[j], least = uint8(min(cost, longest)), min(least, cost)
		}
		if least > limit {
			return limit + 1
		}
		older, previous, current = previous, current, older
	}
	return min(int(previous[len(b)]), limit+1)
}

// IsASCII reports whether each of a text's bytes is a character.
func IsASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}
