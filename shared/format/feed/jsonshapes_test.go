package feed_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tributary-mdm/tributary/shared/format/feed"
)

func TestAJSONLineReadsTheSameWhetherOrNotItsShapeIsKnown(t *testing.T) {
	value := rapid.SampledFrom([]string{
		`"Li"`, `""`, `"Mu\u00f1oz"`, `"a\"b"`, `"\x"`, "\"a\tb\"", `"cut`, `"\ud800"`, `12`, `012`, `0`, `-1`, `1.50`,
		`1e3`, `12 `, ` 12`, `12x`, `null`, `nullx`, `NaN`, `true`, `[1, "a"]`, `[NaN]`, `[1`, `{"x": 1}`, `{}`, ``, `1,`,
	})
	const form = `{"a": %s, "b": {"c":%s},"A" : %s}`
	// This line gives every column, in a shape of its own.
	const columns = `{ "b": {"c": {"x": 1}, "C": 1}, "a": {"x": 1}, "A": 1}` + "\n"
	rapid.Check(t, func(t *rapid.T) {
		line := fmt.Sprintf(form, value.Draw(t, "a"), value.Draw(t, "c"), value.Draw(t, "A"))
		line += rapid.SampledFrom([]string{"", ",", " x"}).Draw(t, "end")
		last := func(before string) string {
			_, row, _ := strings.Cut(readText("a.jsonl", columns+before+"\n"+line, feed.Options{}), "\n3: ")
			return row
		}
		// Led by a space inside its brace, the line has no shape in common with the one before.
		known := last(fmt.Sprintf(form, "null", "2", "1"))
		line = "{  " + line[1:]
		if parsed := last(""); known != parsed {
			t.Fatalf("%s gave %q by its shape and %q when parsed", line, known, parsed)
		}
	})
}
