// Package linkage runs the matcher over the master store, for loads and for
// deduplication jobs: it finds the stored records worth comparing, keeps the
// learned model with the snapshot, and passes the work between a job's stages.
package linkage

import (
	"context"
	"errors"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Linker matches one entity object.
type Linker struct {
	Object  *model.Object
	Matcher *match.Matcher
	// attachment names the learned model in the snapshot.
	attachment string
}

// New returns a linker that follows a subscription's own settings, if it has
// any for the object, and otherwise the hub's. code is the subscription's.
func New(cfg *config.Config, object *model.Object, own config.Matching, code string) (*Linker, error) {
	name := "scorer-" + object.Name
	if _, overridden := own[object.Name]; overridden {
		name += "-" + code
	}
	matcher, err := match.Compile(cfg, own, object)
	return &Linker{Object: object, Matcher: matcher, attachment: name + ".bin"}, err
}

// Model returns the model stored with a snapshot, and whether there is one. That of an earlier
// version is none, so the next load trains.
func (l *Linker) Model(ctx context.Context, snapshot *master.Snapshot) (*match.Model, bool, error) {
	file, stored := snapshot.Attachments[l.attachment]
	if !stored {
		return nil, false, nil
	}
	learned, err := master.FromFile(snapshot, file, "model", func() (*match.Model, error) {
		data, err := snapshot.Attachment(ctx, l.attachment)
		if err != nil {
			return nil, err
		}
		return match.DecodeModel(data)
	})
	if errors.Is(err, match.ErrOutdated) {
		return nil, false, nil
	}
	return learned, err == nil, err
}

// Index makes a draft index the object's new parts for later loads. Before
// there is a model, the first load that trains one reads every record anyway.
func (l *Linker) Index(ctx context.Context, draft *master.Draft) error {
	learned, ok, err := l.Model(ctx, draft.Snapshot)
	if ok && l.Matcher.Enabled() {
		l.index(draft, learned)
	}
	return err
}

func (l *Linker) index(draft *master.Draft, learned *match.Model) {
	if draft.Indexers == nil {
		draft.Indexers = map[string]master.Indexer{}
	}
	draft.Indexers[l.Object.Name] = l.indexer(learned)
}

func (l *Linker) indexer(learned *match.Model) master.Indexer {
	fields := l.Matcher.KeyFields(learned)
	return master.Indexer{
		Signature: l.Matcher.Signature(learned),
		Keys: func(chunk *master.Chunk) (column.Ints, *column.Text) {
			owners, keys := column.Ints{}, &column.Text{}
			for _, side := range []match.Side{match.Hub, match.Directory} {
				if stored := Stored(chunk, side, fields); len(stored.Groups) > 0 {
					owners = append(owners, stored.Groups...)
					keys.AppendRange(l.Matcher.BlockKeys(learned, stored.Rows), 0, len(stored.Groups))
				}
			}
			return owners, keys
		},
	}
}

// Selection returns what Stored needs to be read for the given fields.
func Selection(fields []match.Field) master.Selection {
	detail := master.Origins | master.Feeds
	if slices.ContainsFunc(fields, func(f match.Field) bool { return f.Managed }) {
		detail |= master.VIDs | master.Stamps | master.Keys
	}
	return master.Selection{
		Detail: detail,
		Children: func(o *model.Object) bool {
			return slices.ContainsFunc(fields, func(f match.Field) bool { return f.Object.Name == o.Name })
		},
		Fields: func(o *model.Object, field *model.Field) bool {
			return field.Name == model.RecordState ||
				slices.ContainsFunc(fields, func(f match.Field) bool { return f.Object.Name == o.Name && f.Name == field.Name })
		},
	}
}
