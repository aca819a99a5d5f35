package master

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/state"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Root is the data store's folder for everything that this package writes.
const Root = "store/"

var headKey = state.Key{Kind: "master", ID: "head"}

// Store is a hub's master data, as seen under one configuration.
type Store struct {
	Data   files.Store
	State  state.Store
	Config *config.Config
	// Protector is needed to commit once anyone has opted out.
	Protector Protector
	// Cache, unless nil, serves probes and reads of a few entities.
	Cache *Cache
	// JobCache, unless nil, keeps what one stage of a job has read and the next will want: the entities of a dry run
	// of Rewrite and, if there is no Cache, what is Derived.
	JobCache *Cache
}

// Pin names one snapshot. It is small, and survives JSON.
type Pin struct {
	Commit   int64 `json:"commit"`
	Manifest File  `json:"manifest"`
}

// Snapshot is the store at one commit. It is safe for concurrent reads.
type Snapshot struct {
	Manifest
	Pin Pin
	// Model is the configuration's model, followed by any stored objects and
	// fields that the configuration has dropped, which are inactive.
	Model *model.Model

	store Store
	// manifests are the files that Manifest was read from, of which the last is the Pin's.
	manifests []File
}

// Head returns the latest snapshot.
func (s Store) Head(ctx context.Context) (*Snapshot, error) {
	pin, _, err := state.LoadOrZero[Pin](ctx, s.State, headKey)
	if err != nil {
		return nil, err
	}
	head, err := s.At(ctx, pin)
	if err != nil {
		return nil, err
	}
	s.Cache.follow(head)
	s.JobCache.follow(head)
	if head.Format > 1 {
		return head, nil
	}
	return head, head.countProtected(ctx)
}

// Latest returns the head, which is the snapshot itself if nothing has been committed since.
func (s *Snapshot) Latest(ctx context.Context) (*Snapshot, error) {
	pin, _, err := state.LoadOrZero[Pin](ctx, s.store.State, headKey)
	if err == nil && pin == s.Pin {
		return s, nil
	}
	return s.store.Head(ctx)
}

// At returns a pinned snapshot.
func (s Store) At(ctx context.Context, pin Pin) (*Snapshot, error) {
	if pin.Commit == 0 {
		return s.snapshot(Manifest{
			Format: FormatVersion, NextVID: FirstVID,
			Ranges: map[string][]Range{}, Objects: map[string]StoredObject{},
			Systems: map[string]SystemSettings{}, Attachments: map[string]File{},
		}, pin), nil
	}
	chain, err := s.readManifests(ctx, pin.Manifest)
	if err != nil {
		return nil, err
	}
	snapshot := s.snapshot(amended(chain), pin)
	snapshot.manifests = filesOf(chain)
	return snapshot, nil
}

func (s Store) snapshot(manifest Manifest, pin Pin) *Snapshot {
	return &Snapshot{Manifest: manifest, Pin: pin, Model: extend(s.Config.Model(), manifest.Objects), store: s}
}

// Store returns the store that the snapshot came from.
func (s *Snapshot) Store() Store { return s.store }

// Deriver returns a new one for the snapshot's configuration.
func (s *Snapshot) Deriver() *record.Deriver { return record.NewDeriver(s.store.Config) }

// Lineage is Deriver.Lineage under the snapshot's configuration.
func (s *Snapshot) Lineage(e *record.Entity, r *record.Record) [][]record.Claim {
	return s.Deriver().Lineage(e, r)
}

// extend adds to a model the stored objects and fields that it lacks. Fields
// keep their positions, and the given model is not changed.
func extend(configured *model.Model, stored map[string]StoredObject) *model.Model {
	extended := &model.Model{Objects: slices.Clone(configured.Objects)}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		object, ok := extended.Object(name)
		if !ok {
			object = model.Custom(name, stored[name].Kind)
			extended.Objects = append(extended.Objects, object)
		}
		grown := *object
		grown.Fields = slices.Clip(grown.Fields)
		for _, field := range stored[name].Fields {
			if _, ok := grown.Field(field); !ok {
				grown.Add(model.Field{Name: field, Type: model.Text, Inactive: true, Masked: true})
			}
		}
		if len(grown.Fields) > len(object.Fields) {
			extended.Objects[slices.Index(extended.Objects, object)] = &grown
		}
	}
	return extended
}

// Entities returns the model's entity objects.
func (s *Snapshot) Entities() []*model.Object {
	return slices.DeleteFunc(slices.Clone(s.Model.Objects), func(o *model.Object) bool { return o.Kind != model.Entity })
}

// tablesOf returns the objects that an entity's rows can belong to: its own,
// then the children by name. Custom keys are columns of those rows.
func (s *Snapshot) tablesOf(entity string) []*model.Object {
	own, _ := s.Model.Object(entity)
	objects := []*model.Object{own}
	for _, o := range s.Model.Objects {
		if o.Kind != model.Entity && o.Name != model.CustomKey {
			objects = append(objects, o)
		}
	}
	slices.SortFunc(objects[1:], func(a, b *model.Object) int { return strings.Compare(a.Name, b.Name) })
	return objects
}
