// Package protect decides who is protected besides the records that have opted
// out themselves: every other record that may be the same person.
//
// It runs at the end of each commit, and stores its answer on those records. So
// an outlet asks only record.Entity.Protection or master.Table.Protection, and
// deltas carry a change of protection as they do any other.
package protect

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Extend is the master.Protector of every hub. A record inherits the protection
// of the opt-outs that it is linked to, then that of the records that it has an
// open suspect with, and, if it lost a merge, that of the winner.
func Extend(ctx context.Context, draft *master.Draft, author master.Author) error {
	x, err := newExtension(ctx, draft, author)
	if err != nil {
		return err
	}
	if err := x.updateLinks(ctx); err != nil {
		return err
	}
	protection := x.protection()
	if author.Action == master.ActionErase {
		x.outlastErasure(protection)
	}
	if err := x.links.save(ctx, draft); err != nil {
		return err
	}
	return x.store(ctx, protection)
}

// extension is one commit's work.
type extension struct {
	draft  *master.Draft
	author master.Author
	// Entities that changed after this commit have not been compared yet.
	compared int64

	protected []master.Protected
	byVID     map[int64]*master.Protected
	// optOuts has every opt-out, by the ID of its contribution.
	optOuts map[int64]optOut
	links   *links
	queue   *suspect.Queue
	merges  record.Merges
}

// optOut is an opt-out with the entity that holds it now.
type optOut struct {
	master.OptOut
	holder int64
}

func newExtension(ctx context.Context, draft *master.Draft, author master.Author) (x *extension, err error) {
	x = &extension{
		draft: draft, author: author, compared: draft.Number() - 1,
		byVID: map[int64]*master.Protected{}, optOuts: map[int64]optOut{},
	}
	if author.Action == master.ActionSurvivorship {
		// The hub may be opening for the first time with this build.
		x.compared = 0
	}
	if x.protected, err = draft.Protected(ctx); err != nil {
		return nil, err
	}
	for i, p := range x.protected {
		x.byVID[p.VID] = &x.protected[i]
		for _, o := range p.OptOuts {
			x.optOuts[o.ID] = optOut{OptOut: o, holder: p.VID}
		}
	}
	if x.links, err = loadLinks(ctx, draft.Snapshot); err != nil {
		return nil, err
	}
	if x.queue, err = suspect.Load(ctx, draft.Snapshot); err != nil {
		return nil, err
	}
	x.merges, err = draft.Merges(ctx)
	return x, err
}

// updateLinks drops the links that have ended, adds new ones, and settles what each gives.
func (x *extension) updateLinks(ctx context.Context) error {
	for e, l := range maps.Clone(x.links.all) {
		_, stands := x.optOuts[e.optOut]
		switch {
		case e.optOut == erasedOptOut:
		case !stands && x.author.Action == master.ActionErase:
			delete(x.links.all, e)
			x.keep(e.vid, l.gives&^l.lifted)
		case !stands, x.author.Undoes == l.since && x.changes(e):
			// What an undone commit linked is compared again.
			delete(x.links.all, e)
		}
	}
	for _, o := range x.optOuts {
		if o.Notice && o.Former != 0 {
			x.link(o.OptOut, o.Former, true)
		}
	}
	for _, object := range x.draft.Entities() {
		if err := x.linkMatches(ctx, object); err != nil {
			return err
		}
	}
	for e, l := range x.links.all {
		if o, stands := x.optOuts[e.optOut]; stands {
			l.gives = o.Protection
			if x.queue.AreApart(o.holder, x.merges.Survivor(e.vid)) {
				l.gives = 0
			}
			x.links.all[e] = l
		}
	}
	return x.noteLifted(ctx)
}

// keep gives a record a protection whose opt-out is being erased, until a steward lifts it.
func (x *extension) keep(vid int64, protection record.Protection) {
	e := ends{erasedOptOut, vid}
	earlier := x.links.all[e]
	x.links.all[e] = link{since: x.draft.Number(), gives: protection | earlier.gives&^earlier.lifted}
}

// changes reports whether this commit changes the entity at either end of a link.
func (x *extension) changes(e ends) bool {
	changed := func(vid int64) bool { return x.byVID[vid] == nil || x.byVID[vid].Commit > x.compared }
	return changed(x.optOuts[e.optOut].holder) || changed(x.merges.Survivor(e.vid))
}

func (x *extension) link(o master.OptOut, vid int64, sure bool) {
	// No key could ever end the opt-out of a row that had none, so a steward must be able to.
	x.links.add(ends{o.ID, vid}, link{sure: sure && o.Key.Item != record.NoKey, since: x.draft.Number()})
}

// noteLifted finds the doubtful links to which a steward has since said N.
func (x *extension) noteLifted(ctx context.Context) error {
	var doubtful []ends
	selection := master.Whole()
	selection.ChangedAfter = x.compared
	for e, l := range x.links.all {
		if !l.sure {
			doubtful = append(doubtful, e)
			selection.VIDs = append(selection.VIDs, x.merges.Survivor(e.vid))
		}
	}
	if len(doubtful) == 0 {
		return nil
	}
	slices.Sort(selection.VIDs)
	changed := map[int64]*record.Entity{}
	for _, r := range x.draft.AllRanges() {
		chunk, err := x.draft.Read(ctx, r, selection)
		if err != nil {
			return err
		}
		for _, e := range chunk.Entities() {
			changed[e.VID] = e
		}
	}
	for _, e := range doubtful {
		if rec, ok := changed[x.merges.Survivor(e.vid)]; ok {
			l := x.links.all[e]
			l.lifted = rec.LiftedAfter(l.since)
			x.links.all[e] = l
		}
	}
	return nil
}

// protection returns what every protected entity is to have.
func (x *extension) protection() map[int64]record.Protection {
	direct := map[int64]record.Protection{}
	for _, p := range x.protected {
		if p.MergedInto == 0 {
			direct[p.VID] = p.Own
		}
	}
	for e, l := range x.links.all {
		direct[x.merges.Survivor(e.vid)] |= l.gives &^ l.lifted
	}
	// A suspect's own suspects inherit nothing, or one opt-out could empty a town.
	all := maps.Clone(direct)
	for _, task := range x.queue.Naming(maps.Keys(direct)) {
		for _, m := range task.Matches {
			all[task.VID] |= direct[m.VID]
			all[m.VID] |= direct[task.VID]
		}
	}
	for loser := range x.merges {
		all[loser] = all[x.merges.Survivor(loser)]
	}
	maps.DeleteFunc(all, func(_ int64, p record.Protection) bool { return p == 0 })
	return all
}

// outlastErasure keeps in force what the suspects of someone who is being erased had inherited.
func (x *extension) outlastErasure(protection map[int64]record.Protection) {
	for _, p := range x.protected {
		if lost := p.Inherited &^ protection[p.VID]; lost != 0 {
			protection[p.VID] |= lost
			if p.MergedInto == 0 {
				x.keep(p.VID, lost)
			}
		}
	}
}

// store changes the entities whose protection differs from what they are to have.
func (x *extension) store(ctx context.Context, protection map[int64]record.Protection) error {
	inherited := maps.Clone(protection)
	for _, p := range x.protected {
		inherited[p.VID] &^= p.Own
		if inherited[p.VID] == p.Inherited {
			delete(inherited, p.VID)
		}
	}
	return x.draft.Inherit(ctx, inherited)
}
