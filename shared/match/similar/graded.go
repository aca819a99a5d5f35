package similar

import (
	"slices"
	"strings"
)

// JaroWinkler returns the Jaro similarity, raised for a common start of up to
// four characters when it is above 0.7. It may return 0 in place of less than least.
func JaroWinkler(a, b string, least float64) float64 {
	if a == b {
		return 1
	}
	if a > b {
		a, b = b, a
	}
	if IsASCII(a) && IsASCII(b) {
		return jaroWinkler([]byte(a), []byte(b), least)
	}
	return jaroWinkler([]rune(a), []rune(b), least)
}

func jaroWinkler[C character](a, b []C, least float64) float64 {
	const boostAbove, boost, longestStart = 0.7, 0.1, 4
	a, b = a[:min(len(a), longest)], b[:min(len(b), longest)]
	start := 0
	for start < min(len(a), len(b), longestStart) && a[start] == b[start] {
		start++
	}
	raise := func(similarity float64) float64 {
		if similarity <= boostAbove {
			return similarity
		}
		return similarity + float64(start)*boost*(1-similarity)
	}
	// Most pairs fall short even if every character that could be common is, and in its place.
	inB, common := characters(b), 0
	for _, c := range a {
		common += int(inB >> (uint(c) % 64) & 1)
	}
	if common == 0 || raise((float64(common)/float64(len(a))+float64(common)/float64(len(b))+1)/3) < least {
		return 0
	}
	return raise(jaro(a, b))
}

func jaro[C character](a, b []C) float64 {
	var inA, inB [longest]bool
	reach, common := max(max(len(a), len(b))/2-1, 0), 0
	for i, c := range a {
		for j := max(0, i-reach); j < min(len(b), i+reach+1); j++ {
			if b[j] == c && !inB[j] {
				inA[i], inB[j] = true, true
				common++
				break
			}
		}
	}
	if common == 0 {
		return 0
	}
	misplaced, j := 0, 0
	for i, c := range a {
		if !inA[i] {
			continue
		}
		for !inB[j] {
			j++
		}
		if b[j] != c {
			misplaced++
		}
		j++
	}
	m := float64(common)
	return (m/float64(len(a)) + m/float64(len(b)) + float64(common-misplaced/2)/m) / 3
}

// NGram returns the Dice similarity of the texts' distinct pairs of neighbouring
// characters, counting the start and end as characters.
func NGram(a, b string) float64 {
	var spaceA, spaceB [64]uint64
	return dice(bigrams(spaceA[:0], a), bigrams(spaceB[:0], b))
}

func bigrams(dst []uint64, text string) []uint64 {
	var previous uint64
	for _, r := range text {
		dst = append(dst, previous<<32|uint64(r))
		previous = uint64(r)
	}
	return append(dst, previous<<32)
}

// BagOfWords returns the Dice similarity of the texts' distinct words.
func BagOfWords(a, b string) float64 {
	var spaceA, spaceB [16]string
	return dice(AppendWords(spaceA[:0], a), AppendWords(spaceB[:0], b))
}

// AppendWords appends the words of a text that has single spaces between them.
func AppendWords(dst []string, text string) []string {
	for text != "" {
		var word string
		word, text, _ = strings.Cut(text, " ")
		dst = append(dst, word)
	}
	return dst
}

func dice[T uint64 | string](a, b []T) float64 {
	slices.Sort(a)
	slices.Sort(b)
	a, b = slices.Compact(a), slices.Compact(b)
	shared := 0
	for _, item := range a {
		if _, found := slices.BinarySearch(b, item); found {
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(a)+len(b), 1))
}
