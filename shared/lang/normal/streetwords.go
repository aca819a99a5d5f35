package normal

import "strings"

// StreetRole is a set of things that a word can do in a street line.
type StreetRole uint16

// The roles of words in a street line.
const (
	KindBefore   StreetRole = 1 << iota // rue
	KindAfter                           // street
	NumberedRoad                        // highway, whose number is part of its name
	Direction
	StreetParticle // de, am
	NameWord       // saint: only its spelling is known
	NumberWord     // first, one
	NumberSign     // no., nr.
	NumberSuffix   // bis
	UnitWord       // suite
	FloorWord
	BuildingWord
	BoxWord
	Filler  // s/n, which says that there is no number
	counter // 号, which follows a house number

	AnyKind  = KindBefore | KindAfter | NumberedRoad
	counting = counter | UnitWord | FloorWord | BuildingWord
)

// streetMeaning is all that a word or phrase can mean in a street line. St is a kind of street, and a saint.
type streetMeaning struct {
	roles StreetRole
	// spaces counts those within a phrase.
	spaces uint8
	// asKind is its usual form as a kind of street, and usual that within a street's name or number.
	asKind, usual string
}

// streetWords are what a country knows of street lines.
type streetWords struct {
	streetMeanings lexicon[streetMeaning]
	// streetEndings are kinds that are joined to a street's name, as in Linden|str.
	streetEndings  lexicon[streetMeaning]
	ordinalEndings wordSet
	// districtEndings end the names of the places that an unspaced line may start with: 海曙区|人民路.
	districtEndings wordSet
	// blockCounters follow the numbers of a block address: 丁目, 番 and 号.
	blockCounters wordSet
	// blockFillers stand before a district's name, or not, as the writer pleases: 大字.
	blockFillers wordSet
}

func (c *Country) streetSection(r StreetRole) section {
	return c.synonyms(func(form, usual string) {
		meaning, _ := c.streetMeanings.find([]byte(form))
		meaning.roles |= r
		meaning.spaces = uint8(strings.Count(form, " "))
		switch {
		case r&AnyKind != 0:
			meaning.asKind = usual
		case r&(Direction|StreetParticle|NameWord|NumberWord|NumberSuffix) != 0:
			meaning.usual = usual
		}
		c.streetMeanings.add(form, meaning)
	})
}

func (c *Country) addStreetEnding(form, usual string) {
	c.streetEndings.add(form, streetMeaning{roles: KindAfter, asKind: usual})
}
