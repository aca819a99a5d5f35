package record

import (
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/model"
)

// Steward is the system of corrections made by hand, which outrank every source.
const Steward = "(steward)"

// Cleared is a steward's value for a field that must be blank, whatever the sources say.
const Cleared = "\x1e"

// IDsPerContribution is how many VIDs a new contribution uses up: its ID, which
// a child record can take as its VID, and the VID of its custom key.
const IDsPerContribution = 2

// Contribution is what one source says about one record.
type Contribution struct {
	Object *model.Object
	// ID comes from the VID counter and never changes.
	ID int64
	// Record is the VID of the record that it feeds, which the store chooses.
	Record int64
	// Via, on a child, is the ID of the entity's contribution that it came with.
	Via    int64
	System string
	// Feed is the code of the subscription whose full feeds must keep sending it.
	Feed string
	// Key is blank for a keyless child and for a steward's corrections. It changes only through GiveUpKey.
	Key       Key
	KeyStatus string
	KeyStamp  Stamp
	// Values is by field index. Change it with Set.
	Values []string
	// Changed is the commit that added the contribution. Once any value has changed
	// since, FieldChanged has the commit that last changed each, by field index.
	Changed      int64
	FieldChanged []int64
	// Former is the VID of the entity that it belonged to before its first merge.
	// On a notice, it is a record known to be the same person.
	Former int64
	// Notice marks an opt-out whose row is not in the hub, because the row was
	// rejected or skipped, or its load was undone. It is its entity's only source.
	Notice bool
	// Waiting marks a row that joins the hub only if a steward accepts its match.
	Waiting bool
	// Provisional marks a key whose place rests only on the hub's scorer, and on values that are still there. A load
	// may part a record if all of its keys are.
	Provisional bool
	// PersonalKey marks a masked record's key that gives a masked value away.
	PersonalKey bool
	// Digest is a hash of the rows that were last loaded under the key, so that
	// the same rows can be dropped early. Zero matches nothing.
	Digest int64
	// Slot tells apart the map entries that feed one child object. On a steward's
	// correction of a child, it is the ID of the contribution that it follows.
	Slot int64
	// Separate keeps a child from merging with its duplicates.
	Separate bool
	// ParentObject and Parent name a relationship's parent. The field
	// Object.ParentVID holds its VID, and is blank until it arrives.
	ParentObject string
	Parent       Key
}

// Set changes a value as part of a commit, and reports whether it differed.
func (c *Contribution) Set(field int, value string, commit int64) bool {
	if c.Values[field] == value {
		return false
	}
	c.Values[field] = value
	if c.FieldChanged == nil && c.Changed != commit {
		c.FieldChanged = slices.Repeat([]int64{c.Changed}, len(c.Values))
	}
	if c.FieldChanged != nil {
		c.FieldChanged[field] = commit
	}
	return true
}

// Value returns the named field's value, which is blank if the object has no such field.
func (c *Contribution) Value(name string) string {
	if field, ok := c.Object.Field(name); ok {
		return c.Values[field.Index]
	}
	return ""
}

// ChangedAt returns the commit that last changed a field.
func (c *Contribution) ChangedAt(field int) int64 {
	if c.FieldChanged != nil {
		return c.FieldChanged[field]
	}
	return c.Changed
}

// Deactivated reports whether the contribution's key is inactive or source deactivated.
func (c *Contribution) Deactivated() bool {
	return c.KeyStatus != "" && c.KeyStatus != model.Active
}

func isCorrection(c Contribution) bool { return c.System == Steward }

// SetParent records a relationship's parent, or 0 while it is unknown.
func (c *Contribution) SetParent(vid, commit int64) {
	c.Set(c.Object.ParentVID.Index, VIDText(vid), commit)
	if field, ok := c.Object.Field(model.CustomParentType); ok {
		c.Set(field.Index, strings.ToUpper(c.ParentObject), commit)
	}
}
