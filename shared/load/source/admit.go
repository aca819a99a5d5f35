package source

import (
	"cmp"
	"fmt"

	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/load/reject"
	"github.com/tributary-mdm/tributary/shared/model"
)

// fileRow is a row of the feed, which several map entries may read.
type fileRow struct{ chunk, row int }

// admit drops the rows that need a record which neither the hub nor the feed
// has, and returns why. A row dropped for one entry is dropped for all, which
// can orphan further rows, so it goes on until nothing changes.
func (r *resolver) admit() []reject.Rejection {
	var all []reject.Rejection
	for {
		r.markOwnRows()
		rejections := append(r.incomplete(), r.orphans()...)
		if len(rejections) == 0 {
			return all
		}
		all = append(all, r.drop(rejections)...)
	}
}

// drop drops the rejected rows for every entry, and returns the first rejection of each.
func (r *resolver) drop(rejections []reject.Rejection) (first []reject.Rejection) {
	if len(rejections) == 0 {
		return nil
	}
	rejected := map[fileRow]bool{}
	for _, rejection := range rejections {
		if row := (fileRow{rejection.Chunk, rejection.Row}); !rejected[row] {
			rejected[row] = true
			first = append(first, rejection)
		}
	}
	for i, p := range r.pieces {
		for row, key := range r.entityKeys[i] {
			if key != dropped && rejected[fileRow{p.Chunk, int(p.position.At(row))}] {
				r.mark(int(key), rowRejected)
				r.entityKeys[i][row] = dropped
			}
		}
	}
	return first
}

// eachNew visits the rows, of children or of entities, whose key the hub does not have.
func (r *resolver) eachNew(children bool, visit func(p *piece, row int, key *int32)) {
	for i, p := range r.pieces {
		if p.isChild() != children {
			continue
		}
		for row, key := range r.entityKeys[i] {
			if key != dropped && r.VIDs[key] == 0 && !r.has(int(key), erased) {
				visit(p, row, &r.entityKeys[i][row])
			}
		}
	}
}

func (r *resolver) markOwnRows() {
	for key := range r.Flags {
		r.unmark(key, hasOwnRow)
	}
	for i, p := range r.pieces {
		for _, key := range r.entityKeys[i] {
			if key != dropped && !p.isChild() && !r.has(int(key), erased) {
				r.mark(int(key), hasOwnRow)
			}
		}
	}
}

// incomplete rejects new entities that get a required field from none of their rows.
func (r *resolver) incomplete() []reject.Rejection {
	var rejections []reject.Rejection
	for _, object := range r.objects() {
		for _, field := range object.Fields {
			if field.Required && !field.Inactive {
				rejections = append(rejections, r.lackingField(object, field)...)
			}
		}
	}
	return rejections
}

func (r *resolver) lackingField(object *model.Object, field *model.Field) []reject.Rejection {
	given := make([]bool, r.len())
	var last *piece
	var source *cells
	r.eachNew(false, func(p *piece, row int, key *int32) {
		if p != last {
			last = p
			source = p.cellsOf(field)
		}
		given[*key] = given[*key] || p.entry.object != object || (source != nil && source.values.At(row) != "")
	})
	var rejections []reject.Rejection
	r.eachNew(false, func(p *piece, row int, key *int32) {
		if !given[*key] {
			reason := "a new record needs " + field.Name + ": add the column, or give it under defaults"
			rejections = append(rejections, p.reject(row, field.Name, reason))
		}
	})
	return rejections
}

// orphans rejects the children of unknown owners.
func (r *resolver) orphans() []reject.Rejection {
	var rejections []reject.Rejection
	r.eachNew(true, func(p *piece, row int, key *int32) {
		switch {
		case r.has(int(*key), hasOwnRow):
		case p.isEmpty(row):
			*key = dropped
		default:
			owner := r.name(r.keyTable, int(*key))
			reason := fmt.Sprintf("no %s has the key %s", p.entry.Owner.Object, owner)
			rejections = append(rejections, p.reject(row, mapping.OwnerColumn, reason))
		}
	})
	return rejections
}

func (p *piece) reject(row int, column, reason string) reject.Rejection {
	header := cmp.Or(p.Headers[column], column)
	return reject.Rejection{Chunk: p.Chunk, Row: int(p.position.At(row)), Column: header, Reason: reason}
}
