package feed

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// DateFormat is the order of a date's parts. Separators, padding and a time of
// day may vary. The zero value means that the order is found from the values.
type DateFormat string

// The formats.
const (
	DayFirst   DateFormat = "DMY"
	MonthFirst DateFormat = "MDY"
	YearFirst  DateFormat = "YMD"
	// Serial is a spreadsheet's count of days since 1899-12-30.
	Serial DateFormat = "excel"
)

// ParseDateFormat reads a pattern such as MM/DD/YYYY, dd.MM.yy or %d-%b-%Y, or
// the word excel.
func ParseDateFormat(pattern string) (DateFormat, error) {
	if pattern == "" || strings.EqualFold(pattern, string(Serial)) {
		return DateFormat(strings.ToLower(pattern)), nil
	}
	var order []byte
	for _, letter := range []byte(strings.ReplaceAll(strings.ToUpper(pattern), "%B", "M")) {
		if strings.IndexByte("DMY", letter) >= 0 && !strings.Contains(string(order), string(letter)) {
			order = append(order, letter)
		}
	}
	if format := DateFormat(order); format == DayFirst || format == MonthFirst || format == YearFirst {
		return format, nil
	}
	return "", fmt.Errorf("%q is not a date format; write it like MM/DD/YYYY, DD.MM.YYYY or YYYY-MM-DD, "+
		"or excel for serial numbers", pattern)
}

// dates is the Spelling of a column of dates.
type dates struct {
	format DateFormat
	// declared is set if the file's date_format gave the format, so that the values need not show it.
	declared bool
}

// dateClues are the first dates that need each order, that suit both, and that have a year of two digits.
type dateClues struct{ dayFirst, monthFirst, ambiguous, twoDigitYear Clue }

// Dates returns the Spelling of a column of dates, which become YYYY-MM-DD.
func Dates(format DateFormat) Spelling {
	return &dates{format: format, declared: format != ""}
}

func (d *dates) Clues(values *column.Text, lines column.Ints) []Clue {
	seen := d.observe(values, lines)
	return seenClues(seen.dayFirst, seen.monthFirst, seen.ambiguous, seen.twoDigitYear)
}

func (d *dates) observe(values *column.Text, lines column.Ints) (seen dateClues) {
	if d.declared {
		return seen
	}
	for row := range values.Len() {
		value := values.At(row)
		p, ok := splitDate(value)
		if !ok || p.digits[0] == 4 {
			continue
		}
		byDay, okDay := p.date(DayFirst)
		byMonth, okMonth := p.date(MonthFirst)
		switch line := lines.At(row); {
		case p.digits[2] == 2 && (okDay || okMonth):
			seen.twoDigitYear.note(value, line)
		case p.monthNameAt >= 0:
			// A month's name shows this date's order, and says nothing of the others'.
		case okDay && okMonth && !byDay.Equal(byMonth):
			seen.ambiguous.note(value, line)
		case okDay && !okMonth:
			seen.dayFirst.note(value, line)
		case okMonth && !okDay:
			seen.monthFirst.note(value, line)
		}
	}
	return seen
}

func (d *dates) Decide(clues []Clue) error {
	seen := d.observe(CluesAsColumn(clues))
	const fix = "; set the file's date_format, such as MM/DD/YYYY or DD/MM/YYYY"
	switch {
	case d.declared:
	case seen.twoDigitYear.seen():
		return &lineError{seen.twoDigitYear.Line, "the date " + seen.twoDigitYear.quoted() +
			" has a year of two digits; set the file's date_format, " +
			"such as MM/DD/YY or DD/MM/YY, to read such years as 1950 to 2049"}
	case seen.dayFirst.seen() && seen.monthFirst.seen():
		return &lineError{seen.dayFirst.Line, fmt.Sprintf("the date %s has the day first, "+
			"but %s on line %d has the month first"+fix,
			seen.dayFirst.quoted(), seen.monthFirst.quoted(), seen.monthFirst.Line)}
	case seen.monthFirst.seen():
		d.format = MonthFirst
	case seen.ambiguous.seen() && !seen.dayFirst.seen():
		doubt := "the date " + seen.ambiguous.quoted() + " could have the day or the month first"
		return &lineError{seen.ambiguous.Line, doubt + fix}
	default:
		d.format = DayFirst
	}
	return nil
}

const (
	// firstSerialDay is 1 March 1900. Spreadsheets disagree about the days before it.
	firstSerialDay = 61
	// firstTwoDigitYear starts the hundred years in which a year of two digits falls.
	firstTwoDigitYear = 1950
)

