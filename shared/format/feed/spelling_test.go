package feed_test

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
)

// spell reads a column given as values between bars. A refused value is "!".
func spell(s feed.Spelling, values string) string {
	list := strings.Split(values, "|")
	lines := make(column.Ints, len(list))
	for i := range lines {
		lines[i] = int64(i + 2)
	}
	if err := s.Decide(s.Clues(column.TextOf(list...), lines)); err != nil {
		return err.Error()
	}
	for i, value := range list {
		canonical, err := s.Append(nil, value)
		if list[i] = string(canonical); err != nil {
			list[i] = "!"
		}
	}
	return strings.Join(list, "|")
}

func TestDates(t *testing.T) {
	for _, c := range []struct{ format, values, want string }{
		{"", "2021-03-04|2021/3/4|20210304|2021-03-04T23:00:00-05:00", "2021-03-04|2021-03-04|2021-03-04|2021-03-04"},
		{"", "3/4/2021|3/25/2021 1:05 PM", "2021-03-04|2021-03-25"},
		{"", "03.04.2021|25.03.2021", "2021-04-03|2021-03-25"},
		{"", "4 Mar 2021|March 4, 2021|04SEPT2021|5/5/2021", "2021-03-04|2021-03-04|2021-09-04|2021-05-05"},
		{"", "2021-02-30|13/13/2021|soon|44280|2021-03|2021-03-04 x|1/2/202", "!|!|!|!|!|!|!"},
		{"", "2021-01-01|03/04/2021", `line 3: the date "03/04/2021" could have the day or the month first; ` +
			`set the file's date_format`},
		{"", "25/03/2021|03/25/2021", `line 2: the date "25/03/2021" has the day first, but "03/25/2021" on line 3`},
		{"", "3/25/21", `line 2: the date "3/25/21" has a year of two digits`},
		{"MM/DD/YY", "3/4/21|3/4/55|25/3/2021|2021-03-04|03042021", "2021-03-04|1955-03-04|!|2021-03-04|2021-03-04"},
		{"%d-%b-%Y", "3/4/2021|04-MAR-21", "2021-04-03|2021-03-04"},
		{"yyMMdd", "210304", "2021-03-04"},
		{"excel", "44280|44280.5|3/4/2021", "2021-03-25|2021-03-25|!"},
	} {
		format, err := feed.ParseDateFormat(c.format)
		if got := spell(feed.Dates(format), c.values); err != nil || !strings.HasPrefix(got, c.want) {
			t.Errorf("%s as %q: got %s, %v; want %s", c.values, c.format, got, err, c.want)
		}
	}
	if _, err := feed.ParseDateFormat("MM/YYYY"); err == nil {
		t.Error("a format with no day was accepted")
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		mark         byte
		values, want string
	}{
		{0, "007|+7.50|-0.0|.5|1.2e3|5E-3|123456789012345678901", "7|7.5|0|0.5|1200|0.005|123456789012345678901"},
		{0, "1,234|1,234.5|12,34,567|1'234", "1234|1234.5|1234567|1234"},
		{0, "1.234|12,5|1\u00a0234,5", "1234|12.5|1234.5"},
		{0, "0.125|1.234", "0.125|1.234"},
		{0, "(12)|12-|−12|１２", "-12|-12|-12|12"},
		{0, "NaN|many|1e999|1.2.3|-|$5|1 2|10²", "!|!|!|!|!|!|!|!"},
		{0, "7|1,234", `line 3: the mark in the number "1,234" could be for decimals or for thousands; ` +
			`set the file's decimal`},
		{0, "1.5|2,5", `line 3: the number "2,5" needs a decimal comma, but "1.5" on line 2`},
		{',', "1,234|1.5", "1.234|!"},
	} {
		if got := spell(feed.Numbers(c.mark), c.values); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.values, got, c.want)
		}
	}
}

func TestExponentsAgreeWithStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := float64(rapid.Int64Range(-1e12, 1e12).Draw(t, "digits")) / rapid.SampledFrom([]float64{1, 1e3, 1e15,
			1e-9}).Draw(t, "scale")
		if got, want := spell(feed.Numbers('.'), strconv.FormatFloat(n, 'e', -1, 64)), strconv.FormatFloat(n, 'f',
			-1, 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func FuzzCanonicalFormsAreStable(f *testing.F) {
	for _, seed := range []string{"1,234.50", "(1e-3)", "4 Mar 2021 10:00", "25.03.2021"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		for _, s := range []feed.Spelling{feed.Numbers('.'), feed.Dates(feed.DayFirst)} {
			if once, err := s.Append(nil, value); err == nil {
				if twice, err := s.Append(nil, string(once)); string(twice) != string(once) {
					t.Fatalf("%q became %q and then %q, %v", value, once, twice, err)
				}
			}
		}
	})
}
