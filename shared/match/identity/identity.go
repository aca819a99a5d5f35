// Package identity tells when two descriptions cannot be of one person or
// organisation. It says so only in plain cases, and leaves all others to the matcher.
//
// Loads use it to notice a key that two people share or that has changed hands, and a record that holds two people.
// The guards that stop two records from merging are in package match/score.
package identity

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/match/similar"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Identity is what a row or a record says of who it is. Any part may be blank.
type Identity struct {
	First, Last, Organisation string
	// Country is an ISO code, which says how to read the rest.
	Country    string
	NPI, Phone string
	// Street is the first line of an organisation's first address.
	Street string
}

// NameFields are the fields without which no two identities are plainly different.
var NameFields = []string{"first_name__v", "last_name__v", "corporate_name__v"}

// Of gathers an identity from the values of a record's fields, which it asks for by name.
func Of(value func(field string) string) Identity {
	return Identity{
		First: value("first_name__v"), Last: value("last_name__v"), Organisation: value("corporate_name__v"),
		NPI: value(model.NPI), Phone: value("phone_1__v"), Country: value(model.PrimaryCountry),
	}
}

// OfSource returns what one of an entity's own contributions says of who it is.
func OfSource(e *record.Entity, c *record.Contribution) Identity {
	id := Of(c.Value)
	for i := 0; i < len(e.ChildSources) && id.Street == "" && id.Organisation != ""; i++ {
		if child := &e.ChildSources[i]; child.Via == c.ID && child.Object.Name == model.Address {
			id.Street = child.Value("address_line_1__v")
		}
	}
	return id
}

// Comparer compares identities. It is safe for concurrent use.
type Comparer struct {
	// Nicknames are a hub's additions to the built-in ones.
	Nicknames map[string][]string

	// tables holds each *normal.Country's *normal.Nicknames.
	tables sync.Map
}

// PlainlyDifferent reports whether a and b are clearly not the same.
//
// People are if two of the given name, the surname and the NPI differ.
// Organisations are if they share no NPI, no phone, no street address and no telling word of their
// names. A typo, an initial, a nickname, a swap or another script is no difference.
func (c *Comparer) PlainlyDifferent(a, b Identity) bool {
	if a.Organisation == "" {
		return c.peopleDiffer(a, b)
	}
	in := country{normal.For(cmp.Or(a.Country, b.Country))}
	return in.compareExactly(normal.Identifier, a.NPI, b.NPI) != agree &&
		in.compareExactly(normal.Phone, a.Phone, b.Phone) != agree &&
		in.compareExactly(normal.Street, a.Street, b.Street) != agree &&
		in.organisationsDiffer(a.Organisation, b.Organisation)
}

func (c *Comparer) peopleDiffer(a, b Identity) bool {
	const enough = 2
	// Most pairs are settled without standardising anything.
	if count(mayDiffer(a.First, b.First), mayDiffer(a.Last, b.Last), mayDiffer(a.NPI, b.NPI)) < enough {
		return false
	}
	in := country{normal.For(cmp.Or(a.Country, b.Country))}
	nicknames := c.nicknames(in.Country)
	differences := count(
		mayDiffer(a.First, b.First) && in.compareNames(a.First, b.First, nicknames) == differ,
		mayDiffer(a.Last, b.Last) && in.compareNames(a.Last, b.Last, nil) == differ,
		in.identifiersDiffer(a.NPI, b.NPI))
	if differences < enough {
		return false
	}
	swapped := in.compareNames(a.First, b.Last, nicknames) == agree && in.compareNames(a.Last, b.First, nicknames) == agree
	return !swapped
}

func mayDiffer(a, b string) bool { return a != b && a != "" && b != "" }

func count(facts ...bool) (n int) {
	for _, holds := range facts {
		if holds {
			n++
		}
	}
	return n
}

func (c *Comparer) nicknames(country *normal.Country) *normal.Nicknames {
	cached, _ := c.tables.Load(country)
	table, ok := cached.(*normal.Nicknames)
	if !ok {
		table = country.Nicknames(c.Nicknames)
		c.tables.Store(country, table)
	}
	return table
}

