package mapping

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// earlierValues is what the source said before about one map entry's records, in
// the fields that rules read and a file lacks. It lets a rule see each record as the
// row will leave it. A complete file needs none, and pays for none.
type earlierValues struct {
	Entry
	index  int
	fields []string
	// records has each record that the part being mapped names, with its values by position
	// in fields. They are nil until the source is found to have sent it.
	records map[recordID][]string
}

// recordID stands for a record's own, owner's and parent's key values.
type recordID xxh3.Uint128

func identify(own, owner, parent string) recordID {
	if own != "" {
		parent = ""
	}
	return recordID(xxh3.HashString128Seed(own, xxh3.HashStringSeed(owner, xxh3.HashString(parent))))
}

func identifyRow(keys [keyKinds]*column.Text, row int) recordID {
	return identify(keys[ownKey].At(row), keys[ownerKey].At(row), keys[parentKey].At(row))
}

// lacked returns the fields of an entry that rules read and its file has no
// column for, and whether the rules need its earlier values at all.
func (mp *mapper) lacked(p *plan, e *entryPlan) (fields []string, needed bool) {
	if e.Key == nil && !e.replaces() && !e.amends() {
		return nil, false
	}
	for _, r := range mp.rules {
		if r.Object == e.Object {
			fields = append(fields, r.expr.Fields...)
			needed = needed || p.lacksChildren(e, r)
		}
		for _, use := range r.expr.Sets {
			if use.Object == e.Object {
				fields = append(fields, use.Fields...)
			}
		}
	}
	fields = slices.DeleteFunc(fields, func(name string) bool {
		f := e.field(name)
		return f == nil || f.column != "" || f.Managed
	})
	return fields, needed || len(fields) > 0
}

// amends reports whether the file lacks the column that mainly identifies such
// a child, so that a row without a key stands for the child that is there.
func (e *entryPlan) amends() bool {
	if len(e.object.Identity) == 0 {
		return false
	}
	f := e.field(e.object.Identity[0].Name)
	return f == nil || f.column == ""
}

// lacksChildren reports whether a rule reads children of which the file has no columns.
func (p *plan) lacksChildren(owner *entryPlan, r rule) bool {
	for _, use := range r.expr.Sets {
		if !slices.ContainsFunc(p.entries, func(e *entryPlan) bool { return e.Object == use.Object && owner.owns(e) }) {
			return true
		}
	}
	return false
}

// planEarlierValues makes room for the earlier values of each entry that needs them.
func (mp *mapper) planEarlierValues(m *Mapped) []*earlierValues {
	byEntry := make([]*earlierValues, len(m.Entries))
	for _, p := range mp.plans {
		for i := 0; p != nil && i < len(p.entries); i++ {
			e := p.entries[i]
			fields, needed := mp.lacked(p, e)
			if !needed {
				continue
			}
			if byEntry[e.index] == nil {
				byEntry[e.index] = &earlierValues{Entry: m.Entries[e.index], index: e.index}
			}
			e.earlier = byEntry[e.index]
			e.earlier.fields = slices.Compact(slices.Sorted(slices.Values(append(fields, e.earlier.fields...))))
		}
	}
	return slices.DeleteFunc(byEntry, func(ev *earlierValues) bool { return ev == nil })
}

// readEarlierValues reads the earlier values from the hub, for the records that a part names.
func (mp *mapper) readEarlierValues(ctx context.Context, m *Mapped, of part) error {
	for _, ev := range mp.earlier {
		ev.records = map[recordID][]string{}
	}
	for _, i := range of.chunks() {
		if p := mp.plans[m.Chunks[i].Input]; p.needsEarlierValues() {
			raw, err := mp.run.Staging.Get(ctx, m.Chunks[i].Batch)
			if err != nil {
				return err
			}
			newChunkMapper(mp, p, raw).listRecords()
		}
	}
	// A list's keys are its own, even where the source has loaded the same ones.
	if mp.run.Job.Screens() {
		return nil
	}
	head, err := mp.run.Master(mp.cfg).Head(ctx)
	for i := 0; i < len(mp.earlier) && err == nil; i++ {
		if len(mp.earlier[i].records) > 0 {
			err = mp.earlier[i].read(ctx, head, mp.System)
		}
	}
	return err
}

