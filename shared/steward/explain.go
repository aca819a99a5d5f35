package steward

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Verdict says why two records do or do not match.
type Verdict struct {
	match.Explanation
	// VIDs are those of the two records, which are equal if they have merged.
	VIDs [2]string `json:"vids"`
}

// Explain compares two records as the hub's settings do or, if it names one, a
// subscription's. A key stands for its source's values, and a VID for the whole record.
func (d Desk) Explain(ctx context.Context, subscription string, refs [2]string) (Verdict, error) {
	var verdict Verdict
	head, err := d.Current(ctx, d.Config)
	if err != nil {
		return verdict, err
	}
	var sides [2]linkage.Origin
	var objects [2]string
	for i, ref := range refs {
		e, err := resolveComparable(ctx, head, ref)
		if err != nil {
			return verdict, err
		}
		sides[i].VID, objects[i], verdict.VIDs[i] = e.VID, e.Object.Name, record.VIDText(e.VID)
		if key, err := record.ParseKey(ref); err == nil && e.Source(key) != nil {
			sides[i].Contribution = e.Source(key).ID
		}
	}
	if objects[0] != objects[1] {
		return verdict, Refusedf("records of different objects never match: these are %s and %s", objects[0], objects[1])
	}
	linker, err := d.linker(objects[0], subscription)
	if err != nil {
		return verdict, err
	}
	if verdict.Explanation, err = linker.Explain(ctx, head, sides[0], sides[1]); err != nil {
		if errors.Is(err, linkage.ErrUnmatchable) {
			err = Refusedf("%w", err)
		}
		return verdict, err
	}
	queue, err := suspect.Shared(ctx, head)
	if err == nil && queue.AreApart(sides[0].VID, sides[1].VID) {
		verdict.Advice, verdict.Vetoes = "", append(verdict.Vetoes, "a steward rejected or unmerged the pair")
	}
	return verdict, err
}

func (d Desk) linker(name, subscription string) (*linkage.Linker, error) {
	object, ok := d.Config.Model().Object(name)
	if !ok {
		return nil, Refusedf("%s is no longer in the model", name)
	}
	if source, ok := d.Config.Sources[subscription]; ok {
		return linkage.New(d.Config, object, source.Match, source.Code)
	}
	if maintenance, ok := d.Config.Maintenance[subscription]; ok {
		return linkage.New(d.Config, object, maintenance.Match, maintenance.Code)
	}
	if subscription != "" {
		known := slices.AppendSeq(slices.Collect(maps.Keys(d.Config.Sources)), maps.Keys(d.Config.Maintenance))
		return nil, config.Unknown("source or maintenance job", subscription, known)
	}
	return linkage.New(d.Config, object, nil, "")
}
