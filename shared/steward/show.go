package steward

import (
	"context"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Profile is all that the hub knows of an entity.
type Profile struct {
	Record
	Name string `json:"name"`
	// MergedFrom is the merge loser that was asked for, if one led here.
	MergedFrom int64    `json:"merged_from,string,omitempty"`
	Children   []Record `json:"children"`
	// Keys are the entity's own, then its children's.
	Keys []Key `json:"keys"`
	// Awaiting lists the parent keys of relationships whose parent is not in the hub.
	Awaiting []string `json:"awaiting_parents,omitempty"`
	// Withheld and Masked say what opt-outs do to the record in exports. Inherited
	// is set if either is due to another record that may be the same person.
	Withheld  bool `json:"withheld,omitempty"`
	Masked    bool `json:"masked,omitempty"`
	Inherited bool `json:"protection_inherited,omitempty"`
}

// Record is an entity's own master record, or one of its children.
type Record struct {
	VID    int64  `json:"vid,string"`
	Object string `json:"object"`
	State  string `json:"state"`
	// Inactive says that its status is not active, as when all its keys are inactive.
	Inactive bool `json:"inactive,omitempty"`
	// Parent is the record that a relationship points at.
	Parent *Summary `json:"parent,omitempty"`
	// Revision is the commit that last changed a master value: the delta ID.
	Revision int64     `json:"revision"`
	Created  time.Time `json:"created"`
	Modified time.Time `json:"modified"`
	// Fields has, in the model's order, each field for which anyone has a value.
	Fields []Field `json:"fields"`
}

// Field is a master value and where it came from.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Sources has every source's value, the winner's first.
	Sources []Source `json:"sources"`
}

// Source is one source's value for a field.
type Source struct {
	// System is master.Steward for a correction, whose blank Value clears the field.
	System string `json:"system"`
	Key    string `json:"key,omitempty"`
	// Via is the entity's key that a child came with, if the child has no key of its own.
	Via string `json:"via,omitempty"`
	// KeyStatus is that of Key or of Via.
	KeyStatus string         `json:"key_status,omitempty"`
	Value     string         `json:"value"`
	Won       bool           `json:"won"`
	Why       record.Verdict `json:"why"`
	// Rank is nil for an unranked system and for a correction.
	Rank *int `json:"rank"`
	// Changed is the commit that last changed the source's value.
	Changed Origin `json:"changed"`
}

// Origin describes a commit.
type Origin struct {
	Revision int64     `json:"revision"`
	Time     time.Time `json:"time"`
	// Job is 0 for a steward's command.
	Job int64 `json:"job,omitempty"`
	// Actor is a subscription's name or a person's.
	Actor  string `json:"actor"`
	Action string `json:"action"`
}

func originOf(c master.Commit) Origin {
	return Origin{Revision: c.Commit, Time: c.Time.UTC(), Job: c.Job, Actor: c.Actor, Action: c.Action}
}

// Key is a custom key.
type Key struct {
	Key    string `json:"key"`
	Status string `json:"status"`
	System string `json:"system"`
	// Object and VID are those of the record that it names.
	Object string `json:"object"`
	VID    int64  `json:"vid,string"`
	// FormerVID is the record that it would return to in an unmerge.
	FormerVID int64 `json:"former_vid,string,omitempty"`
}

// Show returns the entity that a reference names, or that owns the child that
// it names. A merge loser leads to its winner.
func (d Desk) Show(ctx context.Context, ref string) (*Profile, error) {
	view, e, err := d.visibleRecord(ctx, ref)
	if err != nil {
		return nil, err
	}
	p := &profiler{snapshot: view.snapshot, entity: e, origins: map[int64]Origin{}}
	if p.parents, err = view.Summaries(ctx, e.Parents()); err != nil {
		return nil, err
	}
	profile, err := p.profile(ctx)
	if vid, isVID := ParseVID(strings.TrimSpace(ref)); isVID && e.Record(vid) == nil {
		profile.MergedFrom = vid
	}
	return profile, err
}

