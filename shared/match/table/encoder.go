package table

import (
	"strings"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/model"
)

// encoder turns one field's raw values into cells.
type encoder struct {
	Field
	dictionary *dictionary
	normaliser normal.Normaliser
	lists      []uint32
	// recent has the tickets, plus one, of raw values met in this chunk, which are then normalised and looked up once.
	recent *column.Recent
}

func (e *encoder) cells(chunk Chunk) []uint32 {
	batch, offsets := chunk.Entity, []int32(nil)
	if e.Child != "" {
		batch, offsets = chunk.Children[e.Child].Batch, chunk.Children[e.Child].Offsets
	}
	if batch == nil || batch.Text(e.Name).Blank() {
		return nil
	}
	raw, cells := batch.Text(e.Name), make([]uint32, len(chunk.Rows))
	e.dictionary.waiting.Reserve(len(cells), len(raw.Data)/chunk.Entity.Rows*len(cells)+len(cells))
	e.recent = column.NewRecent(len(cells))
	for i, row := range chunk.Rows {
		switch {
		case e.Child != "":
			cells[i] = e.children(raw, int(offsets[row]), int(offsets[row+1]))
		case e.Multi:
			parts := column.TextOf(strings.Split(raw.At(int(row)), model.ValueSeparator)...)
			cells[i] = e.children(parts, 0, parts.Len())
		default:
			cells[i] = e.ticket(raw, int(row))
		}
	}
	e.settle(cells)
	return cells
}

// settle exchanges tickets for ids.
func (e *encoder) settle(cells []uint32) {
	ids := e.dictionary.settle()
	if ids == nil {
		return
	}
	for i, cell := range cells {
		if cell&listed == 0 {
			cells[i] = uint32(ids[cell])
			continue
		}
		tickets := list(e.lists, cell)
		for j, ticket := range tickets {
			tickets[j] = uint32(ids[ticket])
		}
	}
}

func (e *encoder) ticket(raw *column.Text, row int) uint32 {
	entry := e.recent.Entry(raw, row)
	if *entry == 0 {
		*entry = e.dictionary.note(e.normaliser.Normal(e.Kind, raw.At(row))) + 1
	}
	return *entry - 1
}

func (e *encoder) children(raw *column.Text, from, to int) uint32 {
	switch to - from {
	case 0:
		return 0
	case 1:
		return e.ticket(raw, from)
	}
	cell, count := listed|uint32(len(e.lists)), min(to-from, MaxValues)
	e.lists = append(column.Reserve(e.lists, count+1), uint32(count))
	for i := range count {
		e.lists = append(e.lists, e.ticket(raw, from+i))
	}
	return cell
}
