package compare

import (
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/match/similar"
)

// MaxWords is how many words of a value are compared.
const MaxWords = 24

// Word is a word of an organisation's name or of other text.
type Word struct {
	Text string
	normal.Word
	// Bits is how much sharing the word says, going by how many records have it.
	Bits float64
}

// Phrase is a value that is compared word by word.
type Phrase struct {
	Text  string
	Words []*Word
	// Place has the postal codes, towns and streets of the phrase's record. A word found there is left to the
	// address, so that it counts once.
	Place []string
}

// tellingBits is what a word must say to be a name's own, even if no list has it as common: one record in 45.
const tellingBits = 5.5

// wordSet has a bit for each of a phrase's words, by position.
type wordSet uint32

// overlap sorts the words of one phrase by whether another has them too.
type overlap struct {
	// shared and extra count the phrase's own words that the other has and lacks.
	shared, extra int
	// rarest is the bits of the rarest of those that are shared.
	rarest float64
	// extraWords counts what the other lacks of every class of word, and extraKinds of those that name no place.
	extraWords, extraKinds int
	sharedPlaces           int
	// service is set for a service or specialty that the other lacks, and label for such a number, letter or town.
	service, label bool
	sharedService  bool
}

// Phrases compares two names word by word. It also returns the bits of the rarest word that they share.
func Phrases(a, b *Phrase) (level Level, sharedBits float64) {
	if short, _ := shorterFirst(a.Text, b.Text); short != a.Text {
		a, b = b, a
	}
	if sameLetters(a.Text, b.Text) {
		return Spelling(a.Text, b.Text), 0
	}
	inB, inA := found(a, b), found(b, a)
	shortA, longB := acronym(a, inB, b, inA)
	shortB, longA := acronym(b, inA, a, inB)
	x, y := overlapOf(a, inB|shortA|longA, b), overlapOf(b, inA|shortB|longB, a)
	return phraseLevel(a, b, x, y), min(x.rarest, y.rarest)
}

func phraseLevel(a, b *Phrase, x, y overlap) Level {
	related := x.shared > 0 || y.shared > 0
	// One name has no word of its own that the other lacks.
	fits := x.extra == 0 || y.extra == 0
	// A name of one word may be short for any service, as a pharmacy chain's is.
	// Nor is a second service another unit, where the names share the first.
	service := (x.service && len(b.Words) > 1 || y.service && len(a.Words) > 1) && !x.sharedService
	switch {
	case x.label && y.label && related, x.service && y.service && !x.sharedService && (related || fits):
		return Sibling
	case x.extraWords == 0 && y.extraWords == 0:
		return Variant
	case Spelling(a.Text, b.Text) == Slip && (!x.label || !y.label):
		return slipOrLookalike(a.Text, b.Text)
	case !related:
		return unrelatedLevel(x, y, service)
	case x.service && y.service:
		return Partial
	case !fits && service:
		return Sibling
	case !fits:
		return Partial
	case service:
		return Department
	case x.extra == 0 && y.extra == 0:
		return Similar
	default:
		return Contained
	}
}

// unrelatedLevel is for two names that share no word of their own.
func unrelatedLevel(x, y overlap, service bool) Level {
	// One name is no more than a part of the other, and its address.
	within := x.extraKinds == 0 || y.extraKinds == 0
	place := x.sharedPlaces > 0
	switch {
	case x.label && y.label:
		return Different
	case within && service:
		return Department
	case place && service:
		return Sibling
	case (within || place) && x.extra+y.extra == 0:
		return Similar
	case within:
		return Vague
	case place:
		return TownOnly
	default:
		return Different
	}
}

// slipOrLookalike tells a slip from another short word, as in St Mary and St Mark.
func slipOrLookalike(a, b string) Level {
	const short = 4
	for a != "" && len(a) == len(b) {
		var x, y string
		x, a, _ = strings.Cut(a, " ")
		y, b, _ = strings.Cut(b, " ")
		if x != y && len(x) == len(y) && len(x) <= short {
			return Lookalike
		}
	}
	return Slip
}

func overlapOf(p *Phrase, shared wordSet, other *Phrase) overlap {
	var o overlap
	for i, word := range p.Words {
		own := word.Class == normal.Own && !IsInitial(word.Text)
		here, there := p.names(word), other.names(word)
		switch {
		case shared&(1<<i) == 0 && there, shared&(1<<i) == 0 && here && len(other.Place) == 0:
			o.extraWords++
		case shared&(1<<i) == 0:
			o.noteExtra(word, own, other)
			o.label = o.label || here && own
		case (here || there) && word.Class == normal.Own:
			o.sharedPlaces++
		case isService(word):
			o.sharedService = true
		case own && word.Bits >= tellingBits, word.Class == normal.Owner:
			o.shared++
			o.rarest = max(o.rarest, word.Bits)
		}
	}
	return o
}