// addEarlierValues adds what some mapped chunks say to the earlier values of their records.
func (mp *mapper) addEarlierValues(ctx context.Context, m *Mapped, chunks []mappedChunk) error {
	for _, chunk := range chunks {
		for _, piece := range chunk.Accepted {
			for _, ev := range mp.earlier {
				if len(ev.records) == 0 || !ev.shares(piece.Entry, m.Entries[piece.Entry]) {
					continue
				}
				batch, err := mp.run.Staging.Get(ctx, piece.Batch)
				if err != nil {
					return err
				}
				ev.add(piece, batch)
			}
		}
	}
	return nil
}

func (p *plan) needsEarlierValues() bool {
	return p != nil && slices.ContainsFunc(p.entries, func(e *entryPlan) bool { return e.earlier != nil })
}

// listRecords notes the records whose earlier values are wanted.
func (cm *chunkMapper) listRecords() {
	for _, e := range cm.plan.entries {
		if e.earlier != nil {
			keys := cm.keys(e)
			for row := range cm.rows {
				e.earlier.records[identifyRow(keys, row)] = nil
			}
		}
	}
}

// read takes a system's stored contributions.
func (ev *earlierValues) read(ctx context.Context, head *master.Snapshot, system string) error {
	holder := ev.Key
	selection := master.Selection{
		Detail: master.Keys | master.Origins,
		Fields: func(o *model.Object, f *model.Field) bool {
			return o.Name == ev.Object && slices.Contains(ev.fields, f.Name)
		},
	}
	if ev.Owner != nil {
		holder = ev.Owner
		selection.Children = func(o *model.Object) bool { return o.Name == ev.Object }
		selection.Detail |= master.Loads | master.Parents | master.Lineage
	}
	found := make([]map[recordID][]string, len(head.Ranges[holder.Object]))
	err := head.Scan(ctx, holder.Object, selection, func(i int, chunk *master.Chunk) error {
		found[i] = ev.find(chunk, system)
		return nil
	})
	for _, some := range found {
		maps.Copy(ev.records, some)
	}
	return err
}

func (ev *earlierValues) find(chunk *master.Chunk, system string) map[recordID][]string {
	found := map[recordID][]string{}
	t := chunk.Table(ev.Object)
	owners := map[int64]string{}
	own := chunk.Entity()
	for row := 0; ev.Owner != nil && row < own.Rows; row++ {
		if ev.Owner.holds(own.Key(row)) && !own.Is(row, master.Notice) {
			owners[own.ID[row]] = own.KeyValue.At(row)
		}
	}
	for row := 0; t != nil && row < t.Rows; row++ {
		keyless := ev.Key == nil && t.KeyValue.At(row) == "" && ev.Sent(t.Slot.At(row))
		if t.System.At(row) != system || (!keyless && !ev.Key.holds(t.Key(row))) {
			continue
		}
		if t.Is(row, master.Notice) {
			// Its row was never loaded.
			continue
		}
		id := identify(t.KeyValue.At(row), owners[t.Via.At(row)], t.ParentKey.At(row))
		if _, named := ev.records[id]; !named {
			continue
		}
		// Of several keyless children, a row stands for none in particular.
		several := found[id] != nil
		values := make([]string, len(ev.fields))
		for i, name := range ev.fields {
			if field, ok := t.Object.Field(name); ok && !several {
				values[i] = strings.Clone(t.Fields[field.Index].At(row))
			}
		}
		found[id] = values
	}
	return found
}

func (s *KeySpace) holds(key record.Key) bool {
	return s != nil && s.Source == key.Source && s.Item == key.Item
}

// shares reports whether another entry's rows can stand for the same records.
func (ev *earlierValues) shares(index int, e Entry) bool {
	same := func(a, b *KeySpace) bool { return a == b || (a != nil && b != nil && *a == *b) }
	return index == ev.index || (e.Key != nil && same(e.Key, ev.Key) && same(e.Owner, ev.Owner))
}

// add adds what a piece of this job says, for the files that are mapped after it.
func (ev *earlierValues) add(piece Piece, batch *column.Batch) {
	keys := [keyKinds]*column.Text{batch.Text(KeyColumn), batch.Text(OwnerColumn), batch.Text(ParentColumn)}
	empty := batch.Ints(EmptyColumn)
	for row := range batch.Rows {
		id := identifyRow(keys, row)
		values, named := ev.records[id]
		if !named || empty.At(row) != 0 {
			continue
		}
		if values == nil {
			values = make([]string, len(ev.fields))
			ev.records[id] = values
		}
		for i, name := range ev.fields {
			if c, ok := batch.Find(name); ok {
				values[i] = piece.Reach(name).Apply(values[i], strings.Clone(c.Text.At(row)))
			}
		}
	}
}
