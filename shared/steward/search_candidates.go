package steward

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/hashindex"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// canIndex reports whether the process can keep a searchIndex of every part. Every search uses them all, so if they
// overfilled its cache each would be gone before its next use.
func canIndex(s *master.Snapshot) bool {
	entities := 0
	for object := range s.Ranges {
		entities += s.Size(object)
	}
	return s.Store().Cache.HasRoomFor(int64(entities) * searchIndexBytes)
}

// candidates returns a Selection.VIDs with every entity of a range that the query finds, and usually few others.
func (s *searcher) candidates(ctx context.Context, object *model.Object, r master.Range) ([]int64, error) {
	find := s.marked
	if s.keepsIndexes {
		find = s.indexed
	}
	vids := []int64{}
	for _, part := range r.Parts {
		found, err := find(ctx, object, part)
		if err != nil {
			return nil, err
		}
		vids = append(vids, found...)
	}
	slices.Sort(vids)
	return slices.Compact(vids), nil
}

// indexed returns the candidates among a part's entities, from its searchIndex.
func (s *searcher) indexed(ctx context.Context, object *model.Object, part master.Part) ([]int64, error) {
	x, err := indexOf(ctx, s.snapshot, object, part)
	if err != nil {
		return nil, err
	}
	vids := x.find(s.identifier.tokens())
	for _, country := range x.countries {
		if !s.identifier.isContact() && s.admitsCountry(country) {
			vids = append(vids, x.named(&grader{reading: s.name.readingIn(country), name: s.name})...)
		}
	}
	return vids, nil
}

// tokens returns those of the values that could be the identifier.
func (id identifier) tokens() []uint32 {
	return []uint32{
		tokenOf(identifierToken, appendCaseless(nil, id.text)),
		tokenOf(identifierToken, appendCaseless(nil, id.key.Value)),
		tokenOf(identifierToken, lastDigits(id.digits)),
	}
}

// find returns, sorted, the entities that have any of the tokens.
func (x *searchIndex) find(tokens []uint32) []int64 {
	// An index in memory cannot fail.
	vids, _ := x.entities.Find(hashindex.NewKeys(tokens))
	slices.Sort(vids)
	return slices.Compact(vids)
}

// named returns the entities that have each required word in a name or a place, and some of them in a name.
func (x *searchIndex) named(g *grader) []int64 {
	var withAll, withName []int64
	narrowed := false
	for i := range g.name.words {
		if !g.required[i] {
			continue
		}
		names, places := x.tokensFor(g, i)
		inName := x.find(names)
		withName = append(withName, inName...)
		withWord := slices.Concat(inName, x.find(places))
		slices.Sort(withWord)
		if narrowed {
			withWord = common(withWord, withAll)
		}
		withAll = withWord
		narrowed = true
	}
	slices.Sort(withName)
	return common(withAll, withName)
}

// common removes from a list the VIDs that a sorted one lacks.
func common(vids, sorted []int64) []int64 {
	return slices.DeleteFunc(vids, func(vid int64) bool {
		_, found := slices.BinarySearch(sorted, vid)
		return !found
	})
}

// tokensFor returns those of the words that the query's word at a position finds in names, and in places.
func (x *searchIndex) tokensFor(g *grader, i int) (names, places []uint32) {
	w := g.name.words[i]
	// Nicknames aside, a word finds only those with its first letter, unless it may be found within them.
	lists := x.byInitial[w.text[0]:][:1]
	if w.unspaced {
		lists = x.byInitial[:]
	}
	for _, list := range lists {
		for _, number := range list {
			if !w.mayBeAmong(x.letters[number]) {
				continue
			}
			text := x.words.At(int(number))
			found := g.gradeWord(i, text)
			if found != notFound {
				names = append(names, tokenOf(nameToken, []byte(text)))
			}
			if found >= startOfWord {
				places = append(places, tokenOf(placeToken, []byte(text)))
			}
		}
	}
	for _, form := range g.forms[i] {
		names = append(names, tokenOf(nameToken, []byte(form)))
	}
	return names, places
}