func (o *overlap) noteExtra(word *Word, own bool, other *Phrase) {
	if word.Class == normal.Owner && !slices.ContainsFunc(other.Words, isOwner) {
		return // an owner is named or not, as a legal form is
	}
	o.extraWords++
	o.extraKinds++
	if own {
		o.extra++
	}
	if IsInitial(word.Text) || numberIn(word.Text) != "" {
		o.label = true
	}
	sameGroup := func(w *Word) bool { return w.Group == word.Group }
	if isService(word) && !slices.ContainsFunc(other.Words, sameGroup) {
		o.service = true
	}
}

// generalKinds are the kinds of organisation that stand in for one another from list to list.
var generalKinds = []string{
	"hospital", "clinic", "practice", "centre", "group", "system", "association", "university", "institute", "school",
}

func isOwner(word *Word) bool { return word.Class == normal.Owner }

func isService(word *Word) bool {
	return word.Class == normal.Specialty ||
		word.Class == normal.OrganisationKind && !slices.Contains(generalKinds, word.Group)
}

// names reports whether a word is part of the phrase's address.
func (p *Phrase) names(word *Word) bool {
	return slices.ContainsFunc(p.Place, func(place string) bool {
		return strings.Contains(place, word.Text) && (unspaced(word.Text) || hasWord(place, word.Text))
	})
}

// found returns the words of one phrase that another has, perhaps mistyped, cut short or run together.
func found(of, in *Phrase) (set wordSet) {
	const shortestInCompound = 5
	for i, word := range of.Words {
		has := slices.ContainsFunc(in.Words, func(other *Word) bool {
			return other.Text == word.Text || !hasWord(of.Text, other.Text) && standsFor(word.Text, other.Text)
		})
		switch {
		case has:
		case unspaced(word.Text):
			has = word.Class == normal.Own && sharedPairs(word.Text, in.Text) >= mostPairs
		case len(word.Text) >= shortestInCompound:
			has = strings.Contains(in.Text, word.Text) || runsTogether(word.Text, in.Words)
		}
		if has {
			set |= 1 << i
		}
	}
	return set
}

func standsFor(a, b string) bool { return (sameWord(a, b) || contracts(a, b)) && !numberedApart(a, b) }

// contracts reports whether one word is the other with letters left out of its middle, as hsptl is of hospital.
func contracts(a, b string) bool {
	const shortest = 3
	short, long := shorterFirst(a, b)
	if len(short) < shortest || len(long) < len(short)+2 || !similar.IsASCII(short) {
		return false
	}
	sameEnds := short[0] == long[0] && short[len(short)-1] == long[len(long)-1]
	if !sameEnds || strings.ContainsAny(short[1:len(short)-1], "aeiou") {
		return false
	}
	for i := range len(long) {
		short = strings.TrimPrefix(short, long[i:i+1])
	}
	return short == ""
}

// runsTogether reports whether a word is two neighbouring words without their space.
func runsTogether(word string, words []*Word) bool {
	for i := 1; i < len(words); i++ {
		if rest, starts := strings.CutPrefix(word, words[i-1].Text); starts && rest == words[i].Text {
			return true
		}
	}
	return false
}

// acronym looks, among the words that two phrases do not share, for one that is the initials of a run of the other's.
func acronym(short *Phrase, sharedShort wordSet, long *Phrase, sharedLong wordSet) (word, run wordSet) {
	// Two letters fit by chance too often, unless another word is shared.
	const shortestAlone = 3
	for i, candidate := range short.Words {
		letters := candidate.Text
		if sharedShort&(1<<i) != 0 || len(letters) < 2 || len(letters) < shortestAlone && sharedShort == 0 {
			continue
		}
		for from := 0; from+len(letters) <= len(long.Words); from++ {
			run = (1<<len(letters) - 1) << from
			if run&sharedLong == 0 && spells(letters, long.Words[from:]) {
				return 1 << i, run
			}
		}
	}
	return 0, 0
}

func spells(letters string, words []*Word) bool {
	for i := range len(letters) {
		if words[i].Text[0] != letters[i] {
			return false
		}
	}
	return true
}
