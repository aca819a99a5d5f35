package mapping

import (
	"slices"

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
	var footer map[int]string
	if endsFile && len(d.keys[ownKey]) > 0 {
		footer = cm.footer(d)
	}
	for kind, names := range d.keys {
		for row := 0; names != nil && row < cm.rows; row++ {
			switch key := d.key[kind].At(row); {
			case d.uses[row] != taken:
			case key == "":
				cm.reject(row, cm.header(names), blankKeyReasons[kind])
			case kind == ownKey && cm.whyShared(d, key) != "":
				cm.reject(row, cm.header(names), cm.whyShared(d, key))
			case isRounded(key):
				// Many keys round to the same text, and would overwrite one record.
				cm.reject(row, cm.header(names), "the key "+roundedReason(key))
			case row >= cm.rows-feed.FooterRows && footer[row] != "":
				cm.reject(row, cm.header(names), footer[row])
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

// footer gives the reason for rejecting each of the totals and notes that end a file.
// It reads the file's own cells, since a hash or a split name hides what they said.
func (cm *chunkMapper) footer(d *draft) map[int]string {
	reasons := map[int]string{}
	keys := cm.cells.Text(d.keys[ownKey][0])
	atEnd := len(cm.raw.Columns) > 1
	for row := cm.rows - 1; row >= max(0, cm.rows-feed.FooterRows); row-- {
		cells := feed.Cells(cm.raw, row)
		switch {
		case feed.IsTotal(d.key[ownKey].At(row)) || atEnd && feed.IsTotals(cells):
			reasons[row] = "this is a row of totals, not a record"
		case atEnd && len(cells) == 1 && feed.IsNote(keys.At(row), keys, cm.raw):
			reasons[row] = "this is a note below the table, not a record"
		case len(cells) > 1 || keys.At(row) != "":
			atEnd = false
		}
	}
	return reasons
}
