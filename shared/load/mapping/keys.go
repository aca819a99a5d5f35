package mapping

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
)

// keys returns the values of each of an entry's keys.
func (cm *chunkMapper) keys(e *entryPlan) (keys [keyKinds]*column.Text) {
	for i, names := range e.keys {
		if len(names) > 0 {
			keys[i] = parsed.KeyValues(keysOf(e.Mapping)[i], cm.columns(names), cm.rows)
		}
	}
	return keys
}

// noValues reports whether a row has only blanks and placeholders in some columns.
func noValues(columns []*column.Text, row int) bool {
	return !slices.ContainsFunc(columns, func(c *column.Text) bool {
		return c.At(row) != "" && !parsed.IsPlaceholder(c.At(row))
	})
}

var blankKeyReasons = [keyKinds]string{
	ownKey: "the key is blank", ownerKey: "the owner's key is blank", parentKey: "the parent's key is blank",
}

// checkKeys rejects the rows whose keys cannot identify a record.
func (cm *chunkMapper) checkKeys(d *draft, endsFile bool) {
	for kind, names := range d.keys {
		for row := 0; names != nil && row < cm.rows; row++ {
			nearEnd := endsFile && row >= cm.rows-feed.FooterRows && kind == ownKey
			switch key := d.key[kind].At(row); {
			case d.uses[row] != taken:
			case key == "":
				cm.reject(row, cm.header(names), blankKeyReasons[kind])
			case kind == ownKey && cm.whyShared(d, key) != "":
				cm.reject(row, cm.header(names), cm.whyShared(d, key))
			case isRounded(key):
				// Many keys round to the same text, and would overwrite one record.
				cm.reject(row, cm.header(names), "the key "+roundedReason(key))
			case nearEnd && feed.IsTotal(key):
				cm.reject(row, cm.header(names), "this is a row of totals, not a record")
			case nearEnd && cm.isFooter(d, row):
				cm.reject(row, cm.header(names), "this is a note below the table, not a record")
			}
		}
	}
}

func (cm *chunkMapper) whyShared(d *draft, key string) string {
	if len(cm.sharedKeys) == 0 {
		return ""
	}
	return cm.sharedKeys[inputKey{cm.plan.index, d.index, key}]
}

// isFooter reports whether a row has only some words, as do any below it,
// where the rows above have keys without spaces.
func (cm *chunkMapper) isFooter(d *draft, row int) bool {
	keys := d.key[ownKey]
	hasSpace := func(row int) bool { return strings.Contains(keys.At(row), " ") }
	for below := row; below < cm.rows; below++ {
		if !feed.IsTotal(keys.At(below)) && (!hasSpace(below) || cm.filledCells(below) > 1) {
			return false
		}
	}
	first := row
	for first > 0 && (feed.IsTotal(keys.At(first-1)) || (hasSpace(first-1) && cm.filledCells(first-1) == 1)) {
		first--
	}
	return first > 0 && len(cm.cells.Columns) > 1 && !bytes.Contains(keys.Data[:keys.Offsets[first]], []byte(" "))
}

func (cm *chunkMapper) filledCells(row int) (filled int) {
	for _, c := range cm.cells.Columns {
		if c.Text.At(row) != "" {
			filled++
		}
	}
	return filled
}
