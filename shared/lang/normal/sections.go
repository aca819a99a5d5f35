package normal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

func loadCountry(conventions Conventions) (*Country, error) {
	// Where files disagree the last one read wins, so the country's first file is read last.
	files := append(slices.Clone(conventions.files), "common")
	var entries []entry
	for _, file := range slices.Backward(files) {
		more, err := readWordFile(file)
		if err != nil {
			return nil, err
		}
		entries = append(entries, more...)
	}
	return newCountry(conventions, entries)
}

func newCountry(conventions Conventions, entries []entry) (*Country, error) {
	c := &Country{Conventions: conventions, realNames: map[string]bool{}}
	// Letters come first, since every other entry is spelled with them.
	for _, e := range entries {
		if e.section == "letters" {
			for _, form := range e.forms {
				c.letters.add(string(Fold(nil, form)), string(Fold(nil, e.head)))
			}
		}
	}
	sections := c.sections()
	for _, e := range entries {
		read, known := sections[e.section]
		if !known {
			return nil, e.locate(fmt.Errorf("there is no section [%s]", e.section))
		}
		if err := read(e); err != nil {
			return nil, e.locate(err)
		}
	}
	return c, nil
}

// A section takes in each entry under one heading of a word file.
type section func(entry) error

func (c *Country) sections() map[string]section {
	return map[string]section{
		"letters":       func(entry) error { return nil },
		"elisions":      c.members(&c.elisions),
		"placeholders":  c.members(&c.placeholders),
		"real names":    c.readRealNames,
		"country names": c.synonyms(c.countryNames.add),
		"latin words":   c.synonyms(c.latinWords.add),
		"latin letters": c.readLatinLetters,

		"titles":                     c.members(&c.titles),
		"titles before a whole name": c.members(&c.doubtfulTitles),
		"patronymic endings":         c.members(&c.patronymics),
		"degrees":                    c.members(&c.degrees),
		"degrees after a comma":      c.members(&c.doubtfulDegrees),
		"honorific endings":          c.members(&c.honorifics),
		"generations":                c.synonyms(c.generations.add),
		"particles":                  c.members(&c.particles),
		"surnames":                   c.members(&c.surnames),
		"surname endings":            c.members(&c.surnameEndings),
		"given names":                c.members(&c.givenNames),
		"name words":                 c.synonyms(c.nameSpellings.add),
		"nicknames":                  c.readNicknames,
		"lookalikes":                 c.readLookalikes,

		"street kinds before": c.streetSection(KindBefore),
		"street kinds after":  c.streetSection(KindAfter),
		"numbered roads":      c.streetSection(NumberedRoad),
		"directions":          c.streetSection(Direction),
		"street particles":    c.streetSection(StreetParticle),
		"street words":        c.streetSection(NameWord),
		"number words":        c.streetSection(NumberWord),
		"number signs":        c.streetSection(NumberSign),
		"number suffixes":     c.streetSection(NumberSuffix),
		"units":               c.streetSection(UnitWord),
		"floors":              c.streetSection(FloorWord),
		"buildings":           c.streetSection(BuildingWord),
		"post boxes":          c.streetSection(BoxWord),
		"street fillers":      c.streetSection(Filler),
		"counters":            c.streetSection(counter),
		"district endings":    c.members(&c.districtEndings),
		"block fillers":       c.members(&c.blockFillers),
		"street endings":      c.synonyms(c.addStreetEnding),
		"ordinal endings":     c.members(&c.ordinalEndings),
		"block counters":      c.members(&c.blockCounters),

		"locality words":   c.synonyms(c.localities.add),
		"locality fillers": c.synonyms(func(form, _ string) { c.localities.add(form, "") }),
		"town signs":       c.members(&c.townSigns),
		"postal signs":     c.members(&c.postalSigns),
		"numbered towns":   c.members(&c.numberedTowns),
		"locality noise":   c.members(&c.localityNoise),
		"locality endings": c.members(&c.localityEndings),
		"regions":          c.synonyms(c.regions.add),

		"organisation words":     c.synonyms(c.addOrganisationSpelling),
		"organisation endings":   c.members(&c.organisationEndings),
		"owner endings":          c.members(&c.ownerEndings),
		"legal forms":            c.classSection(LegalForm),
		"legal forms at the end": c.members(&c.lastLegalForms),
		"stop words":             c.classSection(Stop),
		"common words":           c.classSection(Common),
		"kinds":                  c.classSection(OrganisationKind),
		"specialties":            c.classSection(Specialty),
	}
}

var (
	errNoLetters = errors.New("an entry has no letters or digits")
	errNoHead    = errors.New(`expected "name = word, word"`)
)

// synonyms reads "usual = other, other". It calls add with each folded form, the usual one too, and the usual form.
// In a plain list each form is its own usual form.
func (c *Country) synonyms(add func(form, usual string)) section {
	return func(e entry) error {
		usual := c.Fold(e.head)
		if usual != "" {
			add(usual, usual)
		}
		for _, raw := range e.forms {
			form := c.Fold(raw)
			switch {
			case form == "":
				return errNoLetters
			case usual == "":
				add(form, form)
			default:
				add(form, usual)
			}
		}
		return nil
	}
}

func (c *Country) members(set *wordSet) section {
	return c.synonyms(func(form, _ string) { set.add(form, struct{}{}) })
}

func (c *Country) readRealNames(e entry) error {
	for _, name := range e.forms {
		c.realNames[name] = true
	}
	return nil
}

// readLatinLetters reads "latin = letter, letter", where a dash for the Latin drops the letters.
func (c *Country) readLatinLetters(e entry) error {
	return c.synonyms(func(form, _ string) { c.latinLetters.add(form, strings.Trim(e.head, "-")) })(entry{forms: e.forms})
}
