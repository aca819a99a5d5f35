package propose

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/feed"
)

// guessEncoding returns the encoding that goes with the language of a file's header, or "". Nothing else is
// trusted to show it: most bytes are valid in most encodings, and a wrong one would spoil names unnoticed.
func guessEncoding(upload Upload) string {
	// One word could be a chance likeness.
	best, most := "", 1
	for _, l := range languages() {
		upload.Encoding = l.Encoding
		header, _ := readHeader(upload, feed.Options{Wanted: usualHeaders()})
		known := where(header, func(name string) bool { return slices.Contains(meaningOf(name).countries, l.Country) })
		if len(known) > most {
			best, most = l.Encoding, len(known)
		}
	}
	return best
}
