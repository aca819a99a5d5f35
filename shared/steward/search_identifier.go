package steward

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// identifier is a query's whole text, read as a key, an NPI, an email address or a phone number.
type identifier struct {
	text string
	// key is blank unless the text is a key in full.
	key record.Key
	// digits is nil unless the text is written as a phone number is.
	digits []byte
}

// shortestPhone is how many digits a local number has. Fewer would find strangers.
const shortestPhone = 7

func newIdentifier(text string) identifier {
	id := identifier{text: text}
	if key, err := record.ParseKey(text); err == nil {
		id.key = key
	}
	digits := appendPhoneDigits(nil, text)
	if len(digits) >= shortestPhone && strings.Trim(text, "0123456789+-()./ ") == "" {
		id.digits = digits
	}
	return id
}

// appendPhoneDigits appends a number's digits, without leading zeros or an extension.
func appendPhoneDigits(dst []byte, number string) []byte {
	for i := range len(number) {
		switch c := number[i]; {
		case c == '0' && len(dst) == 0:
		case '0' <= c && c <= '9':
			dst = append(dst, c)
		case len(dst) > 0 && (c >= 'A' || c == '#'):
			return dst
		}
	}
	return dst
}

// isContact reports whether the text is an email address or a long number, and so is no name.
func (id identifier) isContact() bool { return id.digits != nil || id.isEmail() }

func (id identifier) isEmail() bool {
	return strings.Contains(id.text, "@") && !strings.Contains(id.text, " ")
}

// detail returns the columns of keys that test needs.
func (id identifier) detail() master.Detail {
	if id.key.Value != "" {
		return master.Keys
	}
	return master.KeyValues
}

// mayBeIn reports whether a field could hold the text.
func (id identifier) mayBeIn(f *model.Field) bool {
	return f.Name == model.NPI || (id.isEmail() && holdsIdentifiers(f)) || id.mayBePhoneIn(f)
}

func (id identifier) mayBePhoneIn(f *model.Field) bool { return id.digits != nil && holdsPhones(f) }

func holdsIdentifiers(f *model.Field) bool {
	return f.Name == model.NPI || strings.Contains(f.Name, "email")
}

var phoneWords = []string{"phone", "mobile", "fax"}

func holdsPhones(f *model.Field) bool {
	return slices.ContainsFunc(phoneWords, func(word string) bool { return strings.Contains(f.Name, word) })
}

// columnsWhere returns a table's columns of the fields that pass a test, unless they are blank or were not read.
func columnsWhere(t *master.Table, test func(*model.Field) bool) []*column.Text {
	var columns []*column.Text
	for _, f := range t.Object.Fields {
		if t.Fields[f.Index] != nil && test(f) {
			columns = append(columns, t.Fields[f.Index])
		}
	}
	return columns
}

// test returns a test of whether a row of a table has the identifier. masks hides the keys that are personal.
func (id identifier) test(t *master.Table, masks bool) func(row int) bool {
	phones := columnsWhere(t, id.mayBePhoneIn)
	texts := columnsWhere(t, func(f *model.Field) bool { return id.mayBeIn(f) && !id.mayBePhoneIn(f) })
	isPhone := id.phoneTest()
	return func(row int) bool {
		hidden := masks && t.Is(row, master.PersonalKey)
		return (!hidden && id.isKey(t, row)) || anyValue(texts, row, id.is) || anyValue(phones, row, isPhone)
	}
}

// phoneTest returns a test, for one goroutine, of whether a value is the same phone number.
func (id identifier) phoneTest() func(value string) bool {
	var digits []byte
	return func(value string) bool {
		digits = appendPhoneDigits(digits[:0], value)
		// Either may lack the country's or the area's code.
		return len(digits) >= shortestPhone && (bytes.HasSuffix(digits, id.digits) || bytes.HasSuffix(id.digits, digits))
	}
}

func (id identifier) is(value string) bool { return strings.EqualFold(value, id.text) }

func (id identifier) isKey(t *master.Table, row int) bool {
	value := t.KeyValue.At(row)
	if id.key.Value == "" || !strings.EqualFold(value, id.key.Value) {
		return id.is(value)
	}
	return strings.EqualFold(t.KeySource.At(row), id.key.Source) && strings.EqualFold(t.KeyItem.At(row), id.key.Item)
}

// anyValue reports whether any of a row's values in some columns passes a test.
func anyValue(columns []*column.Text, row int, test func(string) bool) bool {
	return slices.ContainsFunc(columns, func(values *column.Text) bool { return anyIn(values.At(row), test) })
}

// anyIn is anyValue for one cell, which may hold several values.
func anyIn(cell string, test func(string) bool) bool {
	for cell != "" {
		var value string
		value, cell, _ = strings.Cut(cell, model.ValueSeparator)
		if test(value) {
			return true
		}
	}
	return false
}
