package mapping

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/model"
)

// converter checks a field's values and puts them in canonical form. The zero
// value takes any text as it is.
type converter struct {
	// one appends a single value. Its error completes a sentence about the value.
	one func(dst []byte, value string) ([]byte, error)
	// delimiter separates the values of a multi-valued field.
	delimiter rune
}

func (c converter) changesNothing() bool { return c.one == nil && c.delimiter == 0 }

// append appends a cell's canonical form. After an error it has appended the
// cell as it is, for a rule to repair.
func (c converter) append(dst []byte, cell string) ([]byte, error) {
	convert := c.appendOne
	if c.delimiter != 0 {
		convert = c.appendList
	}
	converted, err := convert(dst, cell)
	if err != nil {
		return append(dst, cell...), err
	}
	return converted, nil
}

func (c converter) appendOne(dst []byte, value string) ([]byte, error) {
	if c.one == nil || value == "" {
		return append(dst, value...), nil
	}
	dst, err := c.one(dst, value)
	if err != nil {
		return dst, fmt.Errorf("%s %w", feed.Excerpt(value), err)
	}
	return dst, nil
}

// maxListValues bounds the values of one multi-valued cell.
const maxListValues = 1_000

// appendList keeps the order of the values, and drops blanks and repeats.
func (c converter) appendList(dst []byte, cell string) ([]byte, error) {
	var buffer [16][]byte
	kept := buffer[:0]
	list := len(dst)
	for value := range strings.FieldsFuncSeq(cell, c.separates) {
		before := len(dst)
		if before > list {
			dst = append(dst, model.ValueSeparator...)
		}
		start := len(dst)
		var err error
		if dst, err = c.appendOne(dst, feed.Trim(value)); err != nil {
			return dst, err
		}
		item := dst[start:]
		if len(item) == 0 || slices.ContainsFunc(kept, func(k []byte) bool { return bytes.Equal(k, item) }) {
			dst = dst[:before]
			continue
		}
		kept = append(kept, item)
		if len(kept) > maxListValues {
			return dst, fmt.Errorf("the cell has more than %d values", maxListValues)
		}
	}
	return dst, nil
}

func (c converter) separates(r rune) bool {
	return r == c.delimiter || r == rune(model.ValueSeparator[0])
}

// singleValues returns a column with a row for each value of each cell.
func (c converter) singleValues(cells *column.Text, lines column.Ints) (*column.Text, column.Ints) {
	if c.delimiter == 0 {
		return cells, lines
	}
	values := &column.Text{}
	var valueLines column.Ints
	for row := range cells.Len() {
		for value := range strings.FieldsFuncSeq(cells.At(row), c.separates) {
			values.Append(feed.Trim(value))
			valueLines = append(valueLines, lines.At(row))
		}
	}
	return values, valueLines
}

// planValues gives a field its converters and its default, if anything fills it.
func (mp *mapper) planValues(f *fieldPlan, e *entryPlan, file *config.File) error {
	given := feed.Trim(e.Defaults[f.Name])
	setByRule := slices.ContainsFunc(mp.rules, func(r rule) bool { return r.Object == e.Object && r.Field == f.Name })
	if f.column == "" && given == "" && !setByRule {
		return nil
	}
	if err := f.setConverters(mp.codes, file); err != nil {
		return err
	}
	fallback, err := f.fromHub.append(nil, given)
	f.fallback = string(fallback)
	if err != nil {
		return fmt.Errorf("the default of %s in map[%d]: %w", f.Name, e.index, err)
	}
	return nil
}

func (f *fieldPlan) setConverters(codes *codeBook, file *config.File) error {
	format, err := feed.ParseDateFormat(file.DateFormat)
	if err != nil {
		return err
	}
	var spelling feed.Spelling
	switch f.Type {
	case model.Date:
		spelling = feed.Dates(format)
		f.fromHub.one = feed.Dates("").Append
	case model.Number:
		spelling = feed.Numbers(firstByte(file.Decimal))
		f.fromHub.one = feed.Numbers('.').Append
	case model.Boolean:
		f.fromFile.one = appendBoolean
		f.fromHub.one = appendBoolean
	case model.Reference:
		f.fromFile.one, f.fromHub.one = codes.converters(f.Field)
	case model.Text, model.Timestamp:
	}
	if spelling != nil && f.column != "" {
		f.spelling = spelling
		f.fromFile.one = spelling.Append
	}
	if f.IsOptOut() {
		f.fromFile.one = appendOptOut
	}
	if f.Name == model.VID {
		f.fromFile.one = appendVID
	}
	if f.Multi {
		f.fromFile.delimiter = rune(cmp.Or(firstByte(file.MultiValueDelimiter), ','))
		f.fromHub.delimiter = f.fromFile.delimiter
	}
	return nil
}

// ReadValue checks a value that someone typed for a field, as a load would, and
// returns its canonical form. Dates have the year first or the month in words,
// numbers a decimal point, and lists commas. country may be empty.
func ReadValue(cfg *config.Config, field *model.Field, text, country string) (string, error) {
	if len(text) > feed.MaxCellBytes || !utf8.ValidString(text) {
		return "", fmt.Errorf("a value must be UTF-8 text of at most %d MiB", feed.MaxCellBytes>>20)
	}
	f := &fieldPlan{Field: field}
	codes := newCodeBook(cfg.Reference(), "")
	if err := f.setConverters(codes, &config.File{}); err != nil {
		return "", err
	}
	return f.readTyped(codes, feed.Trim(text), country)
}

var (
	errNotBoolean = errors.New("is not Y or N, yes or no, true or false, 1 or 0")
	errNotVID     = errors.New("is not a VID, which has 18 digits")
)

func appendBoolean(dst []byte, value string) ([]byte, error) {
	switch yes, ok := feed.Boolean(value); {
	case !ok:
		return dst, errNotBoolean
	case yes:
		return append(dst, model.Yes...), nil
	}
	return append(dst, model.No...), nil
}

// optOutMarks are how a list says that someone has opted out, other than by a yes.
var optOutMarks = []string{"x", "✓", "✔", "opt out", "opt-out", "optout", "opted out", "opted-out"}

// appendOptOut reads more than a boolean, because rejecting the row would leave its person unprotected.
func appendOptOut(dst []byte, value string) ([]byte, error) {
	if slices.Contains(optOutMarks, strings.ToLower(value)) {
		return append(dst, model.Yes...), nil
	}
	return appendBoolean(dst, value)
}

func appendVID(dst []byte, value string) ([]byte, error) {
	if len(value) != 18 || strings.Trim(value, "0123456789") != "" {
		return dst, errNotVID
	}
	return append(dst, value...), nil
}
