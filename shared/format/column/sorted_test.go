package column_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// sorted returns rows whose keys each come three times, with gaps between, and some columns that are
// uniform or nearly so.
func sorted(rows int) *column.Batch {
	var keys, same column.Ints
	var names, uniform, shifted, long column.Text
	for row := range rows {
		keys = append(keys, int64(row/3*2))
		same = append(same, 7)
		names.Append(fmt.Sprint("name ", row*row))
		uniform.Append("US")
		shifted.Append([]string{"a", "", "aa"}[row%3])
		long.Append(strings.Repeat("x", row%400))
	}
	return &column.Batch{Rows: rows, Columns: []column.Column{
		{Name: "key", Ints: keys}, {Name: "same", Ints: same}, {Name: "name", Text: &names},
		{Name: "uniform", Text: &uniform}, {Name: "shifted", Text: &shifted}, {Name: "long", Text: &long},
	}}
}

func TestReadKeysGivesTheirRows(t *testing.T) {
	batch := sorted(15_000)
	var paged, plain bytes.Buffer
	if err := column.WriteSorted(&paged, batch); err != nil {
		t.Fatal(err)
	}
	if err := column.WriteParquet(&plain, batch); err != nil {
		t.Fatal(err)
	}
	var files []*column.Sorted
	for _, data := range [][]byte{paged.Bytes(), plain.Bytes()} {
		opened, err := column.OpenSorted(bytes.NewReader(data), int64(len(data)))
		kept, keptErr := column.OpenKept(data)
		if err != nil || keptErr != nil {
			t.Fatal(err, keptErr)
		}
		files = append(files, opened, kept)
	}
	// The rows of 1364 and 2730 lie on both sides of a page's end.
	key := rapid.OneOf(rapid.Int64Range(-1, 10_001), rapid.SampledFrom([]int64{0, 1364, 2730, 9998}))
	rapid.Check(t, func(t *rapid.T) {
		keys := append([]int64{}, rapid.SliceOf(key).Draw(t, "keys")...)
		slices.Sort(keys)
		var rows []int32
		for row, key := range batch.Ints("key") {
			if slices.Contains(keys, key) {
				rows = append(rows, int32(row))
			}
		}
		for i, file := range files {
			got, err := file.ReadKeys(keys, nil)
			if err != nil || got.Rows != len(rows) {
				t.Fatalf("file %d: read the wrong rows, or failed: %v", i, err)
			}
			for _, want := range batch.Take(rows).Columns {
				if !slices.Equal(got.Ints(want.Name), want.Ints) ||
					!slices.Equal(values(got.Text(want.Name), got.Rows), values(want.Text, got.Rows)) {
					t.Fatalf("file %d: wrong values of %s", i, want.Name)
				}
			}
		}
	})
}

