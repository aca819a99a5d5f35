package propose

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tributary-mdm/tributary/shared/model"
)

// vocabulary is one language's entry of data/words.yaml, which explains it.
type vocabulary struct {
	Country       string           `yaml:"country"`
	Encoding      string           `yaml:"encoding"`
	Roles         map[role]phrases `yaml:"roles"`
	People        phrases          `yaml:"people"`
	Organisations phrases          `yaml:"organisations"`
	Addresses     phrases          `yaml:"addresses"`
	Fillers       phrases          `yaml:"fillers"`
	Others        phrases          `yaml:"others"`
}

var languages = sync.OnceValue(func() []vocabulary { return readData[[]vocabulary]("words.yaml") })

// meaning is what a header's words say.
type meaning struct {
	// roles has the role's rank among the phrases for it. It has more than one only where languages disagree.
	roles map[role]int
	// countries are those of the languages that have the header, unless English does.
	countries []string
	address   string

	ofPerson, ofOrganisation, ofSomeoneElse bool
}

var (
	// systemSuffix ends the names of fields in Salesforce and Veeva.
	systemSuffix = regexp.MustCompile(`(?i)(_vod|_cda)?__(c|v|pc|sys)$`)
	aside        = regexp.MustCompile(`\(.*\)`)
	// wordStart finds the joins in FirstName and NPINumber.
	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})`)
)

func wordsOf(header string) []string {
	header = aside.ReplaceAllString(systemSuffix.ReplaceAllString(header, ""), "")
	return strings.Fields(fold(wordStart.ReplaceAllString(header, "$1$3 $2$4")))
}

// meaningOf reads a header. It must be a known phrase, once the words that only qualify it are set aside,
// so that Practice City is a locality and Birth City is not.
func meaningOf(header string) meaning {
	words := wordsOf(header)
	if strings.Contains(header, "#") {
		// Customer # is Customer Number.
		if m := meaningOfWords(append(slices.Clone(words), "number")); len(m.roles) > 0 {
			return m
		}
	}
	return meaningOfWords(words)
}

func meaningOfWords(words []string) meaning {
	m := meaning{roles: map[role]int{}}
	if m.lookUp(strings.Join(words, ""), 0) {
		return m
	}
	rest := slices.DeleteFunc(words, m.setAside)
	switch {
	case m.lookUp(strings.Join(rest, ""), qualifiedRank):
	case len(rest) > 1 && rest[0] == "address" && m.lookUp(strings.Join(rest[1:], ""), qualifiedRank):
	case len(rest) == 0 && (m.ofPerson || m.ofOrganisation):
		m.roles[someName] = 2 * qualifiedRank
	}
	return m
}

// lookUp notes the roles of a squashed phrase, and reports whether it has any.
func (m *meaning) lookUp(phrase string, rank int) bool {
	for _, l := range languages() {
		for r, known := range l.Roles {
			position := slices.Index(known, phrase)
			if position < 0 {
				continue
			}
			if _, seen := m.roles[r]; !seen {
				m.roles[r] = rank + position
			}
			m.countries = append(m.countries, l.Country)
		}
	}
	if slices.Contains(m.countries, "") {
		m.countries = nil
	}
	return len(m.roles) > 0
}

// setAside reports whether a word only qualifies a header, and notes what it says.
func (m *meaning) setAside(word string) bool {
	for _, l := range languages() {
		switch {
		case slices.Contains(l.People, word):
			m.ofPerson = true
		case slices.Contains(l.Organisations, word):
			m.ofOrganisation = true
		case slices.Contains(l.Addresses, word):
			m.address = word
		case slices.Contains(l.Fillers, word):
		case slices.Contains(l.Others, word):
			m.ofSomeoneElse = true
			return false
		default:
			continue
		}
		return true
	}
	return false
}

// use returns the use of a column whose header has this meaning, if it has one.
func (m meaning) use(c *sampleColumn) (use, bool) {
	if len(m.roles) == 0 {
		return use{}, false
	}
	r := slices.Min(slices.Collect(maps.Keys(m.roles)))
	u := use{sampleColumn: c, role: r, rank: m.roles[r]}
	qualified := u.rank >= qualifiedRank
	switch {
	case r.inAddress():
		u.address = m.address
	case r == someName && m.ofOrganisation:
		u.role = corporateName
	case r == someName && m.ofPerson:
		u.role = wholeName
	case r == counter && qualified:
		// Customer Number identifies, where Number alone only counts.
		u.role = identifier
	}
	if u.role == identifier && slices.Contains(wordsOf(c.header), "account") {
		// Beside a contact's own ID, it is that of where they work.
		u.rank += qualifiedRank
	}
	if u.role == identifier && m.ofOrganisation {
		u.role = organisationIdentifier
	}
	return u, true
}

// usesByHeader adds the roles that headers give to the columns that have none yet.
func (p *proposer) usesByHeader() {
	for _, c := range p.columns {
		if p.uses.covers(c) {
			continue
		}
		u, known := p.useByFieldName(c)
		if !known {
			u, known = meaningOf(c.header).use(c)
		}
		if known {
			p.uses = append(p.uses, u)
		}
	}
}

// useByFieldName knows a column that is named like one of the hub's fields, with or without the suffix.
func (p *proposer) useByFieldName(c *sampleColumn) (use, bool) {
	header := squash(c.header)
	for _, object := range p.cfg.Model().Objects {
		for _, f := range object.Fields {
			plain, _, _ := strings.Cut(f.Name, "__")
			exact := header == squash(f.Name)
			// Status alone could mean anything, and Country is judged like its synonyms.
			vague := f.Name == model.CustomStatus || f.Name == model.PrimaryCountry || role(f.Name).inAddress()
			if !f.Managed && !f.Inactive && (exact || !vague && header == squash(plain)) {
				return use{sampleColumn: c, role: role(f.Name), rank: fieldNameRank}, true
			}
		}
	}
	return use{}, false
}

// usualHeaders helps the reader to find the header row below a title.
func usualHeaders() []string {
	headers := []string{"first name", "last name", "full name", "first_name", "last_name", "zip code", "postal code"}
	for _, l := range languages() {
		headers = slices.Concat(headers, l.People, l.Organisations)
		for r, known := range l.Roles {
			headers = append(append(headers, string(r)), known...)
		}
	}
	for _, l := range layouts() {
		headers = append(headers, slices.Concat(l.Signs...)...)
	}
	return headers
}
