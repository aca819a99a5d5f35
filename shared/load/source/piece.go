package source

import (
	"context"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// piece is a batch of mapped rows, with its columns tied to fields.
type piece struct {
	mapping.Piece
	entry *entry
	// input numbers the file that the rows are from.
	input int
	batch *column.Batch
	// optOuts are an entity's opt-out fields, and cells all the others.
	cells, optOuts []cells

	// entityKey has the entity's own key, or a child's owner's.
	entityKey, key, parent, status, vid *column.Text
	position, empty                     column.Ints
}

// cells is the column that feeds one field.
type cells struct {
	field  *model.Field
	values *column.Text
	reach  mapping.Reach
}

// apply returns what a row makes of the field's earlier value.
func (c *cells) apply(earlier string, row int) string {
	return c.reach.Apply(earlier, c.values.At(row))
}

func (l *load) readPiece(ctx context.Context, mapped mapping.Piece) (*piece, error) {
	batch, err := l.run.Staging.Get(ctx, mapped.Batch)
	if err != nil {
		return nil, err
	}
	return l.newPiece(mapped, batch), nil
}

// newPiece takes all or some of a piece's rows.
func (l *load) newPiece(mapped mapping.Piece, batch *column.Batch) *piece {
	mapped.Rows = batch.Rows
	p := &piece{
		Piece:    mapped,
		entry:    &l.entries[mapped.Entry],
		input:    l.mapped.Chunks[mapped.Chunk].Input,
		batch:    batch,
		key:      batch.Text(mapping.KeyColumn),
		parent:   batch.Text(mapping.ParentColumn),
		status:   batch.Text(model.KeyStatus),
		vid:      batch.Text(model.VID),
		position: batch.Ints(mapping.RowColumn),
		empty:    batch.Ints(mapping.EmptyColumn),
	}
	p.entityKey = p.key
	if p.isChild() {
		p.entityKey = batch.Text(mapping.OwnerColumn)
	}
	for _, field := range p.entry.object.Fields {
		c, ok := batch.Find(field.Name)
		switch {
		case !ok || field.Managed:
		case field.IsOptOut() && !p.isChild():
			p.optOuts = append(p.optOuts, cells{field, c.Text, mapped.Reach(c.Name)})
		default:
			p.cells = append(p.cells, cells{field, c.Text, mapped.Reach(c.Name)})
		}
	}
	return p
}

func (p *piece) isChild() bool { return p.entry.Owner != nil }

func (p *piece) isEmpty(row int) bool { return p.empty.At(row) != 0 }

// cellsOf returns the column that feeds a field, or nil.
func (p *piece) cellsOf(field *model.Field) *cells {
	for _, all := range [2][]cells{p.cells, p.optOuts} {
		for i := range all {
			if all[i].field.Index == field.Index {
				return &all[i]
			}
		}
	}
	return nil
}

// fetchOffsets reads where a row's cells are, to bring that into the processor's cache.
func (p *piece) fetchOffsets(row int) (sum int64) {
	for i := range p.cells {
		if values := p.cells[i].values; values != nil {
			sum += int64(values.Offsets[row])
		}
	}
	return sum + p.position.At(row)
}

// fetchValues is column.Text.Fetch for all of a row's cells.
func (p *piece) fetchValues(row int) (sum int64) {
	for i := range p.cells {
		sum += int64(p.cells[i].values.Fetch(row))
	}
	return sum
}

// copyTo gives a contribution a row's values, and reports whether any differed.
func (p *piece) copyTo(c *record.Contribution, row int, commit int64) bool {
	changed := false
	for i := range p.cells {
		field := p.cells[i].field.Index
		changed = c.Set(field, p.cells[i].apply(c.Values[field], row), commit) || changed
	}
	return changed
}

func keyIn(space *mapping.KeySpace, value string) record.Key {
	return record.Key{Source: space.Source, Item: space.Item, Value: value}
}
