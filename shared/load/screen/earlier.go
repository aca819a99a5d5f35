package screen

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Earlier is the hits of an earlier result.
type Earlier map[hit]Advice

type hit struct{ key, vid string }

// hitOf leaves out the apostrophe that a result puts before a key which looks like a formula.
func hitOf(key, vid string) hit { return hit{strings.TrimLeft(key, "'"), vid} }

var errNoResult = errors.New("this is no result of screening a list, which has the columns key, advice and vid__v")

// ReadEarlier reads a result that was saved as CSV.
func ReadEarlier(result io.Reader) (Earlier, error) {
	// PowerShell saves what a command prints as UTF-16.
	in := csv.NewReader(transform.NewReader(result, unicode.BOMOverride(transform.Nop)))
	header, _ := in.Read() // A file that cannot be read has none of the columns.
	key, advice, vid := slices.Index(header, "key"), slices.Index(header, "advice"), slices.Index(header, "vid__v")
	if min(key, advice, vid) < 0 {
		return nil, errNoResult
	}
	earlier := Earlier{}
	for {
		cells, err := in.Read()
		switch {
		case errors.Is(err, io.EOF):
			return earlier, nil
		case err != nil:
			return nil, err
		case strings.Trim(cells[vid], "0123456789") != "":
			line, _ := in.FieldPos(vid)
			return nil, fmt.Errorf("line %d: %.40q is not a VID; a spreadsheet may have rounded it", line, cells[vid])
		case cells[vid] != "":
			earlier[hitOf(cells[key], cells[vid])] = Advice(cells[advice])
		}
	}
}

// IsNew reports whether a line is a hit that the earlier result lacks, or one that it was only in doubt about.
func (e Earlier) IsNew(line Line) bool {
	before, known := e[hitOf(line.Key, line.VID)]
	return line.VID != "" && (!known || (before == Ask && line.Advice == Act))
}
