package source

import (
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// shipment is some of a part's keys, with their rows.
type shipment struct {
	keyTable
	origins column.Ints
	parcels parcels
}

// Pass writes or reads the shipment.
func (s *shipment) Pass(stream *wire.Stream) {
	s.keyTable.Pass(stream)
	wire.Ints(stream, &s.origins)
	s.parcels.Pass(stream)
}

// ship copies some keys of the part with a number. The parents that their rows name come too, with no rows.
func (p *part) ship(number int, keys []int32) *shipment {
	s := &shipment{keyTable: keyTable{Values: &column.Text{}}}
	rows := make([][]int32, len(p.pieces))
	var parents []int32
	places := map[int64]int64{}
	for _, key := range keys {
		for position, end := p.rows(int(key)); position < end; position++ {
			at := p.rowRef(position)
			s.RowRefs = append(s.RowRefs, int64(at.movedTo(len(rows[at.piece()]))))
			rows[at.piece()] = append(rows[at.piece()], int32(at.row()))
			if p.Parents == nil {
				continue
			}
			parent := p.Parents[position]
			if parent != 0 && places[parent] == 0 {
				parents = append(parents, int32(parent-1))
				places[parent] = int64(len(keys) + len(parents))
			}
			s.Parents = append(s.Parents, places[parent])
		}
		s.add(p, number, int(key), 0)
	}
	for _, key := range parents {
		s.add(p, number, int(key), unchanged)
	}
	for at, own := range rows {
		if len(own) > 0 {
			s.parcels = append(s.parcels, parcel{at, p.pieces[at].batch.Select(isApplied).Take(own)})
		}
	}
	return s
}

// isApplied accepts the mapped columns that an applier reads.
func isApplied(column string) bool { return column != mapping.OwnerColumn }

// add adds a key whose rows, if it has any, have just been added.
func (s *shipment) add(from *part, number, key int, more keyFlag) {
	s.addRowless(int(from.Spaces[key]), from.Values.At(key), from.VIDs[key], keyFlag(from.Flags[key])|more)
	s.Digests[s.len()-1] = from.Digests[key]
	s.origins = append(s.origins, int64(number)<<32|int64(key))
}

// unpack makes one table of some shipments, and joins their rows of each piece.
func (l *load) unpack(shipments []*shipment) *group {
	g := &group{part: &part{keyTable: keyTable{Values: &column.Text{}}}, origins: column.Ints{}}
	batches, rows := make([][]*column.Batch, len(l.mapped.Pieces)), make([]int, len(l.mapped.Pieces))
	for i, s := range shipments {
		g.append(&s.keyTable, rows)
		g.origins = append(g.origins, s.origins...)
		for _, p := range s.parcels {
			batches[p.number] = append(batches[p.number], p.batch)
			rows[p.number] += p.batch.Rows
		}
		shipments[i] = nil
	}
	g.pieces = make([]*piece, len(batches))
	for i := range batches {
		if batches[i] != nil {
			g.pieces[i] = l.newPiece(l.mapped.Pieces[i], column.Concat(batches[i]...))
			batches[i] = nil
		}
	}
	return g
}

// append adds another table's keys. Their rows come after so many of each piece.
func (t *keyTable) append(other *keyTable, rowsBefore []int) {
	keys, positions := int64(t.len()), int64(len(t.RowRefs))
	t.Values.AppendRange(other.Values, 0, other.len())
	t.Spaces = append(t.Spaces, other.Spaces...)
	t.Flags = append(t.Flags, other.Flags...)
	t.VIDs = append(t.VIDs, other.VIDs...)
	t.Digests = append(t.Digests, other.Digests...)
	for _, end := range other.Ends {
		t.Ends = append(t.Ends, positions+end)
	}
	for position := range other.RowRefs {
		at := other.rowRef(position)
		t.RowRefs = append(t.RowRefs, int64(at.movedTo(rowsBefore[at.piece()]+at.row())))
	}
	for _, parent := range other.Parents {
		if parent != 0 {
			parent += keys
		}
		t.Parents = append(t.Parents, parent)
	}
}
