package score

import (
	"math/bits"
	"runtime"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// sketch is a few one-byte hashes of a person's values, eight to a word, with zero for blank. Comparing two takes
// a few instructions and dismisses most pairs, such as colleagues with other names, before any value is read.
type sketch struct {
	// names holds the given name's form, start, end and initial, then the family name's.
	names uint64
	// personal holds the start and end of each personal field, the NPI first.
	personal uint64
	// context holds each field that could confirm a name. It is anyContext for a row with several addresses.
	context uint64
	// middle is the middle initial, and code a hash of the first coded field, such as the specialty.
	middle, code byte
	// common is set if other entities have the row's whole name.
	common bool
}

const (
	anyContext = ^uint64(0)
	// These mask the top bit of some bytes.
	everyByte  = 0x8080808080808080
	givenBytes = 0x80808080
	formBytes  = 0x8000000080
	npiBytes   = 0x8080
)

// Prefilter dismisses pairs of a table's rows at a glance. It is safe for concurrent use.
type Prefilter struct {
	// sketches is nil unless the rows are people with both names.
	sketches []sketch
	small    bool
}

// Prefilter returns the Scorer's Prefilter. It is made on demand, since clustering has no use for its memory.
func (s *Scorer) Prefilter() Prefilter {
	const smallHub = 10_000
	size := s.model.Rows
	if size == 0 {
		size = float64(s.table.Whole)
	}
	return Prefilter{s.sketches(), size <= smallHub}
}

// LetAllPass makes MayMatch true of every pair, as in a small hub.
func (s *Prefilter) LetAllPass() { s.small = true }

// Dismisses reports whether MayMatch is ever false.
func (s *Prefilter) Dismisses() bool { return !s.small && s.sketches != nil }

// Take returns a Prefilter for some of the rows.
func (s *Prefilter) Take(rows []int32) Prefilter {
	taken := Prefilter{small: s.small}
	if s.sketches != nil {
		taken.sketches = make([]sketch, len(rows))
		for i, row := range rows {
			taken.sketches[i] = s.sketches[row]
		}
	}
	return taken
}

// Reserve makes room for so many rows, if they are like another's in having sketches.
func (s *Prefilter) Reserve(like *Prefilter, rows int) {
	if like.sketches != nil {
		s.sketches = slices.Grow(s.sketches, rows)
	}
}

// Append adds the rows of another part of the same table.
func (s *Prefilter) Append(other *Prefilter) {
	s.small = other.small
	s.sketches = append(s.sketches, other.sketches...)
}

// Pass writes or reads the Prefilter.
func (s *Prefilter) Pass(stream *wire.Stream) {
	const words, bytes = 3, 3
	packed, rest := make([]uint64, 0, words*len(s.sketches)), make([]byte, 0, bytes*len(s.sketches))
	for _, k := range s.sketches {
		packed = append(packed, k.names, k.personal, k.context)
		rest = append(rest, k.middle, k.code, 0)
		if k.common {
			rest[len(rest)-1] = 1
		}
	}
	wire.Value(stream, &s.small)
	wire.List(stream, &packed)
	wire.List(stream, &rest)
	if s.sketches != nil || len(rest) == 0 || stream.Err() != nil {
		return
	}
	s.sketches = make([]sketch, len(rest)/bytes)
	for i := range s.sketches {
		w, b := packed[words*i:], rest[bytes*i:]
		s.sketches[i] = sketch{w[0], w[1], w[2], b[0], b[1], b[2] != 0}
	}
}

// MayMatch reports whether two rows are worth scoring. A small hub can afford to score every pair.
func (s *Prefilter) MayMatch(a, b int32) bool {
	return s.small || s.sketches == nil || s.sketches[a].mayMatch(&s.sketches[b], true)
}

// Promising reports whether two rows are worth learning from, which namesakes are even where they cannot match.
func (s *Prefilter) Promising(a, b int32) bool {
	return s.sketches == nil || s.sketches[a].mayMatch(&s.sketches[b], false)
}

// Prefetch reads the sketches of some rows in one go, which is quicker than MayMatch waiting for each.
func (s *Prefilter) Prefetch(rows []int32) {
	if s.sketches == nil {
		return
	}
	var sum uint64
	for _, row := range rows {
		sum += s.sketches[row].names
	}
	runtime.KeepAlive(sum)
}

// lane says where a field's hashes go in a sketch.
type lane struct {
	column, shift int
	hashes        []uint32
}

// lanes finds a place for each personal field, and for each that could confirm a name.
func (s *Scorer) lanes() (personal, context []lane) {
	const personalBits, contextBits, wordBits = 16, 8, 64
	personalShift := personalBits
	for _, f := range s.all {
		switch f.Role {
		case NPI:
			personal = append(personal, lane{f.Column, 0, f.hashAll(endHashes)})
		case Identifier, Licence, Email, Date:
			hash := endHashes
			if f.Role == Email {
				hash = wholeHash
			}
			if personalShift < wordBits {
				personal = append(personal, lane{f.Column, personalShift, f.hashAll(hash)})
				personalShift += personalBits
			}
		case Phone, Words, Street, Thoroughfare, Postal, Locality:
			if shift := contextBits * len(context); shift < wordBits {
				context = append(context, lane{f.Column, shift, f.hashAll(wholeHash)})
			}
		default:
		}
	}
	return personal, context
}

func (s *Scorer) sketchRows() []sketch {
	given, family := s.field(Given), s.field(Family)
	if given == nil || family == nil {
		return nil
	}
	names := given.hashAll(s.nameHashes)
	personal, context := s.lanes()
	sketches := make([]sketch, s.table.Rows)
	parallel.Spans(len(sketches), func(from, to int) {
		for row := from; row < to; row++ {
			sketches[row] = s.sketchRow(int32(row), names, personal, context)
		}
	})
	return sketches
}

func (s *Scorer) sketchRow(row int32, names []uint32, personal, context []lane) (k sketch) {
	x, y := s.table.First(row, s.field(Given).Column), s.table.First(row, s.field(Family).Column)
	k.names = uint64(names[x]) | uint64(names[y])<<32
	k.common = s.model.FullNames.count(s.fullName(x, y)) > 0
	if f := s.field(Middle); f != nil {
		k.middle = byte(names[s.table.First(row, f.Column)] >> initialShift)
	}
	if f := s.field(Code); f != nil && s.table.First(row, f.Column) != 0 {
		k.code = byte(f.hashes[s.table.First(row, f.Column)]) | 1
	}
	for _, l := range personal {
		k.personal |= uint64(l.hashes[s.table.First(row, l.column)]) << l.shift
	}
	for _, l := range context {
		values := s.table.Values(row, l.column)
		k.context |= uint64(l.hashes[values[0]]) << l.shift
		if len(values) > 1 {
			k.context = anyContext
		}
	}
	return k
}

// hashAll hashes each of a field's values that counts.
func (f *field) hashAll(hash func(string) uint32) []uint32 {
	hashes := make([]uint32, f.texts.Len())
	parallel.Spans(len(hashes), func(from, to int) {
		for id := uint32(from); id < uint32(to); id++ {
			if f.usable(id) {
				hashes[id] = hash(f.text(id))
			}
		}
	})
	return hashes
}

// wholeHash gives a byte that is not zero.
func wholeHash(text string) uint32 { return uint32(xxh3.HashString(text))%255 + 1 }

// endHashes hashes the ends of a number, one of which outlasts any slip.
func endHashes(text string) uint32 {
	const longestEnd = 4
	end := min(longestEnd, (len(text)+1)/2)
	return wholeHash(text[:end]) | wholeHash(text[len(text)-end:])<<8
}

// initialShift is the place of the initial among a name's hashes.
const initialShift = 24

func (s *Scorer) nameHashes(name string) uint32 {
	const longestEnd = 3
	end := min(longestEnd, len(name))
	form, start, last := wholeHash(s.names.Nicknames.Formal(name)), wholeHash(name[:end]), wholeHash(name[len(name)-end:])
	return form | start<<8 | last<<16 | uint32(name[0])<<initialShift
}

// blankBytes sets the top bit of each zero byte.
func blankBytes(x uint64) uint64 { return ^(x&^everyByte + ^uint64(everyByte) | x) & everyByte }

// sameBytes sets the top bit of each byte that is equal and not blank.
func sameBytes(a, b uint64) uint64 { return blankBytes(a^b) &^ blankBytes(a) }

// mayMatch reports whether something personal is alike, or two of three hold: the place may agree, one name is the
// same, both names are alike. Two unlike NPIs need the place, and with strict so do likely namesakes.
func (k *sketch) mayMatch(other *sketch, strict bool) bool {
	if sameBytes(k.personal, other.personal) != 0 {
		return true
	}
	swapped := bits.RotateLeft64(other.names, 32)
	straight, crossed := sameBytes(k.names, other.names), sameBytes(k.names, swapped)
	if straight|crossed == 0 {
		return false
	}
	// A name with the same start and end counts as the same, since it differs only by a slip between them.
	sameEnds := straight >> 8 & (straight >> 16)
	sameName := (straight|crossed|sameEnds)&formBytes != 0
	near := sameBytes(k.context, other.context) != 0 || k.context == anyContext || other.context == anyContext
	if near && sameName {
		return true
	}
	twoNPIs := (blankBytes(k.personal)|blankBytes(other.personal))&npiBytes == 0
	if !near && (!sameName || twoNPIs || strict && k.namesakeOf(other)) {
		return false
	}
	return bothAlike(straight, k.names, other.names) || bothAlike(crossed, k.names, swapped)
}

// namesakeOf reports whether two rows of one name at two places have too little else in common to be asked about.
func (k *sketch) namesakeOf(other *sketch) bool {
	if k.middle != 0 && other.middle != 0 {
		return k.middle != other.middle
	}
	return (k.common || other.common) && (k.code == 0 || k.code != other.code)
}

// bothAlike reports whether each name is alike in some way, or blank.
func bothAlike(same, a, b uint64) bool {
	alike := same | blankBytes(a) | blankBytes(b)
	return same != 0 && alike&givenBytes != 0 && alike&^givenBytes != 0
}
