package propose

import (
	"fmt"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/model"
)

// offeredFields keeps the hundreds of columns of a public file from burying the proposal.
const offeredFields = 25

// isLoaded reports whether a column is a key, or fills a field.
func (p *proposer) isLoaded(c *sampleColumn) bool {
	for _, e := range p.entities {
		fields := slices.Clone(e.fields)
		for _, child := range e.children {
			fields = append(fields, child.fields...)
		}
		if c == e.keyColumn || slices.ContainsFunc(fields, func(b binding) bool { return b.column == c }) {
			return true
		}
	}
	return false
}

// renderLeftovers offers a custom field for each column that has values and is not loaded.
func (p *proposer) renderLeftovers(d *document) {
	left := where(p.columns, func(c *sampleColumn) bool { return len(c.some) > 0 && !p.isLoaded(c) })
	if len(left) == 0 {
		return
	}
	d.line(0, "\n# These columns are not loaded. To keep one, add its field to the model and name it under fields.")
	d.line(0, "# model:\n#   %s:\n#     fields:", p.entities[0].object.Name)
	offered := map[string]bool{}
	for _, c := range left[:min(len(left), offeredFields)] {
		name := plainName(systemSuffix.ReplaceAllString(c.header, ""))
		if name == "" || offered[name] {
			name = fmt.Sprint("column_", slices.Index(p.columns, c)+1)
		}
		offered[name] = true
		d.line(0, "#       %s: {type: %s} # from %s", name+model.CustomSuffix, c.fieldType(), scalar(c.header))
	}
	if len(left) > offeredFields {
		d.line(0, "# There are %d more.", len(left)-offeredFields)
	}
}

// codeWords are in the headers of digits that are not amounts.
var codeWords = []string{
	"id", "key", "code", "no", "nr", "number", "num", "zip", "postal", "postcode", "phone", "telephone", "tel", "fax",
	"mobile", "npi", "ssn", "tin", "ein", "license", "licence", "ref",
}

var (
	hasLeadingZero = whole(`0\d.*`).MatchString
	// Counts are rarely this long, and codes usually are.
	isLongDigits = whole(`\+?\d{5,}`).MatchString
)

// fieldType returns the type for a custom field that would hold the column.
func (c *sampleColumn) fieldType() model.Type {
	reads := func(spellings ...feed.Spelling) func(string) bool {
		return func(value string) bool {
			return slices.ContainsFunc(spellings, func(s feed.Spelling) bool {
				_, err := s.Append(nil, value)
				return err == nil
			})
		}
	}
	isBoolean := func(value string) bool {
		_, ok := feed.Boolean(value)
		return ok
	}
	words := wordsOf(c.header)
	namedLikeCode := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(codeWords, word) })
	// Number of Beds is a count.
	namedLikeCode = namedLikeCode && !slices.Contains(words, "of")
	switch {
	case namedLikeCode:
		return model.Text
	case c.mostly(isBoolean):
		return model.Boolean
	case c.mostly(reads(feed.Dates(feed.DayFirst), feed.Dates(feed.MonthFirst))):
		return model.Date
	case len(meaningOf(c.header).roles) > 0, slices.ContainsFunc(c.some, hasLeadingZero), c.share(isLongDigits) > half:
		return model.Text
	case c.mostly(reads(feed.Numbers('.'), feed.Numbers(','))):
		return model.Number
	}
	return model.Text
}