// visibleRecord returns the live entity that a reference leads to, as the desk may see it.
func (d Desk) visibleRecord(ctx context.Context, ref string) (View, *record.Entity, error) {
	view, err := d.Visible(ctx)
	if err != nil {
		return view, nil, err
	}
	asked, err := view.Resolve(ctx, ref)
	if err != nil {
		return view, nil, err
	}
	e, err := view.survivor(ctx, asked, ref)
	return view, e, err
}

type profiler struct {
	parents  map[int64]Summary
	snapshot *master.Snapshot
	entity   *record.Entity
	origins  map[int64]Origin
}

func (p *profiler) profile(ctx context.Context) (profile *Profile, err error) {
	e := p.entity
	profile = &Profile{Name: SummaryOf(e).Name, Children: make([]Record, len(e.Children)), Keys: []Key{}}
	profile.Record, err = p.record(ctx, &e.Master)
	for i := 0; i < len(e.Children) && err == nil; i++ {
		profile.Children[i], err = p.record(ctx, &e.Children[i])
	}
	for _, c := range e.Keyed() {
		profile.Keys = append(profile.Keys, Key{c.Key.String(), c.KeyStatus, c.System, c.Object.Name, c.Record, c.Former})
	}
	profile.Withheld = e.Protection().Has(record.Withhold)
	profile.Masked = e.Protection().Has(record.Mask)
	profile.Inherited = e.Inherited != 0
	for _, c := range e.ChildSources {
		if c.Parent.Value != "" && c.Values[c.Object.ParentVID.Index] == "" {
			profile.Awaiting = append(profile.Awaiting, c.Parent.String())
		}
	}
	return profile, err
}

func (p *profiler) record(ctx context.Context, r *record.Record) (Record, error) {
	rec := Record{
		VID: r.VID, Object: r.Object.Name, State: r.State(), Revision: r.Delta, Fields: []Field{},
		Created: time.UnixMilli(r.Created).UTC(), Modified: time.UnixMilli(r.Modified).UTC(),
	}
	rec.Inactive = isInactive(r.Object, r)
	if parent, known := p.parents[r.Parent()]; known {
		rec.Parent = &parent
	}
	for i, claims := range p.snapshot.Lineage(p.entity, r) {
		definition := r.Object.Fields[i]
		if definition.Inactive || (len(claims) == 0 && r.Values[i] == "") {
			continue
		}
		field := Field{Name: definition.Name, Value: shown(r.Values[i]), Sources: make([]Source, len(claims))}
		if field.Name == model.RecordState {
			field.Value = r.State()
		}
		for c, claim := range claims {
			var err error
			if field.Sources[c], err = p.source(ctx, claim, definition); err != nil {
				return rec, err
			}
		}
		rec.Fields = append(rec.Fields, field)
	}
	return rec, nil
}

func (p *profiler) source(ctx context.Context, claim record.Claim, field *model.Field) (Source, error) {
	store := p.snapshot.Store()
	number := claim.ChangedAt(field.Index)
	if _, known := p.origins[number]; !known {
		commit, err := store.CommitAt(ctx, number)
		if err != nil {
			return Source{}, err
		}
		p.origins[number] = originOf(commit)
	}
	source := Source{
		System: claim.System, Value: shown(claim.Values[field.Index]),
		Won: claim.Won, Why: claim.Verdict, Changed: p.origins[number],
	}
	if claim.Key.Value != "" {
		source.Key = claim.Key.String()
		source.KeyStatus = claim.KeyStatus
	} else if via := p.entity.SourceWithID(claim.Via); via != nil && via.System == claim.System && via.Key.Value != "" {
		source.Via = via.Key.String()
		source.KeyStatus = via.KeyStatus
	}
	if rank := store.Config.Rank(claim.System, claim.Object.Name, field.Name); rank != config.Unranked {
		source.Rank = &rank
	}
	return source, nil
}
