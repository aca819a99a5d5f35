package feed_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
)

// meteredFile counts the bytes that are read from it.
type meteredFile struct {
	*strings.Reader
	read atomic.Int64
}

func (f *meteredFile) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	f.read.Add(int64(n))
	return n, err
}

func (f *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.Reader.ReadAt(p, offset)
	f.read.Add(int64(n))
	return n, err
}

// outcome is what reading a file gave.
type outcome struct {
	digest               uint32
	turns, lastTurnBytes int
	err                  error
}

// readInTurns passes the bookmark between turns as JSON.
func readInTurns(name, content string, options feed.Options, stop func() bool) (o outcome) {
	digest := crc32.NewIEEE()
	saved := []byte("{}")
	for finished := false; !finished && o.err == nil; o.turns++ {
		var bookmark feed.Bookmark
		if o.err = json.Unmarshal(saved, &bookmark); o.err != nil {
			break
		}
		file := &meteredFile{Reader: strings.NewReader(content)}
		finished, o.err = feed.Resume(&bookmark, stop, name, file, file.Size(), options, func(r *feed.Reader) error {
			if !r.Resumed {
				fmt.Fprintln(digest, r.Name, r.Header)
			}
			return r.Chunks(func(chunk feed.Chunk) error {
				fmt.Fprintln(digest, chunk.Lines[0], chunk.Lines[len(chunk.Lines)-1], chunk.BadLines)
				for _, c := range chunk.Good.Columns {
					digest.Write(c.Text.Data)
				}
				return nil
			})
		})
		o.lastTurnBytes = int(file.read.Load())
		saved, _ = json.Marshal(bookmark)
	}
	o.digest = digest.Sum32()
	return o
}

func always() bool { return true }

func never() bool { return false }

// longFiles returns the same rows, which fill several chunks, as CSV, as JSON Lines and as structs.
func longFiles() (csv, jsonLines string, people []person) {
	random := rand.New(rand.NewPCG(1, 1))
	var csvText, jsonText strings.Builder
	csvText.WriteString("Guests\n\nid,name,city\r\n")
	for id := range int64(4*column.BatchRows + 7) {
		p := person{id, fmt.Sprintf("山田 %x", random.Uint64()), fmt.Sprintf("%x\n%x", random.Uint64(), random.Uint64())}
		people = append(people, p)
		fmt.Fprintf(&csvText, "%d,%s,\"%s\"\r\n", p.ID, p.Name, p.City)
		fmt.Fprintf(&jsonText, `{"id": %d, "name": %q, "city": %q}`+"\n", p.ID, p.Name, p.City)
	}
	return csvText.String(), jsonText.String() + `{"late": 1}`, people
}

func encoded(as encoding.Encoding, text string) string {
	content, _ := as.NewEncoder().String(text)
	return content
}

func stored(name, content string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	member, _ := w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
	_, _ = member.Write([]byte(content))
	_ = w.Close()
	return packed.String()
}

func TestReadingInTurnsGivesTheSameRowsAndDoesNotStartOver(t *testing.T) {
	csv, jsonLines, people := longFiles()
	utf16 := encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), csv)
	packed := gzipped(csv)
	var blocks strings.Builder
	for from := 0; from < len(csv); from += 64 << 10 {
		blocks.WriteString(gzipped(csv[from:min(len(csv), from+64<<10)]))
	}
	for name, file := range map[string]struct {
		content, encoding string
		startsOver        bool
	}{
		"plain.csv":       {content: csv},
		"marked.csv":      {content: "\ufeff" + csv, encoding: "windows-1252"},
		"utf16.csv":       {content: utf16},
		"shift_jis.csv":   {content: encoded(japanese.ShiftJIS, csv), encoding: "shift_jis"},
		"iso-2022-jp.csv": {content: encoded(japanese.ISO2022JP, csv), encoding: "iso-2022-jp", startsOver: true},
		"packed.csv.gz":   {content: packed},
		"blocks.csv.gz":   {content: blocks.String()},
		"utf16.zip":       {content: zipped("a.csv", clean, "b.csv", utf16)},
		"gzip inside.zip": {content: stored("a.csv.gz", packed)},
		"lines.jsonl":     {content: jsonLines},
		"columns.parquet": {content: parquetOf(people, parquet.MaxRowsPerRowGroup(10_000))},
		"workbooks.zip":   {content: zipped("a.xlsx", manySheets, "b.xlsx", manySheets), startsOver: true},
	} {
		options := feed.Options{Encoding: file.encoding, Sheet: "Day*"}
		whole := readInTurns(name, file.content, options, never)
		got := readInTurns(name, file.content, options, always)
		if whole.err != nil || got.err != nil || got.digest != whole.digest || whole.turns != 1 || got.turns < 5 {
			t.Errorf("%s: in turns %+v, and at once %+v", name, got, whole)
		}
		if !file.startsOver && got.lastTurnBytes > len(file.content)/2 {
			t.Errorf("%s: the last turn read %d of %d bytes", name, got.lastTurnBytes, len(file.content))
		}
	}
	damaged := packed[:len(packed)-8] + "\x00\x00\x00\x00" + packed[len(packed)-4:]
	if got := readInTurns("a.gz", damaged, feed.Options{}, always); !strings.Contains(fmt.Sprint(got.err), "checksum") {
		t.Errorf("a wrong checksum gave %v", got.err)
	}
}

var manySheets = workbook("Day 1\nid,name\n1,Li", "Day 2\nid,name\n2,Oh", "Day 3\nid,name\n3,Ng")

func TestZipMembersThatCannotBeReadSayWhy(t *testing.T) {
	const deflate64 = 9
	size := uint64(len(clean))
	for want, header := range map[string]zip.FileHeader{
		"such as Deflate64":    {Method: deflate64},
		"it has a password":    {Flags: 1},
		"checksum error":       {UncompressedSize64: size, CRC32: 1},
		"not a valid zip file": {UncompressedSize64: size - 1},
		"end: unexpected EOF":  {UncompressedSize64: size + 1},
	} {
		var packed bytes.Buffer
		w := zip.NewWriter(&packed)
		header.Name = "a.csv"
		header.CompressedSize64 = size
		member, _ := w.CreateRaw(&header)
		_, _ = member.Write([]byte(clean))
		_ = w.Close()
		if got := readText("a.zip", packed.String(), feed.Options{}); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
