package column_test

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

func values(c *column.Text, rows int) []string {
	all := make([]string, rows)
	for i := range all {
		all[i] = c.At(i)
	}
	return all
}

func readBack(t rapid.TB, data []byte, want func(string) bool) *column.Batch {
	file, err := column.OpenParquet(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	batch, err := file.ReadAll(want)
	if err != nil {
		t.Fatal(err)
	}
	return batch
}

func TestParquetRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var batches []*column.Batch
		var texts []string
		var ints []int64
		for range rapid.IntRange(1, 3).Draw(t, "batches") {
			text := rapid.SliceOf(rapid.String()).Draw(t, "text")
			numbers := append(column.Ints{}, rapid.SliceOfN(rapid.Int64(), len(text), len(text)).Draw(t, "ints")...)
			batches = append(batches, &column.Batch{Rows: len(text), Columns: []column.Column{
				{Name: "z", Text: column.TextOf(text...)}, {Name: "n", Ints: numbers}, {Name: "blank"},
			}})
			texts = append(texts, text...)
			ints = append(ints, numbers...)
		}
		var file bytes.Buffer
		if err := column.WriteParquet(&file, batches...); err != nil {
			t.Fatal(err)
		}
		got := readBack(t, file.Bytes(), nil)
		if !slices.Equal(got.Names(), []string{"z", "n", "blank"}) || !got.Text("blank").Blank() ||
			!slices.Equal(values(got.Text("z"), got.Rows), texts) || !slices.Equal(got.Ints("n"), ints) {
			t.Fatalf("read back %+v", got)
		}
	})
}

func TestReadsNullsAndDictionaries(t *testing.T) {
	type row struct {
		Plain  *string `parquet:"plain"`
		Coded  *string `parquet:"coded,dict"`
		Number *int64  `parquet:"number"`
	}
	var file bytes.Buffer
	rows := []row{{new("a"), nil, new(int64(7))}, {nil, new("b"), nil}, {new("c"), new("b"), nil}}
	if err := parquet.Write(&file, rows); err != nil {
		t.Fatal(err)
	}
	got := readBack(t, file.Bytes(), nil)
	if !slices.Equal(values(got.Text("plain"), 3), []string{"a", "", "c"}) ||
		!slices.Equal(values(got.Text("coded"), 3), []string{"", "b", "b"}) ||
		!slices.Equal(got.Ints("number"), []int64{7, 0, 0}) {
		t.Errorf("read %+v", got)
	}
}

func numbered(rows int) *column.Batch {
	text := &column.Text{}
	ints := column.Ints{}
	for i := range rows {
		text.Append("value " + strconv.Itoa(i*7919))
		ints = append(ints, int64(i))
	}
	return &column.Batch{Rows: rows, Columns: []column.Column{
		{Name: "a", Text: text}, {Name: "n", Ints: ints}, {Name: "b", Text: text},
	}}
}

func TestProjectionOverSeveralPages(t *testing.T) {
	batch := numbered(100_000)
	var file bytes.Buffer
	if err := column.WriteParquet(&file, batch); err != nil {
		t.Fatal(err)
	}
	got := readBack(t, file.Bytes(), func(name string) bool { return name == "b" })
	if len(got.Columns) != 1 || !slices.Equal(values(got.Text("b"), got.Rows), values(batch.Text("b"), batch.Rows)) {
		t.Errorf("read columns %v with %d rows", got.Names(), got.Rows)
	}
}

func TestValuesOfAnySizeCrossPages(t *testing.T) {
	large := []string{strings.Repeat("a", 1<<20), "", strings.Repeat("b", 300<<10)}
	texts := slices.Concat(large, slices.Repeat([]string{"", "seventeen letters"}, 40_000))
	numbers := make(column.Ints, len(texts))
	for i := range numbers {
		numbers[i] = int64(i * i)
	}
	full := &column.Batch{Rows: len(texts), Columns: []column.Column{
		{Name: "text", Text: column.TextOf(texts...)}, {Name: "n", Ints: numbers},
	}}
	blank := &column.Batch{Rows: 2, Columns: []column.Column{{Name: "text"}, {Name: "n"}}}
	var file bytes.Buffer
	if err := column.WriteParquet(&file, full, blank); err != nil {
		t.Fatal(err)
	}
	got := readBack(t, file.Bytes(), nil)
	if !slices.Equal(values(got.Text("text"), got.Rows), append(texts, "", "")) ||
		!slices.Equal(got.Ints("n"), append(numbers, 0, 0)) {
		t.Error("the values have changed")
	}
}

func TestShortValuesAreCopiedAndToldApartExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("\x00a")), 0, 18, -1), 1, 30).Draw(t, "texts")
		source := column.TextOf(texts...)
		copied := column.NewText(0, 64)
		recent := column.NewRecent(len(texts))
		for row, text := range texts {
			copied.AppendRange(source, row, row+1)
			entry := recent.Entry(source, row)
			if *entry != 0 && texts[*entry-1] != text {
				t.Fatalf("%q passes for %q", text, texts[*entry-1])
			}
			*entry = uint32(row + 1)
			if again := recent.Entry(source, row); again != entry || *again == 0 {
				t.Fatalf("%q was forgotten at once", text)
			}
		}
		if !slices.Equal(values(copied, len(texts)), texts) {
			t.Fatalf("copied %q", values(copied, len(texts)))
		}
	})
}

func TestTakingRowsOfAConstantColumnOrOfOneThatLooksIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "aa", "ab"}), 1, 4).Draw(t, "texts")
		source := column.TextOf(texts...)
		if want := len(slices.Compact(slices.Clone(texts))) == 1; source.Constant() != want {
			t.Fatalf("Constant is not %t", want)
		}
		rows := []int32{0, 1, 2, 3}[1:len(texts)]
		if got := values(source.Take(rows), len(rows)); !slices.Equal(got, texts[1:]) {
			t.Fatalf("took %q", got)
		}
	})
}
