package feed

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// FooterRows is how many of a file's last rows may be totals or notes.
const FooterRows = 5

// totalLabels are what spreadsheets and reports call a row of totals.
var totalLabels = []string{
	"total", "totals", "grand total", "total général", "total general", "total geral", "totale", "totaal",
	"summe", "gesamt", "gesamtergebnis", "summa", "razem", "toplam", "итого", "合計", "総計", "合计", "总计", "합계",
}

// IsTotal reports whether a cell is the label of a row of totals.
func IsTotal(value string) bool {
	return slices.Contains(totalLabels, strings.ToLower(strings.TrimRight(value, ": ")))
}

// Cells returns a row's values that are not blank.
func Cells(rows *column.Batch, row int) []string {
	var filled []string
	for _, c := range rows.Columns {
		if value := Trim(c.Text.At(row)); value != "" {
			filled = append(filled, value)
		}
	}
	return filled
}

// IsTotals reports whether a row's cells are such a label, and then figures.
// Beside words, Total is an entry like any other, as in a list of codes.
func IsTotals(cells []string) bool {
	isWords := func(cell string) bool { return !strings.ContainsAny(cell, "0123456789") }
	return len(cells) > 0 && IsTotal(cells[0]) && !slices.ContainsFunc(cells[1:], isWords)
}

// signsOfNotes are a space, a label as in "Guests: 40", and a year among words.
var signsOfNotes = []*regexp.Regexp{
	regexp.MustCompile(` `), regexp.MustCompile(`: `), regexp.MustCompile(` .*\b(19|20)\d\d\b`),
}

// IsNote reports whether some text, which is alone on a row below a table, is unlike the values of its column.
func IsNote(text string, values *column.Text, table *column.Batch) bool {
	signs := slices.DeleteFunc(slices.Clone(signsOfNotes), func(sign *regexp.Regexp) bool {
		return !sign.MatchString(text)
	})
	records := 0
	for row := 0; row < table.Rows && len(signs) > 0; row++ {
		if cells := Cells(table, row); len(cells) > 1 && !IsTotals(cells) {
			records++
			value := Trim(values.At(row))
			signs = slices.DeleteFunc(signs, func(sign *regexp.Regexp) bool { return sign.MatchString(value) })
		}
	}
	return records > 0 && len(signs) > 0
}
