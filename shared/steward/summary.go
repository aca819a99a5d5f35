package steward

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Summary is enough of an entity to tell it from others in a list.
type Summary struct {
	VID     int64  `json:"vid,string"`
	Object  string `json:"object"`
	Name    string `json:"name"`
	NPI     string `json:"npi"`
	Country string `json:"country"`
	// Place is the town and region of its first address.
	Place string `json:"place"`
	State string `json:"state"`
	// Inactive says that its status is not active, as when all its keys are inactive.
	Inactive   bool     `json:"inactive,omitempty"`
	MergedInto int64    `json:"merged_into,string,omitempty"`
	Keys       []string `json:"keys"`
}

var placeFields = []string{"locality__v", "administrative_area__v"}

// NameFields returns the fields that make up a record's name: the text fields
// that are called names or, for a custom object with none, its first text field.
func NameFields(object *model.Object) []*model.Field {
	isCustom := strings.HasSuffix(object.Name, model.CustomSuffix)
	var texts, names []*model.Field
	for _, f := range object.Fields {
		if f.Type != model.Text || f.Managed || f.Inactive {
			continue
		}
		texts = append(texts, f)
		if strings.HasSuffix(f.Name, "name__v") || (isCustom && strings.Contains(f.Name, "name")) {
			names = append(names, f)
		}
	}
	if len(names) == 0 {
		return texts[:min(1, len(texts))]
	}
	return names
}

// summarise returns the summaries of those entities that are in the hub.
func summarise(ctx context.Context, s *master.Snapshot, vids []int64) (map[int64]Summary, error) {
	return View{s, record.ShowAll}.Summaries(ctx, vids)
}

// Summaries returns the summaries of those entities that are in the hub and not withheld.
func (v View) Summaries(ctx context.Context, vids []int64) (map[int64]Summary, error) {
	sorted := append([]int64{}, slices.Sorted(slices.Values(vids))...)
	summaries := map[int64]Summary{}
	for _, object := range v.snapshot.Entities() {
		names := NameFields(object)
		chunks, err := v.snapshot.ReadSelected(ctx, object.Name, master.Selection{
			VIDs: sorted, Detail: master.Keys,
			Children: func(o *model.Object) bool { return o.Name == model.Address },
			Fields: func(o *model.Object, f *model.Field) bool {
				return slices.Contains(names, f) || f == o.Status || slices.Contains(placeFields, f.Name) ||
					f.Name == model.NPI || f.Name == model.PrimaryCountry || f.Name == model.RecordState
			},
		})
		if err != nil {
			return nil, err
		}
		for _, chunk := range chunks {
			v.addSummaries(summaries, chunk)
		}
	}
	return summaries, nil
}

func (v View) addSummaries(summaries map[int64]Summary, chunk *master.Chunk) {
	for _, e := range chunk.Entities() {
		if visible := e.Concealed(v.privacy); visible != nil && e.InHub() {
			summaries[e.VID] = SummaryOf(visible)
		}
	}
}

// SummaryOf describes an entity that is in the hub.
func SummaryOf(e *record.Entity) Summary {
	var name, place []string
	for _, field := range NameFields(e.Object) {
		name = append(name, shown(e.Master.Values[field.Index]))
	}
	name = slices.CompactFunc(name, func(a, b string) bool { return a == record.MaskText && b == a })
	for i := 0; i < len(e.Children) && cmp.Or(place...) == ""; i++ {
		if child := &e.Children[i]; child.Object.Name == model.Address {
			place = []string{child.Value(placeFields[0]), child.Value(placeFields[1])}
		}
	}
	summary := Summary{
		VID:        e.VID,
		Object:     e.Object.Name,
		Name:       joinGiven(name, " "),
		NPI:        strings.Clone(e.Master.Value(model.NPI)),
		Country:    strings.Clone(e.Master.Value(model.PrimaryCountry)),
		Place:      joinGiven(place, ", "),
		State:      strings.Clone(e.Master.State()),
		Inactive:   isInactive(e.Object, &e.Master),
		MergedInto: e.MergedInto,
		Keys:       []string{},
	}
	for _, c := range e.Sources {
		if c.Key.Value != "" {
			summary.Keys = append(summary.Keys, c.Key.String())
		}
	}
	return summary
}

func isInactive(object *model.Object, r *record.Record) bool {
	return cmp.Or(r.Value(object.Status.Name), model.Active) != model.Active
}

// joinGiven joins the values that are not blank. The result shares no memory with a chunk.
func joinGiven(values []string, separator string) string {
	return strings.Clone(strings.Join(slices.DeleteFunc(values, func(v string) bool { return v == "" }), separator))
}

// shown returns a stored value as people read it.
func shown(value string) string {
	if value == record.Cleared {
		return ""
	}
	return strings.ReplaceAll(value, model.ValueSeparator, ",")
}
