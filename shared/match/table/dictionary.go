package table

import "github.com/tributary-mdm/tributary/shared/format/column"

// dictionary gives ids to normal forms. Values wait to be looked up a chunk at a time, which is quicker.
type dictionary struct {
	texts *column.Text
	// index is nil when equal values need not share an id.
	index *column.Dictionary
	// waiting holds the values that have no ids yet. A value's ticket is its position there, and the blank's is 0.
	waiting *column.Text
	ids     []int32
	// work counts the bytes looked up for the latest chunk.
	work int
}

func newDictionary(distinct bool) *dictionary {
	if !distinct {
		texts := column.TextOf("")
		return &dictionary{texts: texts, waiting: texts}
	}
	index := column.NewDictionary(0)
	index.Add(0, "")
	return &dictionary{texts: index.Values(), index: index, waiting: column.TextOf("")}
}

// note returns a ticket for a value, to be exchanged for its id by settle.
func (d *dictionary) note(value []byte) uint32 {
	if len(value) == 0 {
		return 0
	}
	d.waiting.Data = append(d.waiting.Data, value...)
	d.waiting.EndValue()
	return uint32(d.waiting.Len() - 1)
}

// settle looks up the noted values and returns the id of each ticket, or nil if the tickets are ids.
func (d *dictionary) settle() []int32 {
	if d.index == nil {
		return nil
	}
	d.ids = column.Reserve(d.ids[:0], d.waiting.Len())[:d.waiting.Len()]
	d.index.AddAll(0, d.waiting, d.ids)
	d.work += d.waiting.Bytes()
	d.waiting.Data = d.waiting.Data[:0]
	d.waiting.Offsets = d.waiting.Offsets[:0]
	d.waiting.Append("")
	return d.ids
}
