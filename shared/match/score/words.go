package score

import (
	"math"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/match/compare"
)

// vocabulary holds the distinct words of each of a field's values, and how common each word is.
type vocabulary struct {
	words []*compare.Word
	// The words of value id are held[ends[id]:ends[id+1]].
	held []*compare.Word
	ends []uint32
}

func newVocabulary(f *field, country *normal.Country) *vocabulary {
	v := &vocabulary{ends: make([]uint32, 1, f.texts.Len()+1)}
	byText := map[string]*compare.Word{}
	for id := range f.texts.Len() {
		from := len(v.held)
		for text := range strings.FieldsSeq(f.texts.At(id)) {
			word := byText[text]
			if word == nil {
				word = &compare.Word{Text: text}
				if f.Role == Organisation {
					word.Word = country.Word(text)
				}
				byText[text] = word
				v.words = append(v.words, word)
			}
			if len(v.held)-from < compare.MaxWords && !slices.Contains(v.held[from:], word) {
				v.held = append(v.held, word)
			}
		}
		v.ends = append(v.ends, uint32(len(v.held)))
	}
	return v
}

// of returns a value's words.
func (v *vocabulary) of(id uint32) []*compare.Word { return v.held[v.ends[id]:v.ends[id+1]] }

// weigh sets each word's bits from its count.
func (v *vocabulary) weigh(f *field) {
	// So many entities with words of their own stand beside the counted ones, so that no word is common among a few.
	const imagined = 500
	for _, word := range v.words {
		word.Bits = math.Log2((f.Filled + imagined) / (float64(f.Words.others(hashOf(word.Text))) + 1))
	}
}

// count turns the counts of values into those of their words.
func (v *vocabulary) count(entities []uint32) []Count {
	var counts []Count
	for id, count := range entities {
		for _, word := range v.of(uint32(id)) {
			counts = append(counts, Count{hashOf(word.Text), count})
		}
	}
	return counts
}
