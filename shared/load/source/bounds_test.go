package source

import (
	"math/bits"
	"strconv"
	"testing"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
)

func TestPartsAreEvenWhateverPatternTheKeysFollow(t *testing.T) {
	const pieces, rows, parts = 20, 4096, 5
	for name, keyOf := range map[string]func(row uint64) uint64{
		"in order":       func(row uint64) uint64 { return row },
		"bits reversed":  bits.Reverse64,
		"regions by row": func(row uint64) uint64 { return row%16<<32 | row },
	} {
		var all []*piece
		var sample []sampledKey
		for number := range pieces {
			p := &piece{Piece: mapping.Piece{Rows: rows}, entry: &entry{}, entityKey: &column.Text{}}
			for row := range rows {
				p.entityKey.Append(strconv.FormatUint(keyOf(uint64(number*rows+row)), 10))
			}
			all = append(all, p)
			sample = p.appendSample(sample, number)
		}
		found, sizes := boundsOf(sample, parts), make([]int, parts)
		for _, p := range all {
			for row := range rows {
				sizes[found.partOf(bound{Value: p.entityKey.At(row)})]++
			}
		}
		for _, size := range sizes {
			if even := pieces * rows / parts; size > even+even/3 {
				t.Errorf("keys %s: the parts have %v rows", name, sizes)
			}
		}
	}
}
