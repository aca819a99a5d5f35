package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// objectKey is an entity's custom key.
type objectKey struct {
	object string
	key    record.Key
}

// optOutRow is a row of the feed that says Y, whether or not it was loaded.
type optOutRow struct {
	objectKey
	// pieces has the entity's piece and then its children's, which all have the row.
	pieces []*piece
	row    int
	// protection is what the row asks for, and the hub does not yet hold under its key.
	protection record.Protection
}

// noticer keeps the opt-outs of the rows that a load does not bring into the hub, as notices.
type noticer struct {
	*load
	// held is the protection that the hub has under each of the system's keys, notices included.
	held map[objectKey]record.Protection
	// stored has the VIDs of the system's notices.
	stored map[objectKey][]int64
	rows   []optOutRow
}

func (l *load) newNoticer(ctx context.Context) (*noticer, error) {
	protected, err := l.draft.Protected(ctx)
	if err != nil {
		return nil, err
	}
	n := &noticer{load: l, held: map[objectKey]record.Protection{}, stored: map[objectKey][]int64{}}
	for _, p := range protected {
		for _, o := range p.OptOuts {
			if o.System != l.source.System {
				continue
			}
			key := objectKey{p.Object, o.Key}
			n.held[key] |= o.Protection
			if o.Notice {
				n.stored[key] = append(n.stored[key], p.VID)
			}
		}
	}
	for _, optOuts := range l.mapped.OptOuts {
		pieces, err := parallel.Map(ctx, optOuts, l.readPiece)
		if err != nil {
			return nil, err
		}
		n.addRows(pieces)
	}
	return n, nil
}

// addRows takes a chunk's pieces of opt-outs.
func (n *noticer) addRows(pieces []*piece) {
	for len(pieces) > 0 {
		end := 1
		for end < len(pieces) && pieces[end].isChild() {
			end++
		}
		own := pieces[0]
		for row := range own.Rows {
			r := optOutRow{objectKey: keyOf(own, row), pieces: pieces[:end], row: row}
			r.protection = own.says(model.Yes, row)
			if r.key.Value == "" {
				r.key.Item = record.NoKey
				r.key.Value = r.hash()
			}
			n.rows = append(n.rows, r)
		}
		pieces = pieces[end:]
	}
}

func keyOf(p *piece, row int) objectKey {
	return objectKey{p.entry.Object, keyIn(p.entry.Key, p.key.At(row))}
}

// says returns the protections in whose fields a row has a value. An absent column's default of N says nothing.
func (p *piece) says(value string, row int) record.Protection {
	var said record.Protection
	for _, cells := range p.optOuts {
		if cells.values.At(row) == value && (value == model.Yes || cells.reach != mapping.ReachBlanks) {
			said |= record.ProtectionOf(cells.field)
		}
	}
	return said
}

// hash tells the row from those with other values.
func (r optOutRow) hash() string {
	var sum uint64
	for _, p := range r.pieces {
		for _, cells := range p.cells {
			sum = mix(sum, xxh3.HashString(cells.values.At(r.row)))
		}
	}
	return strconv.FormatUint(sum, 16)
}

// settleNotices adds the notices that a load needs, and ends those whose keys now say N.
func (l *load) settleNotices(ctx context.Context) error {
	n, err := l.newNoticer(ctx)
	if err != nil {
		return err
	}
	if err := n.endOptOuts(ctx); err != nil {
		return err
	}
	return n.addNotices(ctx)
}

// endOptOuts applies the feed's Ns to the stored notices, and to the Ys of its own earlier files.
func (n *noticer) endOptOuts(ctx context.Context) error {
	byKey := map[objectKey][]*optOutRow{}
	for i := range n.rows {
		if r := &n.rows[i]; r.protection&^n.held[r.objectKey] != 0 || n.stored[r.objectKey] != nil {
			byKey[r.objectKey] = append(byKey[r.objectKey], r)
		}
	}
	if len(byKey)+len(n.stored) == 0 {
		return nil
	}
	ended := map[objectKey]record.Protection{}
	err := n.eachNo(ctx, func(key objectKey, file int, no record.Protection) {
		if n.stored[key] != nil {
			ended[key] |= no
		}
		for _, r := range byKey[key] {
			if r.pieces[0].input < file {
				r.protection &^= no
			}
		}
	})
	if err != nil {
		return err
	}
	byVID := map[int64]record.Protection{}
	for key, no := range ended {
		for _, r := range byKey[key] {
			no &^= r.protection
		}
		for _, vid := range n.stored[key] {
			byVID[vid] = no
		}
	}
	notices, err := n.draft.Get(ctx, slices.Collect(maps.Keys(byVID))...)
	if err != nil {
		return err
	}
	for vid, notice := range notices {
		notice.Sources[0].EndOptOuts(byVID[vid], n.draft.Number())
	}
	return n.draft.Put(ctx, slices.Collect(maps.Values(notices))...)
}

