package table

import (
	"math/bits"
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
	// recent has the tickets of raw values met in this chunk, by hash. Most fields
	// repeat a few values often, and those are then normalised and looked up once.
	recent     []ticketed[column.Short]
	recentLong [2]ticketed[string]
}

type ticketed[Raw comparable] struct {
	raw    Raw
	ticket uint32
}

// mostRecent fits a core's cache.
const mostRecent = 1 << 13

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
	e.recent = make([]ticketed[column.Short], min(mostRecent, 1<<bits.Len(uint(len(cells)))))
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
	short, ok := raw.Short(row)
	if !ok {
		return e.longTicket(raw.At(row))
	}
	// An unused entry stands for the blank, whose ticket is 0.
	known := &e.recent[short.Hash()&uint64(len(e.recent)-1)]
	if known.raw != short {
		*known = ticketed[column.Short]{short, e.dictionary.note(e.normaliser.Normal(e.Kind, raw.At(row)))}
	}
	return known.ticket
}

// longTicket remembers the last two long values, since a stored record's rows repeat one another's.
func (e *encoder) longTicket(raw string) uint32 {
	for _, known := range e.recentLong {
		if known.raw == raw {
			return known.ticket
		}
	}
	e.recentLong[1] = e.recentLong[0]
	e.recentLong[0] = ticketed[string]{raw, e.dictionary.note(e.normaliser.Normal(e.Kind, raw))}
	return e.recentLong[0].ticket
}

func (e *encoder) children(raw *column.Text, from, to int) uint32 {
	switch to - from {
	case 0:
		return 0
	case 1:
		return e.ticket(raw, from)
	}
	cell, count := listed|uint32(len(e.lists)), min(to-from, MaxValues)
	e.lists = append(Reserve(e.lists, count+1), uint32(count))
	for i := range count {
		e.lists = append(e.lists, e.ticket(raw, from+i))
	}
	return cell
}
