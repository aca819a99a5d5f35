package propose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/model"
)

// entity is the records of one object that a file holds.
type entity struct {
	object *model.Object
	// rows are the sample's rows that become such records, and when has the conditions that choose them.
	rows []int
	when []string
	key  config.Key
	// keyColumn is nil for a key that is a hash.
	keyColumn *sampleColumn
	// defaultCountry is empty if every row has its own.
	defaultCountry string

	fields   []binding
	children []child
}

// child is a map entry for an entity's address or licence.
type child struct {
	object *model.Object
	fields []binding
}

// binding fills a field from a column.
type binding struct {
	field  role
	column *sampleColumn
}

func columnOf(bindings []binding, field role) *sampleColumn {
	for _, b := range bindings {
		if b.field == field {
			return b.column
		}
	}
	return nil
}

// complete gives an entity its key, fields, children and rules.
func (p *proposer) complete(e *entity) {
	p.chooseKey(e)
	p.passOverNonRecords(e)
	if e.object.Name == model.HCP && p.uses.has(wholeName) {
		e.fields = append(e.fields, binding{wholeName, p.uses.best(wholeName, e.rows)})
	}
	e.fields = append(e.fields, p.bind(e.object, p.uses, e.rows)...)
	p.addChildren(e)
	p.chooseCountry(e)
	p.addRules(e)
}

// passOverNonRecords leaves out the rows that a layout is known to have and that describe nobody.
func (p *proposer) passOverNonRecords(e *entity) {
	needed := p.uses.best(p.layout.Needs, e.rows)
	if p.layout.Needs == identifier {
		needed = e.keyColumn
		e.when = nil
	}
	isImplied := p.layout.Needs == kind && e.object.Name == model.HCP && len(e.when) > 0
	if needed != nil && !isImplied {
		e.when = append(e.when, "!"+allBlank(needed))
		e.rows = needed.filledRows(e.rows)
	}
}

// bind gives each of an object's fields its best column.
func (p *proposer) bind(object *model.Object, from uses, rows []int) []binding {
	var bindings []binding
	for _, f := range object.Fields {
		c := from.best(role(f.Name), rows)
		if c != nil && !f.Managed && !f.Inactive && p.suits(c, f) {
			bindings = append(bindings, binding{role(f.Name), c})
		}
	}
	return bindings
}

func (p *proposer) addChildren(e *entity) {
	for _, object := range p.cfg.Model().Children() {
		switch {
		case object.Name == model.Address:
			for _, address := range p.addresses() {
				p.addAddress(e, object, address)
			}
		case object.Name == model.License && e.object.Name == model.HCP && p.uses.has(licenseNumber):
			e.children = append(e.children, child{object, p.bind(object, p.uses, e.rows)})
		}
	}
}

// addresses sorts the columns by the address that they belong to. Those with no street of their own join the first.
func (p *proposer) addresses() []uses {
	var labels []string
	for _, u := range p.uses {
		if (u.role == street || u.role == wholeAddress) && !slices.Contains(labels, u.address) {
			labels = append(labels, u.address)
		}
	}
	addresses := make([]uses, max(1, len(labels)))
	for _, u := range p.uses {
		i := slices.Index(labels, u.address)
		if i < 0 {
			i = 0
			u.rank += qualifiedRank
		}
		addresses[i] = append(addresses[i], u)
	}
	return addresses
}

func (p *proposer) addAddress(e *entity, object *model.Object, from uses) {
	if !from.has(street, wholeAddress, locality, postalCode) {
		return
	}
	fields := p.bind(object, from, e.rows)
	if c := from.best(wholeAddress, e.rows); c != nil {
		fields = slices.Insert(fields, 0, binding{wholeAddress, c})
	}
	isEmpty := !slices.ContainsFunc(fields, func(b binding) bool { return len(b.column.filledRows(e.rows)) > 0 })
	// In an export of accounts, people have mailing addresses and organisations have billing ones.
	isOthers := len(e.rows) > 0 && len(p.addresses()) > 1 && isEmpty
	if !isOthers {
		e.children = append(e.children, child{object, fields})
	}
}

// settleAddresses corrects the roles of Address, St and No: an email, a whole address, a street, a house number.
func (p *proposer) settleAddresses() {
	for i, u := range p.uses {
		if u.role == street && u.share(isEmail) > half {
			p.uses[i].role = email
			continue
		}
		if u.role == region && u.share(isStreet) > half {
			p.uses[i].role = street
		}
		position := slices.Index(p.columns, u.sampleColumn)
		if u.role == counter && position > 0 && p.columns[position-1] == p.uses.best(street, p.rows) {
			p.uses[i].role = houseNumber
		}
		hasSeveralParts := func(value string) bool { return strings.ContainsAny(value, ",\n") || endsInPostalCode(value) }
		if u.role == street && !p.uses.has(locality, wholeAddress) && u.share(hasSeveralParts) > half {
			p.uses[i].role = wholeAddress
			p.note("%s seems to hold whole addresses, which are split into their parts.", quoted(u.sampleColumn))
		}
	}
}

var endsInPostalCode = whole(`.+ (\d{4,5}( \pL[\pL .-]+|-\d{4})?|\d[A-Z]{2})`).MatchString