var (
	errNotDate = errors.New("is not a date")
	errSerial  = errors.New("is not a date; if it is a spreadsheet's serial number, set date_format: excel")
)

func (d *dates) Append(dst []byte, value string) ([]byte, error) {
	if days, ok := serialDays(value); ok {
		if d.format != Serial || days < firstSerialDay {
			return dst, errSerial
		}
		return time.Date(1899, 12, 30+days, 0, 0, 0, 0, time.UTC).AppendFormat(dst, time.DateOnly), nil
	}
	// With a declared order, 040321 and 04032021 need no separators. splitDate reads 20210304 by itself.
	if d.declared && isDigits(value) && (len(value) == 6 || (len(value) == 8 && d.format != YearFirst)) {
		value = value[:2] + "-" + value[2:4] + "-" + value[4:]
	}
	if p, ok := splitDate(value); ok {
		if t, ok := p.date(d.format); ok {
			return t.AppendFormat(dst, time.DateOnly), nil
		}
	}
	return dst, errNotDate
}

// serialDays returns the days of a value shaped like a serial number.
func serialDays(value string) (int, bool) {
	whole, fraction, _ := strings.Cut(value, ".")
	if len(whole) > 5 || !isDigits(whole) || !isDigits(fraction) {
		return 0, false
	}
	days, err := strconv.Atoi(whole)
	return days, err == nil
}

// dateParts is a date's three parts in the order written.
type dateParts struct {
	// numbers has each part's value, and digits how many digits it was written with: none for a month's name.
	numbers, digits [3]int
	// monthNameAt is the position of a month's name, or -1.
	monthNameAt int
}

var timeOfDay = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i)[T ,]+\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([AP]M)? ?(Z|UTC|GMT|[+-]\d\d(:?\d\d)?)?$`)
})

// splitDate reads three numbers, of which the first or second may be a month's name, and drops a time of day.
func splitDate(value string) (p dateParts, ok bool) {
	if len(value) == 8 && isDigits(value) {
		value = value[:4] + "-" + value[4:6] + "-" + value[6:]
	}
	p.monthNameAt = -1
	for i := range 3 {
		if i > 0 {
			value = strings.TrimLeft(value, " -/.,")
		}
		for ; p.digits[i] < 4 && value != "" && isDigit(value[0]); value = value[1:] {
			p.numbers[i] = 10*p.numbers[i] + int(value[0]-'0')
			p.digits[i]++
		}
		if value != "" && isDigit(value[0]) {
			return p, false
		}
		if p.digits[i] == 0 {
			p.numbers[i], value = cutMonth(value)
			if p.numbers[i] == 0 || p.monthNameAt >= 0 || i == 2 {
				return p, false
			}
			p.monthNameAt = i
		}
	}
	return p, value == "" || timeOfDay().MatchString(value)
}

// cutMonth takes an English month's name, whole or shortened, from the start.
func cutMonth(value string) (month int, rest string) {
	length := strings.IndexAny(value, " -/.,0123456789")
	for m := time.January; length >= 3 && m <= time.December; m++ {
		if name := m.String(); length <= len(name) && strings.EqualFold(name[:length], value[:length]) {
			return int(m), value[length:]
		}
	}
	return 0, value
}

// date reads the parts in the given order, unless they show their own.
func (p dateParts) date(order DateFormat) (time.Time, bool) {
	var y, m, d int // the positions of the year, month and day
	switch {
	case p.digits[0] == 4 || (order == YearFirst && p.digits[2] < 4 && p.monthNameAt != 0):
		y, m, d = 0, 1, 2
	case p.monthNameAt == 0 || (p.monthNameAt < 0 && order == MonthFirst):
		m, d, y = 0, 1, 2
	case p.monthNameAt == 1 || order == DayFirst:
		d, m, y = 0, 1, 2
	default:
		return time.Time{}, false
	}
	year := p.numbers[y]
	if p.digits[y] == 2 {
		year = firstTwoDigitYear + (year+100-firstTwoDigitYear%100)%100
	}
	t := time.Date(year, time.Month(p.numbers[m]), p.numbers[d], 0, 0, 0, 0, time.UTC)
	isYear := year > 0 && (p.digits[y] == 2 || p.digits[y] == 4)
	// time.Date turns 30 February into a day of March.
	dayExists := int(t.Month()) == p.numbers[m] && t.Day() == p.numbers[d]
	return t, isYear && dayExists
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isDigits(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return true
}
