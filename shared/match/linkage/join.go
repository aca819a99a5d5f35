package linkage

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match"
)

// rowsWorthAdding is how many rows make the matcher's work for each batch small beside that for its rows.
const rowsWorthAdding = 16 << 10

// joinSmall returns the same rows in the same order, with small neighbours of one side joined.
func joinSmall(all []StoredRows) []StoredRows {
	all = slices.DeleteFunc(slices.Clone(all), func(r StoredRows) bool { return len(r.Groups) == 0 })
	var joined []StoredRows
	for len(all) > 0 {
		n := 1
		for rows := len(all[0].Groups); n < len(all) && all[n].Side == all[0].Side && rows < rowsWorthAdding; n++ {
			rows += len(all[n].Groups)
		}
		joined = append(joined, joinStored(all[:n]))
		all = all[n:]
	}
	return joined
}

// joinStored makes one of several StoredRows of the same side and fields. The matcher has work to do for each that
// it is given, however few its rows.
func joinStored(parts []StoredRows) StoredRows {
	if len(parts) == 1 {
		return parts[0]
	}
	joined := StoredRows{Rows: match.Rows{Side: parts[0].Side, Children: map[string]match.Children{}}}
	entities := make([]*column.Batch, len(parts))
	for i, part := range parts {
		entities[i] = part.Entity
		joined.IDs = append(joined.IDs, part.IDs...)
		joined.Groups = append(joined.Groups, part.Groups...)
		joined.Master = append(joined.Master, part.Master...)
		joined.Holds = append(joined.Holds, part.Holds...)
		for row := range part.Groups {
			joined.Contributions = append(joined.Contributions, part.Contributions.At(row))
		}
		for object := range part.Children {
			if _, done := joined.Children[object]; !done {
				joined.Children[object] = joinChildren(parts, object)
			}
		}
	}
	joined.Entity = column.Concat(entities...)
	return joined
}

func joinChildren(parts []StoredRows, object string) match.Children {
	var batches []*column.Batch
	offsets := []int32{0}
	for _, part := range parts {
		children, has := part.Children[object]
		before := offsets[len(offsets)-1]
		for row := range part.Groups {
			end := before
			if has {
				end += children.Offsets[row+1]
			}
			offsets = append(offsets, end)
		}
		if has {
			batches = append(batches, children.Batch)
		}
	}
	return match.Children{Batch: column.Concat(batches...), Offsets: offsets}
}
