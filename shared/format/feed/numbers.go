package feed

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// maxExponent keeps a number short when it is written out in full.
const maxExponent = 100

type numbers struct {
	mark     byte
	declared bool
}

// numberClues are the first numbers that need each mark, and that suit both.
type numberClues struct{ point, comma, either Clue }

// Numbers returns the Spelling of a column of numbers, which become plain
// decimals with every digit kept. mark is '.' or ',', or 0 to find it.
func Numbers(mark byte) Spelling {
	return &numbers{mark: mark, declared: mark != 0}
}

func (n *numbers) Clues(values *column.Text, lines column.Ints) []Clue {
	seen := n.observe(values, lines)
	return seenClues(seen.point, seen.comma, seen.either)
}

func (n *numbers) observe(values *column.Text, lines column.Ints) (seen numberClues) {
	if n.declared {
		return seen
	}
	var scratch []byte
	for row := range values.Len() {
		value := values.At(row)
		if !strings.ContainsAny(value, ".,") {
			continue
		}
		var byPoint, byComma bool
		scratch, byPoint = appendNumber(scratch[:0], value, '.')
		scratch, byComma = appendNumber(scratch[:0], value, ',')
		switch line := lines.At(row); {
		case byPoint && byComma:
			seen.either.note(value, line)
		case byPoint:
			seen.point.note(value, line)
		case byComma:
			seen.comma.note(value, line)
		}
	}
	return seen
}

func (n *numbers) Decide(clues []Clue) error {
	seen := n.observe(CluesAsColumn(clues))
	const fix = `; set the file's decimal option to "." or ","`
	switch {
	case n.declared:
	case seen.point.seen() && seen.comma.seen():
		return &lineError{seen.comma.Line, fmt.Sprintf("the number %s needs a decimal comma, "+
			"but %s on line %d needs a decimal point"+fix,
			seen.comma.quoted(), seen.point.quoted(), seen.point.Line)}
	case seen.comma.seen():
		n.mark = ','
	case seen.either.seen() && !seen.point.seen():
		return &lineError{seen.either.Line, "the mark in the number " + seen.either.quoted() +
			" could be for decimals or for thousands" + fix}
	default:
		n.mark = '.'
	}
	return nil
}

var errNotNumber = errors.New("is not a number")

func (n *numbers) Append(dst []byte, value string) ([]byte, error) {
	if extended, ok := appendNumber(dst, value, n.mark); ok {
		return extended, nil
	}
	return dst, errNotNumber
}

func appendNumber(dst []byte, value string, mark byte) ([]byte, bool) {
	value = strings.Map(plainRune, value)
	value, negative := cutSign(value)
	exponent := 0
	if i := strings.IndexAny(value, "eE"); i >= 0 {
		var err error
		exponent, err = strconv.Atoi(value[i+1:])
		if err != nil || exponent > maxExponent || exponent < -maxExponent {
			return dst, false
		}
		value = value[:i]
	}
	whole, fraction, _ := strings.Cut(value, string(mark))
	var buffer [48]byte
	digits, ok := appendWhole(buffer[:0], whole, mark)
	if !ok || !isDigits(fraction) || len(digits)+len(fraction) == 0 {
		return dst, false
	}
	return appendDecimal(dst, negative, append(digits, fraction...), len(digits)+exponent), true
}

// plainRune turns typographic digits, signs and group marks into ASCII.
func plainRune(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case r == '−':
		return '-'
	case r == '’':
		return '\''
	case unicode.IsSpace(r):
		return ' '
	}
	return cmp.Or(width.LookupRune(r).Narrow(), r)
}

// cutSign takes off a leading sign, a trailing minus, or an accountant's brackets.
func cutSign(value string) (rest string, negative bool) {
	for _, form := range [...][2]string{{"-", ""}, {"", "-"}, {"(", ")"}} {
		if inner, ok := strings.CutPrefix(value, form[0]); ok {
			if inner, ok = strings.CutSuffix(inner, form[1]); ok {
				return inner, true
			}
		}
	}
	return strings.TrimPrefix(value, "+"), false
}

// appendWhole appends the digits before the decimal mark. If they are grouped,
// the groups must be of three, or of two before the last as in India.
func appendWhole(dst []byte, whole string, mark byte) ([]byte, bool) {
	if isDigits(whole) {
		return append(dst, whole...), true
	}
	rest := strings.TrimLeft(whole, "0123456789")
	first := whole[:len(whole)-len(rest)]
	separator := rest[:1]
	isGroupMark := strings.ContainsAny(separator, ".,' ") && separator != string(mark)
	if !isGroupMark || first == "" || len(first) > 3 || first[0] == '0' {
		return dst, false
	}
	dst = append(dst, first...)
	for rest = rest[1:]; ; {
		group, after, more := strings.Cut(rest, separator)
		indian := len(group) == 2 && more && separator == ","
		if !isDigits(group) || (len(group) != 3 && !indian) {
			return dst, false
		}
		dst = append(dst, group...)
		if !more {
			return dst, true
		}
		rest = after
	}
}

// appendDecimal writes digits, of which point come before the decimal mark,
// with no needless zeros.
func appendDecimal(dst []byte, negative bool, digits []byte, point int) []byte {
	for len(digits) > 0 && digits[0] == '0' {
		digits = digits[1:]
		point--
	}
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	if len(digits) == 0 {
		return append(dst, '0')
	}
	if negative {
		dst = append(dst, '-')
	}
	for i := min(0, point-1); i < max(point, len(digits)); i++ {
		if i == point {
			dst = append(dst, '.')
		}
		if i >= 0 && i < len(digits) {
			dst = append(dst, digits[i])
		} else {
			dst = append(dst, '0')
		}
	}
	return dst
}
