package table

import (
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// Pass writes or reads the table.
func (t *Table) Pass(s *wire.Stream) {
	wire.Int(s, &t.Rows)
	wire.Int(s, &t.Whole)
	wire.Value(s, &t.Fields)
	wire.Int(s, &t.width)
	wire.Value(s, &t.columns)
	wire.List(s, &t.cells)
	wire.Each(s, &t.lists, wire.List)
	wire.Each(s, &t.texts, wire.Text)
}
