package master

import (
	"context"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// KeyValueColumn is the name under which Mark takes a marker of custom keys' values.
const KeyValueColumn = "key_value"

// Mark returns, by rising VID, a part's entities whose rows of an object get any marks. The markers are by field name.
// It knows nothing of later parts, which may replace those entities.
func (s *Snapshot) Mark(
	ctx context.Context, part Part, object string, markers map[string]column.Marker,
) (found []column.Marked, err error) {
	file, ok := part.Files[object]
	if !ok {
		return nil, nil
	}
	err = column.UseSorted(ctx, s.store.Data, file.Key, func(table *column.Sorted) (err error) {
		found, err = table.Mark(markers)
		return err
	})
	return found, err
}
