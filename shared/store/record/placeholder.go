package record

import (
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/model"
)

// worth orders values before any rule or rank does. Higher is better.
type worth int8

const (
	placeholder worth = iota
	// possibleName is a placeholder that some people have as their name.
	possibleName
	// lostZeros is a postal code that another source gives with its leading zeros, which spreadsheets drop.
	lostZeros
	realValue
	stewardsValue
)

const postalCode = "postal_code__v"

var possibleNames = []string{"na", "nan", "nil", "none", "null", "blank"}

// plainPlaceholders mean "no value" in any field. Other words that stand in for a name,
// such as Declined, None and Pending, may be a custom field's true answer.
var plainPlaceholders = []string{
	"n/a", "#n/a", "n.a.", "null", "unknown", "not available", "not known", "not provided", "tbd", "-", "--", "?",
}

// kindOf returns how a field's values are standardised. It is not known for codes and most custom fields.
func kindOf(field *model.Field) (kind normal.Kind, known bool) {
	switch field.Name {
	case "first_name__v", "middle_name__v", "last_name__v":
		return normal.Name, true
	case "corporate_name__v":
		return normal.Organisation, true
	case model.NPI, "license_number__v":
		return normal.Identifier, true
	case "gender__v":
		return normal.Gender, true
	case "email_1__v":
		return normal.Email, true
	case "phone_1__v":
		return normal.Phone, true
	case model.AddressLine, "address_line_2__v", "thoroughfare__v":
		return normal.Street, true
	case "locality__v":
		return normal.Locality, true
	case postalCode:
		return normal.Postal, true
	}
	// Dates such as 1900-01-01 are among the placeholders of text.
	return normal.Text, field.Type == model.Date
}

// worthOf judges a source's value, which is not blank, in the normaliser's country.
func worthOf(n *normal.Normaliser, field *model.Field, value string) worth {
	isValue := func(word string) bool { return strings.EqualFold(word, value) }
	kind, known := kindOf(field)
	switch {
	case !known && slices.ContainsFunc(plainPlaceholders, isValue):
		return placeholder
	case !known || !n.Placeholder(kind, value):
		return realValue
	case kind == normal.Name && slices.ContainsFunc(possibleNames, isValue):
		return possibleName
	}
	return placeholder
}

// IsPlaceholder reports whether a value, which is not blank, stands for none in the normaliser's country.
func IsPlaceholder(n *normal.Normaliser, field *model.Field, value string) bool {
	return worthOf(n, field, value) == placeholder
}
