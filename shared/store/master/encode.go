package master

import (
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// builder turns entities, given in VID order, into a chunk. A column exists
// only once it has a value, and is padded to length at the end.
type builder struct {
	chunk *Chunk
	// expected has, by table, how many rows to make room for in a new column.
	expected []int
	// table is the one being added to, with its expected rows, and entity the one being added.
	table  *Table
	rows   int
	entity *record.Entity
	// protection has the roles that go on all of the entity's rows.
	protection Role
	scratch    []byte
}

func (s *Snapshot) newBuilder(entity string, entities int) *builder {
	chunk := s.newChunk(entity)
	return &builder{chunk: chunk, expected: slices.Repeat([]int{entities + entities/2}, len(chunk.Tables))}
}

// expect makes room for the rows of a chunk, and for an eighth more.
func (b *builder) expect(like *Chunk) {
	for i, t := range like.Tables {
		b.expected[i] = max(b.expected[i], t.Rows+t.Rows/8)
	}
}

// addTo chooses the table for the next rows.
func (b *builder) addTo(object *model.Object) {
	at := slices.IndexFunc(b.chunk.Tables, func(t *Table) bool { return t.Object.Name == object.Name })
	b.table = b.chunk.Tables[at]
	b.rows = b.expected[at]
}

// ChunkBuilder is ChunkOf for entities that are derived already, and come one at a time. It keeps none of them.
type ChunkBuilder struct{ builder *builder }

// NewChunkBuilder returns one with room for about so many of an object's entities.
func (s *Snapshot) NewChunkBuilder(object string, entities int) ChunkBuilder {
	return ChunkBuilder{s.newBuilder(object, entities)}
}

// Add appends an entity, whose VID is above the last one's.
func (b ChunkBuilder) Add(e *record.Entity) { b.builder.add(e) }

// Chunk returns the entities. No more may be added.
func (b ChunkBuilder) Chunk() *Chunk { return b.builder.finish() }

// ChunkOf returns entities of an object that are not stored, in VID order, as they would be read if they were.
func (s *Snapshot) ChunkOf(object string, entities []*record.Entity) *Chunk {
	b := s.newBuilder(object, len(entities))
	deriver := s.Deriver()
	for _, e := range entities {
		deriver.Derive(e)
		b.add(e)
	}
	return b.finish()
}

// add appends a derived entity, whose children are in order of object and VID.
func (b *builder) add(e *record.Entity) {
	b.entity = e
	b.protection = rolesOf(e)
	b.addTo(b.chunk.Entity().Object)
	switch {
	case e.InHub():
		b.addRecord(&e.Master, e.Sources)
	case len(e.Sources) == 0:
		b.addRow(Gone, e.VID, nil, nil)
	case e.IsNotice():
		b.addRow(Notice, e.VID, nil, &e.Sources[0])
	default:
		for i := range e.Sources {
			b.addRow(Directory, e.VID, nil, &e.Sources[i])
		}
	}
	children := e.Children
	for sources := e.ChildSources; len(sources) > 0; {
		first := &sources[0]
		n := 1
		for n < len(sources) && sources[n].Record == first.Record && sources[n].Object == first.Object {
			n++
		}
		b.addTo(first.Object)
		if len(children) > 0 && children[0].VID == first.Record {
			b.addRecord(&children[0], sources[:n])
			children = children[1:]
		} else {
			role := Directory
			if e.InHub() {
				role = Pending
			}
			for i := range n {
				b.addRow(role, first.Record, nil, &sources[i])
			}
		}
		sources = sources[n:]
	}
}

func (b *builder) addRecord(r *record.Record, sources []record.Contribution) {
	if len(sources) == 1 && record.SameValues(r.Values, sources[0].Values) {
		b.addRow(Master|Source, r.VID, r, &sources[0])
		return
	}
	b.addRow(Master, r.VID, r, nil)
	for i := range sources {
		b.addRow(Source, r.VID, nil, &sources[i])
	}
}

func (b *builder) addRow(role Role, vid int64, r *record.Record, c *record.Contribution) {
	t := b.table
	var values []string
	if r != nil {
		values = r.Values
		b.putInt(&t.Delta, r.Delta)
		b.putInt(&t.Created, r.Created)
		b.putInt(&t.Modified, r.Modified)
		b.putInt(&t.MergedInto, b.entity.MergedInto)
	}
	if c != nil {
		values = c.Values
		b.addContribution(c)
		if c.Separate {
			role |= Separate
		}
		if c.PersonalKey {
			role |= PersonalKey
		}
		if c.Waiting {
			role |= Waiting
		}
		if c.Provisional {
			role |= Provisional
		}
	}
	b.putInt(&t.Owner, b.entity.VID)
	b.putInt(&t.Commit, b.entity.Commit)
	b.putInt(&t.Roles, int64(role|b.protection))
	b.putInt(&t.VID, vid)
	for i, value := range values {
		if value != "" {
			b.putText(&t.Fields[i], value)
		}
	}
	t.Rows++
}

func (b *builder) addContribution(c *record.Contribution) {
	t := b.table
	b.putInt(&t.ID, c.ID)
	b.putInt(&t.Via, c.Via)
	b.putInt(&t.Changed, c.Changed)
	b.putInt(&t.Former, c.Former)
	b.putInt(&t.Digest, c.Digest)
	b.putInt(&t.Slot, c.Slot)
	b.putText(&t.System, c.System)
	b.putText(&t.Feed, c.Feed)
	if c.Key.Value != "" {
		b.putText(&t.KeySource, c.Key.Source)
		b.putText(&t.KeyItem, c.Key.Item)
		b.putText(&t.KeyValue, c.Key.Value)
		b.putText(&t.KeyStatus, c.KeyStatus)
		b.putInt(&t.KeyDelta, c.KeyStamp.Delta)
		b.putInt(&t.KeyCreated, c.KeyStamp.Created)
		b.putInt(&t.KeyModified, c.KeyStamp.Modified)
	}
	if c.ParentObject != "" {
		b.putText(&t.ParentObject, c.ParentObject)
		b.putText(&t.ParentSource, c.Parent.Source)
		b.putText(&t.ParentItem, c.Parent.Item)
		b.putText(&t.ParentKey, c.Parent.Value)
	}
	changes := b.scratch[:0]
	for i, commit := range c.FieldChanged {
		if commit != c.Changed {
			changes = append(append(append(changes, ','), c.Object.Fields[i].Name...), ':')
			changes = strconv.AppendInt(changes, commit, 10)
		}
	}
	b.scratch = changes
	if len(changes) > 0 {
		b.putText(&t.FieldChanges, string(changes[1:]))
	}
}

func (b *builder) putInt(c *column.Ints, value int64) {
	if value == 0 {
		return
	}
	if b.table.Rows >= len(*c) {
		*c = append(*c, make(column.Ints, max(b.rows, 2*b.table.Rows+1)-len(*c))...)
	}
	(*c)[b.table.Rows] = value
}

// typicalBytes keeps one long first value from reserving too much for its whole column.
const typicalBytes = 24

func (b *builder) putText(c **column.Text, value string) {
	if value == "" {
		return
	}
	if *c == nil {
		*c = column.NewText(b.rows, b.rows*min(len(value), typicalBytes))
	}
	text := *c
	for len(text.Offsets) <= b.table.Rows {
		text.Offsets = append(text.Offsets, uint32(len(text.Data)))
	}
	text.Data = append(text.Data, value...)
	text.Offsets = append(text.Offsets, uint32(len(text.Data)))
}

// finish returns the chunk, with every column at its table's length.
func (b *builder) finish() *Chunk {
	for _, t := range b.chunk.Tables {
		texts := slices.Clone(t.Fields)
		for _, c := range ownColumns {
			if c.text != nil {
				texts = append(texts, *c.text(t))
			} else if ints := c.ints(t); *ints != nil {
				*ints = append(*ints, make(column.Ints, max(0, t.Rows-len(*ints)))...)[:t.Rows]
			}
		}
		for _, text := range texts {
			if text != nil {
				text.Pad(t.Rows)
			}
		}
	}
	return b.chunk
}