// eachNo visits the accepted rows that say N.
func (n *noticer) eachNo(ctx context.Context, visit func(key objectKey, file int, no record.Protection)) error {
	for _, mapped := range n.mapped.Pieces {
		if e := n.entries[mapped.Entry]; e.Owner != nil || len(record.OptOutFields(e.object)) == 0 {
			continue
		}
		p, err := n.readPiece(ctx, mapped)
		if err != nil {
			return err
		}
		for row := range p.Rows {
			if no := p.says(model.No, row); no != 0 {
				visit(keyOf(p, row), p.input, no)
			}
		}
	}
	return nil
}

// addNotices makes a notice of each row whose opt-out the hub lacks.
func (n *noticer) addNotices(ctx context.Context) error {
	rows := slices.DeleteFunc(n.rows, func(r optOutRow) bool { return r.protection&^n.held[r.objectKey] == 0 })
	if len(rows) == 0 {
		return nil
	}
	gone, err := n.draft.Erased(ctx)
	if err != nil {
		return err
	}
	var notices []*record.Entity
	for _, r := range rows {
		notice := n.noticeOf(r)
		// With weaker evidence the row may be someone else's, whose opt-out must count.
		_, evidence := gone.Recognise(r.object, master.PersonOf(notice))
		if gone.Key(r.key) == 0 && evidence < master.NPIAndPartOfName {
			notices = append(notices, notice)
		}
	}
	if len(notices) == 0 {
		return nil
	}
	if err := n.draft.AddNotices(ctx, notices); err != nil {
		return err
	}
	return n.run.Update(ctx, func(j *job.Job) {
		j.Warn("opt-outs that count although their rows were not loaded: %d", len(notices))
	})
}

func (n *noticer) noticeOf(r optOutRow) *record.Entity {
	own := r.pieces[0]
	e := &record.Entity{Object: own.entry.object}
	// The record that the row names, if any, is known to be the same person.
	e.VID, _ = strconv.ParseInt(own.vid.At(r.row), 10, 64)
	for _, p := range r.pieces {
		c := e.Add(p.entry.object, n.draft.Reserve(record.IDsPerContribution), n.source.System, n.draft.Number())
		p.copyTo(c, r.row, n.draft.Number())
		if p.isChild() {
			c.Via = e.Sources[0].ID
		}
	}
	c := &e.Sources[0]
	c.Key = r.key
	c.KeyStatus = model.Active
	for _, field := range record.OptOutFields(e.Object) {
		if r.protection.Has(record.ProtectionOf(field)) {
			c.Values[field.Index] = model.Yes
		}
	}
	return e.Notice(c)
}

// keepingOptOuts commits the opt-outs of a feed that has been refused, and nothing
// else of it. It returns the refusal, which may be nil.
func keepingOptOuts(ctx context.Context, run *job.Run, refusal error) error {
	goesOn := refusal == nil || job.IsHandover(refusal) || problem.ClassOf(refusal) == problem.Transient
	if goesOn || !run.Job.Saves() || ctx.Err() != nil {
		return refusal
	}
	mapped, err := mapping.Load(ctx, run)
	if err != nil || !mapped.HasOptOuts() {
		return refusal
	}
	if err := commitOptOuts(ctx, run); err != nil {
		return errors.Join(fmt.Errorf("the feed's opt-outs could not be saved: %w", err), refusal)
	}
	return fmt.Errorf("%w. The feed's opt-outs count all the same", refusal)
}

func commitOptOuts(ctx context.Context, run *job.Run) error {
	head, err := run.Master(run.Config).Head(ctx)
	if err != nil {
		return err
	}
	l, err := newLoad(ctx, run, head.Begin(run.Job.Started))
	if err != nil {
		return err
	}
	n, err := l.newNoticer(ctx)
	if err != nil {
		return err
	}
	if err := n.addNotices(ctx); err != nil {
		return err
	}
	author := master.Author{Job: run.Job.ID, Actor: run.Job.Subscription, Action: "opt out"}
	return l.draft.Commit(ctx, author, run.Guard())
}