// chooseCountry takes an entity's country from the layout, or from a column, or else guesses it.
func (p *proposer) chooseCountry(e *entity) {
	if p.layout.Country != "" {
		e.defaultCountry = p.layout.Country
		return
	}
	field, _ := e.object.Field(model.PrimaryCountry)
	c := columnOf(e.fields, model.PrimaryCountry)
	if c == nil {
		c = p.uses.best(country, e.rows)
		if c == nil || !p.suits(c, field) {
			e.defaultCountry = p.guessCountry()
			return
		}
		e.fields = append(e.fields, binding{model.PrimaryCountry, c})
	}
	if len(c.filledRows(e.rows)) == len(e.rows) && len(e.rows) > 0 {
		return
	}
	usual := p.commonestCountry(c)
	if usual == "" {
		usual = p.guessCountry()
	} else {
		p.note("Some rows have no country. They get %s, which is the commonest in %s.", usual, quoted(c))
	}
	if len(p.uses.all(country)) == 1 {
		e.defaultCountry = usual
		return
	}
	// Another of the row's addresses may say.
	p.setField(e.object, model.PrimaryCountry,
		fmt.Sprintf("COALESCE(%s, AT(addresses__v.%s, 0), '%s')", model.PrimaryCountry, country, usual))
}

func (p *proposer) setField(object *model.Object, field role, value string) {
	isSet := func(r config.LoadRule) bool { return r.Object == object.Name && r.Field == string(field) }
	if !slices.ContainsFunc(p.rules, isSet) {
		p.rules = append(p.rules, config.LoadRule{Object: object.Name, Field: string(field), Value: value})
	}
}

var isZeros = whole(`0+`).MatchString

func (p *proposer) addRules(e *entity) {
	if c := columnOf(e.fields, npi); c != nil && slices.ContainsFunc(c.some, isZeros) {
		p.setField(e.object, npi, fmt.Sprintf("REGEXP_REPLACE(%s, '^0+$')", npi))
	}
	p.joinHouseNumbers(e)
	p.joinSurnames(e)
	nameless := map[string]string{
		model.HCP: fmt.Sprintf("ISEMPTY(%s) && ISEMPTY(%s)", firstName, lastName),
		model.HCO: fmt.Sprintf("ISEMPTY(%s)", corporateName),
	}
	if test, ok := nameless[e.object.Name]; ok {
		p.rules = append(p.rules, config.LoadRule{Object: e.object.Name, RejectIf: test, Message: "the row has no name"})
	}
}

// joinHouseNumbers puts a house number that has its own column into the street line, by which addresses are compared.
func (p *proposer) joinHouseNumbers(e *entity) {
	for _, c := range e.children {
		number := columnOf(c.fields, houseNumber)
		line := columnOf(c.fields, street)
		if number == nil || line == nil || p.repeats(line, number) {
			continue
		}
		first, second := houseNumber, street
		if normal.For(p.usualCountry(e)).Numbering != normal.NumberFirst {
			first, second = second, first
		}
		p.setField(c.object, street, fmt.Sprintf("TRIM(CONCAT(%s, ' ', %s))", first, second))
	}
}

// joinSurnames puts a prefix or a second surname that has its own column into the last name.
// Rules read only fields, so the column comes in as the middle name, where the file has none.
func (p *proposer) joinSurnames(e *entity) {
	middle, has := e.object.Field(string(middleName))
	if !has || middle.Inactive || columnOf(e.fields, lastName) == nil || p.uses.has(middleName, wholeName) {
		return
	}
	part := p.uses.best(surnamePrefix, e.rows)
	joined := fmt.Sprintf("TRIM(CONCAT(%s, ' ', %s))", middleName, lastName)
	if part == nil {
		part = p.uses.best(secondSurname, e.rows)
		joined = fmt.Sprintf("TRIM(CONCAT(%s, ' ', %s))", lastName, middleName)
	}
	if part == nil {
		return
	}
	e.fields = append(e.fields, binding{middleName, part})
	p.setField(e.object, lastName, joined)
	p.setField(e.object, middleName, "''")
	p.note("%s is part of the surname. It is read as the middle name, and rules move it to the last name.", quoted(part))
}

func (p *proposer) usualCountry(e *entity) string {
	if c := columnOf(e.fields, model.PrimaryCountry); c != nil {
		return p.commonestCountry(c)
	}
	return e.defaultCountry
}

// allBlank writes the condition that a row has nothing in some columns.
func allBlank(columns ...*sampleColumn) string {
	var names []string
	for _, c := range columns {
		names = append(names, columnInExpression(c))
	}
	if len(names) == 1 {
		return "ISEMPTY(" + names[0] + ")"
	}
	return "ISEMPTY(CONCAT(" + strings.Join(names, ", ") + "))"
}

func columnInExpression(c *sampleColumn) string { return "`" + c.header + "`" }

// listInExpression writes texts as a list.
func listInExpression(texts []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `'`, `''`)
	var items []string
	for _, text := range texts {
		items = append(items, "'"+escape.Replace(text)+"'")
	}
	return "[" + strings.Join(items, ", ") + "]"
}
