package feed

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/transform"
)

func TestShiftJISHasItsUserDefinedCharacters(t *testing.T) {
	// The second byte of 解 could start such a character, and the last pair is the highest.
	const encoded, decoded = "a\xf0\x40\x89\xf0Z\xf2\x5a\x88\xe3\xf9\xfc", "a\ue000解Z\ue192医\ue757"
	const times = 2_000
	text := strings.Repeat(encoded, times)
	for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		got, err := io.ReadAll(transform.NewReader(r, newDecoder(japanese.ShiftJIS)))
		if err != nil || string(got) != strings.Repeat(decoded, times) {
			t.Errorf("got %+.20q (%v)", got, err)
		}
	}
}
