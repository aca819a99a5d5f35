package master

import (
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Role is a set of flags that says what a stored row is.
type Role int64

// The roles. A record with one source is one row that is both Master and Source.
const (
	// Master rows hold master values.
	Master Role = 1 << iota
	// Source rows hold a contribution to a master record.
	Source
	// Directory rows hold a contribution to a record that has not joined the hub.
	Directory
	// Pending rows hold a relationship whose parent has not arrived.
	Pending
	// Gone is the only row of an entity that no longer exists.
	Gone
	// OptedOut is on every row of an entity to withhold.
	OptedOut
	// Masked is on every row of an entity to mask.
	Masked
	// Separate marks a child contribution that never merges with its duplicates.
	Separate
	// Notice rows hold an opt-out that has no record in the hub or in a directory.
	Notice
	// InheritsOptOut and InheritsMask say that OptedOut or Masked is due to another record.
	InheritsOptOut
	InheritsMask
	// PersonalKey marks a contribution whose key is masked.
	PersonalKey
	// Waiting marks a Directory row that is no directory's, but waits for a steward to accept its match.
	Waiting
	// Provisional marks a contribution that a load may still find to belong in another record.
	Provisional

	// Contributed is any of the roles that hold a contribution.
	Contributed = Source | Directory | Pending | Notice
)

// Table is one object's rows within a range, in order of Owner and then VID.
// A record's master row comes before its contributions. A column that is blank
// throughout, or was not selected, is nil. Times are Unix milliseconds.
type Table struct {
	Object *model.Object
	// OwnerObject is the entity object that the rows belong to.
	OwnerObject *model.Object
	Rows        int

	// Owner is the entity's VID, Commit the last that changed any of its rows,
	// and VID the record's own.
	Owner, Commit, Roles, VID, MergedInto column.Ints
	// The master record's stamp.
	Delta, Created, Modified column.Ints

	// The contribution and its custom key; see Contribution.
	ID                                                column.Ints
	System, KeySource, KeyItem, KeyValue, KeyStatus   *column.Text
	KeyDelta, KeyCreated, KeyModified                 column.Ints
	Via, Digest, Changed, Former, Slot                column.Ints
	Feed, FieldChanges                                *column.Text
	ParentObject, ParentSource, ParentItem, ParentKey *column.Text

	// Fields holds stored values by field index. Column gives them as users see them.
	Fields []*column.Text
}

// Is reports whether a row has any of the roles.
func (t *Table) Is(row int, roles Role) bool { return Role(t.Roles[row])&roles != 0 }

// Leads reports whether a row is the first of its entity's.
func (t *Table) Leads(row int) bool { return row == 0 || t.Owner[row-1] != t.Owner[row] }

// Where returns the rows that have any of the roles.
func (t *Table) Where(roles Role) []int32 {
	rows := make([]int32, 0, t.Rows)
	for row, role := range t.Roles {
		if Role(role)&roles != 0 {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// Key returns a row's custom key, which is blank if it has none.
func (t *Table) Key(row int) record.Key {
	return record.Key{Source: t.KeySource.At(row), Item: t.KeyItem.At(row), Value: t.KeyValue.At(row)}
}

// Take returns the given rows, which rise, as a table. If they are all the rows it is t itself.
func (t *Table) Take(rows []int32) *Table {
	if len(rows) == t.Rows {
		return t
	}
	taken := newTable(t.Object, t.OwnerObject)
	taken.Rows = len(rows)
	for _, c := range ownColumns {
		if c.ints != nil {
			*c.ints(taken) = c.ints(t).Take(rows)
		} else {
			*c.text(taken) = (*c.text(t)).Take(rows)
		}
	}
	for i, values := range t.Fields {
		taken.Fields[i] = values.Take(rows)
	}
	return taken
}

func newTable(object, owner *model.Object) *Table {
	return &Table{Object: object, OwnerObject: owner, Fields: make([]*column.Text, len(object.Fields))}
}

// Chunk is whole entities of one range, as columns.
type Chunk struct {
	// Tables has the entity's own table and then one for each child object.
	Tables []*Table
}

// Entity returns the entity's own table.
func (c *Chunk) Entity() *Table { return c.Tables[0] }

// Table returns an object's table, or nil if its rows cannot be in this chunk.
// For custom keys, use ChildTable or KeyTable.
func (c *Chunk) Table(object string) *Table {
	for _, t := range c.Tables {
		if t.Object.Name == object {
			return t
		}
	}
	return nil
}

func (s *Snapshot) newChunk(entity string) *Chunk {
	objects := s.tablesOf(entity)
	chunk := &Chunk{Tables: make([]*Table, len(objects))}
	for i, o := range objects {
		chunk.Tables[i] = newTable(o, objects[0])
	}
	return chunk
}
