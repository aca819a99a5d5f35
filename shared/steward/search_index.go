package steward

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/hashindex"
	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// searchIndexBytes is about what a searchIndex takes for each entity.
const searchIndexBytes = 96

// searchIndex says which of a part's entities a query may find. A long-lived process makes one for each part that it
// searches. It knows nothing of privacy or of later parts: reading those entities decides.
type searchIndex struct {
	// entities finds them by the hash of an identifier, or of a word of a name or a place.
	entities *hashindex.Index
	// words has each of those words once, folded, and letters what lettersOf gives for it.
	words   *column.Text
	letters []uint32
	// byInitial lists the words by their first byte.
	byInitial [256][]int32
	countries []string
}

// Memory implements master.Derived.
func (x *searchIndex) Memory() int64 {
	// A word has an offset, its letters and a place in byInitial.
	const bytesPerWord = 12
	return x.entities.Memory() + int64(cap(x.words.Data)+bytesPerWord*len(x.letters))
}

// tokenKind keeps the hashes of one text in different roles apart.
type tokenKind uint64

const (
	nameToken tokenKind = iota
	placeToken
	identifierToken
)

func tokenOf(kind tokenKind, text []byte) uint32 { return uint32(xxh3.HashSeed(text, uint64(kind))) }

// appendCaseless appends what all texts share that strings.EqualFold takes for the same.
func appendCaseless(dst []byte, text string) []byte {
	for _, r := range text {
		dst = utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r)))
	}
	return dst
}

// lastDigits returns what two ways of writing a phone number share.
func lastDigits(digits []byte) []byte { return digits[max(0, len(digits)-shortestPhone):] }

// indexOf returns the index of one of an object's parts.
func indexOf(ctx context.Context, s *master.Snapshot, object *model.Object, part master.Part) (*searchIndex, error) {
	names := NameFields(object)
	// The configuration decides which fields are names.
	words := []string{"search"}
	for _, f := range names {
		words = append(words, f.Name)
	}
	return master.FromFile(s, part.Files[object.Name], strings.Join(words, " "), func() (*searchIndex, error) {
		chunk, err := s.Read(ctx, master.Range{Object: object.Name, Parts: []master.Part{part}}, master.Selection{
			Detail:   master.KeyValues,
			Children: func(o *model.Object) bool { return o.Name == model.Address },
			Fields: func(o *model.Object, f *model.Field) bool {
				if o.Name == model.Address {
					return slices.Contains(searchedPlaces, f.Name)
				}
				return f.Name == model.PrimaryCountry || slices.Contains(names, f) || holdsIdentifiers(f) || holdsPhones(f)
			},
		})
		if err != nil {
			return nil, err
		}
		return newSearchIndex(chunk, names)
	})
}

// indexBuilder gathers rows of tokens, as hashindex takes them.
type indexBuilder struct {
	owners column.Ints
	tokens column.Text
	words  *column.Dictionary
	buffer []byte
}

func newSearchIndex(chunk *master.Chunk, names []*model.Field) (*searchIndex, error) {
	own := chunk.Entity()
	b := &indexBuilder{words: column.NewDictionary(own.Rows)}
	b.addEntities(own, names)
	b.addPlaces(chunk.Table(model.Address))
	entities, err := hashindex.Decode(hashindex.Encode(b.owners, &b.tokens))
	if err != nil {
		return nil, err
	}
	x := &searchIndex{entities: entities, words: &column.Text{}, letters: make([]uint32, b.words.Len())}
	x.words.AppendRange(b.words.Values(), 0, b.words.Len())
	for i := range x.letters {
		word := x.words.At(i)
		x.letters[i] = lettersOf(word)
		x.byInitial[word[0]] = append(x.byInitial[word[0]], int32(i))
	}
	country, _ := own.Object.Field(model.PrimaryCountry)
	for row := range own.Rows {
		if code := own.Fields[country.Index].At(row); own.Leads(row) && !slices.Contains(x.countries, code) {
			x.countries = append(x.countries, strings.Clone(code))
		}
	}
	return x, nil
}

func (b *indexBuilder) addEntities(t *master.Table, names []*model.Field) {
	identifiers := columnsWhere(t, holdsIdentifiers)
	phones := columnsWhere(t, holdsPhones)
	addIdentifier := func(value string) bool {
		b.buffer = appendCaseless(b.buffer[:0], value)
		b.add(identifierToken, b.buffer)
		return false
	}
	addPhone := func(value string) bool {
		b.buffer = appendPhoneDigits(b.buffer[:0], value)
		b.add(identifierToken, lastDigits(b.buffer))
		return false
	}
	for row := range t.Rows {
		addIdentifier(t.KeyValue.At(row))
		anyValue(identifiers, row, addIdentifier)
		anyValue(phones, row, addPhone)
		b.addNames(t, names, row)
		b.endRow(t.Owner[row])
	}
}

func (b *indexBuilder) addNames(t *master.Table, names []*model.Field, row int) {
	for _, field := range names {
		b.addWords(nameToken, t.Fields[field.Index].At(row))
	}
	b.addWords(nameToken, familyFirst(t, names, row))
}

func (b *indexBuilder) addPlaces(t *master.Table) {
	places := columnsWhere(t, func(f *model.Field) bool { return slices.Contains(searchedPlaces, f.Name) })
	for row := range t.Rows {
		for _, values := range places {
			b.addWords(placeToken, values.At(row))
		}
		b.endRow(t.Owner[row])
	}
}

func (b *indexBuilder) addWords(kind tokenKind, value string) {
	b.buffer = normal.Fold(b.buffer[:0], value)
	for word := range wordsOf(string(b.buffer)) {
		b.words.Add(0, word)
		b.add(kind, []byte(word))
	}
}

func (b *indexBuilder) add(kind tokenKind, text []byte) {
	if len(text) > 0 {
		b.tokens.Data = binary.LittleEndian.AppendUint32(b.tokens.Data, tokenOf(kind, text))
	}
}

func (b *indexBuilder) endRow(owner int64) {
	b.owners = append(b.owners, owner)
	b.tokens.EndValue()
}