func TestOneKeyDecodesOnePage(t *testing.T) {
	batch := sorted(30_000)
	var data bytes.Buffer
	if err := column.WriteSorted(&data, batch); err != nil {
		t.Fatal(err)
	}
	file, err := column.OpenKept(data.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	before := file.Memory()
	if _, err := file.ReadKeys([]int64{10_000}, nil); err != nil {
		t.Fatal(err)
	}
	if decoded := file.Memory() - before; decoded == 0 || decoded > int64(batch.Size()/10) {
		t.Fatalf("decoded %d of %d bytes", decoded, batch.Size())
	}
}

// drawSorted returns a batch whose columns suit each of the encodings, by turns.
func drawSorted(t *rapid.T) *column.Batch {
	rows := rapid.SampledFrom([]int{1, 2, 7, 8, 9, 130, 2047, 2048, 2049, 5000}).Draw(t, "rows")
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	rowsPerKey := rapid.SampledFrom([]int{1, 3, 3000}).Draw(t, "rows per key")
	keys := make(column.Ints, rows)
	for row := range keys {
		keys[row] = int64(row / rowsPerKey * 2)
	}
	batch := &column.Batch{Rows: rows}
	batch.AddInts("key", keys)
	batch.AddText("blank", nil)
	for _, distinct := range []int64{1, 2, 5, 300, math.MaxInt64} {
		// Whole pages may be blank, or have no blank.
		blankUntil := random.IntN(rows + 1)
		blanks := random.IntN(2)
		ints := make(column.Ints, rows)
		text := &column.Text{}
		for row := range ints {
			if distinct == 1 || row >= blankUntil && random.IntN(4) >= blanks {
				ints[row] = math.MinInt64 + random.Int64N(distinct)*2
				text.Append(fmt.Sprint("é", ints[row]))
			} else {
				text.Append("")
			}
		}
		batch.AddInts(fmt.Sprint("ints", distinct), ints)
		batch.AddText(fmt.Sprint("text", distinct), text)
		batch.Columns[len(batch.Columns)-1].Binary = blanks > 0
	}
	return batch
}

func sameBatch(got, want *column.Batch) bool {
	return got.Rows == want.Rows && slices.EqualFunc(got.Columns, want.Columns, func(a, b column.Column) bool {
		return a.Name == b.Name && a.Binary == b.Binary && slices.Equal(a.Ints, b.Ints) &&
			slices.Equal(values(a.Text, got.Rows), values(b.Text, got.Rows))
	})
}

func TestASortedFileIsReadAlikeByTheLibraryAndByItsDirectory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		batch := drawSorted(t)
		var data bytes.Buffer
		if err := column.WriteSorted(&data, batch); err != nil {
			t.Fatal(err)
		}
		library, err := column.OpenParquet(bytes.NewReader(data.Bytes()), int64(data.Len()))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := library.ReadAll(nil); err != nil || !sameBatch(got, batch) {
			t.Fatalf("the library read other rows, or failed: %v", err)
		}
		file, err := column.OpenSorted(bytes.NewReader(data.Bytes()), int64(data.Len()))
		if err != nil {
			t.Fatal(err)
		}
		for _, keys := range [][]int64{nil, batch.Ints("key")} {
			if got, err := file.ReadKeys(keys, nil); err != nil || !sameBatch(got, batch) {
				t.Fatalf("read other rows, or failed: %v", err)
			}
		}
	})
}

func TestADamagedSortedFileIsNeverMisread(t *testing.T) {
	batch := sorted(40)
	var data bytes.Buffer
	if err := column.WriteSorted(&data, batch); err != nil {
		t.Fatal(err)
	}
	refused := 0
	for at := range data.Len() {
		damaged := bytes.Clone(data.Bytes())
		damaged[at] ^= 1
		var got *column.Batch
		file, err := column.OpenSorted(bytes.NewReader(damaged), int64(len(damaged)))
		if err == nil {
			got, err = file.ReadKeys(nil, nil)
		}
		if err != nil {
			refused++
		} else if !sameBatch(got, batch) {
			t.Fatalf("a change to byte %d gave other rows", at)
		}
	}
	if refused < data.Len()/2 {
		t.Errorf("only %d of %d changes were noticed", refused, data.Len())
	}
}

func TestMarkGivesEachKeyTheMarksOfItsRows(t *testing.T) {
	batch := sorted(7_000)
	ending := func(suffix string, marks column.Marks) column.Marker {
		return func(value string) column.Marks {
			if strings.HasSuffix(value, suffix) {
				return marks
			}
			return 0
		}
	}
	for _, markers := range []map[string]column.Marker{
		{"name": ending("444", 1), "long": ending(strings.Repeat("x", 398), 2), "absent": ending("", 4)},
		{"shifted": ending("aa", 1), "uniform": ending("US", 2), "name": ending("6", 4)},
		{"uniform": ending("DE", 1)},
	} {
		var want []column.Marked
		for row, key := range batch.Ints("key") {
			if row%3 == 0 {
				want = append(want, column.Marked{Key: key})
			}
			for _, c := range batch.Columns {
				if marker := markers[c.Name]; marker != nil {
					want[row/3].Marks |= marker(c.Text.At(row))
				}
			}
		}
		want = slices.DeleteFunc(want, func(m column.Marked) bool { return m.Marks == 0 })
		var paged, plain bytes.Buffer
		if err := errors.Join(column.WriteSorted(&paged, batch), column.WriteParquet(&plain, batch)); err != nil {
			t.Fatal(err)
		}
		for _, data := range [][]byte{paged.Bytes(), plain.Bytes()} {
			file, err := column.OpenSorted(bytes.NewReader(data), int64(len(data)))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := file.Mark(markers); err != nil || !slices.Equal(got, want) {
				t.Errorf("marked %d keys, want %d: %v", len(got), len(want), err)
			}
		}
	}
}
