package propose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/lang/nex"
	"github.com/tributary-mdm/tributary/shared/model"
)

// fullEnough is the share of rows that must have an ID for it to be their key, since the others are rejected.
const fullEnough = 0.99

// chooseKey gives an entity the source's own ID, or its NPI, or else a hash of what describes it.
// Keys are exported even when a record is masked, so no name, email or phone is ever one.
func (p *proposer) chooseKey(e *entity) {
	for _, u := range p.keyCandidates(e) {
		knownToLayout := u.rank < fieldNameRank
		if !knownToLayout && !p.identifies(u.sampleColumn, e) {
			continue
		}
		e.key = config.Key{Columns: []string{u.header}}
		e.keyColumn = u.sampleColumn
		if !knownToLayout {
			p.note("%s is taken for the ID. It must stay with one record from file to file.", quoted(u.sampleColumn))
		}
		if u.countsRows(p.rows) {
			p.note("%s counts the rows. If the next file counts from 1 again, give it a system of its own.",
				quoted(u.sampleColumn))
		}
		return
	}
	e.key = config.Key{Hash: true}
	for _, c := range p.describing(e) {
		e.key.Columns = append(e.key.Columns, c.header)
	}
	p.note("No column is a safe ID for every row, so the key is a hash of several. A row that changes gets a new key, " +
		"and has to be matched with its record again. Ask the source for an ID.")
}

// keyCandidates lists the columns that might identify an entity, the best first.
func (p *proposer) keyCandidates(e *entity) uses {
	candidates := p.uses.all(identifier)
	if e.object.Name == model.HCO {
		candidates = append(p.uses.all(organisationIdentifier), candidates...)
	}
	candidates = append(candidates, p.uses.all(npi)...)
	if p.layout.Name != "" && !p.layout.Guess {
		// The layout names its ID if it has one.
		return where(candidates, func(u use) bool { return u.role != npi })
	}
	for i := range candidates {
		if candidates[i].role == npi {
			candidates[i].rank = 0
		}
	}
	for _, c := range p.columns {
		if !p.uses.covers(c) && isNamedLikeID(c.header) {
			candidates = append(candidates, use{sampleColumn: c})
		}
	}
	return candidates
}

// privateIDs are words in the headers of numbers that the state gives to a person.
var privateIDs = []string{
	"ssn", "social", "soc", "tax", "tin", "ein", "national", "passport", "nhs", "dea", "license", "licence", "driver",
	"insurance", "dni", "nif", "cpf", "bsn", "pesel", "fiscal", "fiscale", "aadhaar", "login", "user", "skype",
}

// isNamedLikeID knows headers such as Legacy ID, but not those of another party's ID or a private one.
func isNamedLikeID(header string) bool {
	words := wordsOf(header)
	if len(words) == 0 || !slices.Contains([]string{"id", "key", "identifier", "uid", "guid"}, words[len(words)-1]) {
		return false
	}
	private := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(privateIDs, word) })
	return !private && !meaningOf(header).ofSomeoneElse
}

var (
	isSocialSecurityNumber = whole(`\d{3}-\d{2}-\d{4}`).MatchString
	isAsLongAsPhone        = whole(`\d{10,12}`).MatchString
)

func looksLikeID(value string) bool {
	return strings.ContainsAny(value, "0123456789") && !strings.Contains(value, " ")
}

// identifies reports whether a column has one value for each of an entity's records, and shows nothing personal.
// Rows may repeat a value, as they do when a record has several addresses.
func (p *proposer) identifies(c *sampleColumn, e *entity) bool {
	rows := c.filledRows(e.rows)
	if float64(len(rows)) < fullEnough*float64(len(e.rows)) || p.showsPersonalValues(c, e) {
		return false
	}
	name := p.mainName(e)
	names := map[string]string{}
	clashes := 0
	for _, row := range rows {
		earlier, seen := names[c.at(row)]
		current := squash(name.at(row))
		if !seen {
			names[c.at(row)] = current
		} else if !strings.Contains(earlier, current) && !strings.Contains(current, earlier) {
			clashes++
		}
	}
	// A few clashes are slips or changes of name. More would have many rows rejected.
	const tolerated = 0.02
	return float64(clashes) <= tolerated*float64(len(rows))
}

// showsPersonalValues reports whether a column's values are, or are made from, emails, phones, names or birth dates.
func (p *proposer) showsPersonalValues(c *sampleColumn, e *entity) bool {
	// Shorter values occur in IDs by chance.
	const shortestName, shortestNumber = 4, 7
	var personal []*sampleColumn
	for _, r := range []role{firstName, lastName, wholeName, corporateName, phone, birthDate} {
		for _, u := range p.uses.all(r) {
			personal = append(personal, u.sampleColumn)
		}
	}
	// Doctor No could be a phone, and so could a column with no header.
	saysID := !p.headless && !slices.ContainsFunc(wordsOf(c.header), func(word string) bool {
		return slices.Contains([]string{"no", "nr", "num", "number"}, word)
	})
	rows := spread(c.filledRows(e.rows), judgedValues)
	showing := where(rows, func(row int) bool {
		value := c.at(row)
		inValue := func(part string) bool {
			longEnough := len(part) >= shortestNumber || len(part) >= shortestName && !isMostlyDigits(part)
			return longEnough && strings.Contains(squash(value), part)
		}
		repeated := func(other *sampleColumn) bool {
			return inValue(squash(other.at(row))) || slices.ContainsFunc(strings.Fields(fold(other.at(row))), inValue)
		}
		if !saysID && isAsLongAsPhone(value) && !nex.IsNPI(value) {
			return true
		}
		return isEmail(value) || isPhone(value) || isSocialSecurityNumber(value) || slices.ContainsFunc(personal, repeated)
	})
	return float64(len(showing)) > (1-nearlyAll)*float64(len(rows))
}

// mainName returns the column by which an entity's records are told apart, or nil for a custom entity.
func (p *proposer) mainName(e *entity) *sampleColumn {
	if e.object.Name == model.HCO {
		return p.uses.best(corporateName, e.rows)
	}
	if names := p.personalNames(); len(names) > 0 {
		return names[0]
	}
	return nil
}

// describing returns the columns that together tell an entity's records apart, in the file's order.
func (p *proposer) describing(e *entity) []*sampleColumn {
	roles := []role{corporateName, npi, street, houseNumber, secondLine, wholeAddress, locality, postalCode}
	switch e.object.Name {
	case model.HCP:
		roles = append(roles, firstName, middleName, lastName, secondSurname, surnamePrefix, wholeName, birthDate, email)
	case model.HCO:
	default:
		for _, f := range e.object.Fields {
			roles = append(roles, role(f.Name))
		}
	}
	if !p.uses.has(street, wholeAddress, email) {
		roles = append(roles, phone)
	}
	chosen := map[*sampleColumn]bool{}
	for _, r := range roles {
		chosen[p.uses.best(r, e.rows)] = true
	}
	return where(p.columns, func(c *sampleColumn) bool { return chosen[c] })
}

// countsRows reports whether a column holds 1, 2, 3 and so on.
func (c *sampleColumn) countsRows(rows []int) bool {
	return len(rows) > 1 && !slices.ContainsFunc(rows, func(row int) bool { return c.at(row) != strconv.Itoa(row+1) })
}
