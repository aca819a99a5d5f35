package feed

import (
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/transform"
)

func newDecoder(e encoding.Encoding) transform.Transformer {
	if e == japanese.ShiftJIS {
		return withUserCharacters{e.NewDecoder()}
	}
	return e.NewDecoder()
}

// withUserCharacters adds Windows' user-defined characters to a decoder of Shift JIS. Registers write rare
// kanji in names with them. As on Windows, they become characters of Unicode's private use area.
type withUserCharacters struct{ transform.Transformer }

func (u withUserCharacters) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for {
		at, character := findUserCharacter(src[read:])
		w, r, err := u.Transformer.Transform(dst[written:], src[read:read+at], atEOF || character != 0)
		written += w
		read += r
		if err != nil || character == 0 {
			return written, read, err
		}
		if len(dst)-written < utf8.RuneLen(character) {
			return written, read, transform.ErrShortDst
		}
		written += utf8.EncodeRune(dst[written:], character)
		read += 2
	}
}

// findUserCharacter returns the first such character and its position, or else the length of the text and 0.
func findUserCharacter(text []byte) (at int, character rune) {
	const firstLead, lastLead, perLead, privateUse = 0xf0, 0xf9, 188, 0xe000
	for ; at+1 < len(text); at++ {
		lead := text[at]
		trail, valid := trailNumber(text[at+1])
		if lead >= firstLead && lead <= lastLead && valid {
			return at, privateUse + rune(lead-firstLead)*perLead + trail
		}
		if startsPair := lead >= 0x81 && lead <= 0x9f || lead >= 0xe0; startsPair {
			at++
		}
	}
	return len(text), 0
}

// trailNumber counts the second byte of a pair from 0. Such bytes run from 0x40 to 0xfc, without 0x7f.
func trailNumber(b byte) (number rune, valid bool) {
	if b > 0x7f {
		return rune(b - 0x41), b <= 0xfc
	}
	return rune(b) - 0x40, b >= 0x40 && b != 0x7f
}