// country compares values as one country writes them.
type country struct{ *normal.Country }

type comparison int

const (
	unknown comparison = iota
	agree
	differ
)

func (in country) standardise(kind normal.Kind, value string) string {
	normaliser := normal.Normaliser{Country: in.Code}
	return string(normaliser.Normal(kind, value))
}

func (in country) identifiersDiffer(a, b string) bool {
	return mayDiffer(a, b) && in.compareExactly(normal.Identifier, a, b) == differ
}

// compareExactly takes one slip of the keyboard to say nothing either way.
func (in country) compareExactly(kind normal.Kind, a, b string) comparison {
	a = in.standardise(kind, a)
	b = in.standardise(kind, b)
	switch {
	case a == "" || b == "":
		return unknown
	case a == b:
		return agree
	case similar.Edits(a, b, 1) <= 1:
		return unknown
	}
	return differ
}

// compareNames takes nicknames for given names, and nil for surnames.
func (in country) compareNames(a, b string, nicknames *normal.Nicknames) comparison {
	a = in.standardise(normal.Name, a)
	b = in.standardise(normal.Name, b)
	if a == "" || b == "" || !sameScript(a, b) {
		return unknown
	}
	for _, x := range nameForms(a) {
		for _, y := range nameForms(b) {
			if alike(x, y) || (nicknames != nil && nicknames.Related(nicknames.Find(x), nicknames.Find(y))) {
				return agree
			}
		}
	}
	return differ
}

// nameForms returns a name without its spaces, and each of its words but for initials and particles such as van.
func nameForms(name string) []string {
	const longestParticle = len("van")
	forms := []string{strings.ReplaceAll(name, " ", "")}
	words := strings.Fields(name)
	for i, word := range words {
		if len(word) > longestParticle || (i == len(words)-1 && len(word) > 1) {
			forms = append(forms, word)
		}
	}
	return forms
}

func (in country) organisationsDiffer(a, b string) bool {
	a = in.standardise(normal.Organisation, a)
	b = in.standardise(normal.Organisation, b)
	if a == "" || b == "" || !sameScript(a, b) || abbreviates(a, b) || abbreviates(b, a) {
		return false
	}
	for _, x := range in.organisationForms(a) {
		for _, y := range in.organisationForms(b) {
			if alike(x, y) || strings.Contains(x, y) || strings.Contains(y, x) {
				return false
			}
		}
	}
	return true
}

// organisationForms returns the words of a name that set it apart, or all of them if none does.
func (in country) organisationForms(name string) []string {
	const shortestWord = 3
	words := slices.DeleteFunc(strings.Fields(name), func(word string) bool {
		return len(word) < shortestWord || in.Word(word).Class != normal.Own
	})
	if len(words) == 0 {
		return []string{strings.ReplaceAll(name, " ", "")}
	}
	return words
}

// abbreviates reports whether a word of short is made of the initials of long's words, as MGH is.
func abbreviates(short, long string) bool {
	var initials []rune
	for word := range strings.FieldsSeq(long) {
		initial, _ := utf8.DecodeRuneInString(word)
		initials = append(initials, initial)
	}
	return slices.ContainsFunc(strings.Fields(short), func(word string) bool {
		rest := initials
		for _, letter := range word {
			i := slices.Index(rest, letter)
			if i < 0 {
				return false
			}
			rest = rest[i+1:]
		}
		return true
	})
}

// alike reports whether one word starts the other, or is a misspelling of it.
func alike(a, b string) bool {
	// This allows one slip in three letters, and two in five.
	const leastSimilarity = 0.59
	if strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
		return true
	}
	return similar.EditSimilarity(a, b, leastSimilarity) >= leastSimilarity
}

// sameScript is false if one name may be the other in another alphabet.
func sameScript(a, b string) bool { return normal.ScriptOf(a) == normal.ScriptOf(b) }
