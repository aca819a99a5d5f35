package steward

import (
	"context"

	"github.com/tributary-mdm/tributary/shared/store/record"
)

// UnmergePreview is what an unmerge would make of a record.
type UnmergePreview struct {
	// Parts has the one that keeps the record's VID first.
	Parts []UnmergedPart `json:"parts"`
	// FirstKeyLeaves says that the VID would pass from the key that it was made for to the keys that stay.
	FirstKeyLeaves bool `json:"first_key_leaves"`
}

// UnmergedPart is one of the records that an unmerge would leave.
type UnmergedPart struct {
	Summary
	// Gets says which VID it would have. A new one is not known yet, and is given as 0.
	Gets PartsVID `json:"gets" enum:"same,former,new,none"`
}

// PartsVID is the VID that a part of an unmerged record gets.
type PartsVID string

// A part keeps the record's VID, has its own back, or gets a new one. A directory's has none, since it leaves the hub.
const (
	SameVID   PartsVID = "same"
	FormerVID PartsVID = "former"
	NewVID    PartsVID = "new"
	NoVID     PartsVID = "none"
)

// PreviewUnmerge says what Unmerge would do, and saves nothing.
func (d Desk) PreviewUnmerge(ctx context.Context, ref string, keys ...string) (preview UnmergePreview, err error) {
	s, err := d.Current(ctx, d.Config)
	if err != nil {
		return preview, err
	}
	e, err := resolveEntity(ctx, s, ref)
	if err != nil {
		return preview, err
	}
	leaving, err := d.leaving(e, keys)
	if err != nil {
		return preview, err
	}
	first := e.FirstSource()
	preview.FirstKeyLeaves = first.Former == 0 && leaving[first.Key]
	u := &unmerger{draft: s.Begin(d.Now()), from: e, homes: map[int64]*record.Entity{}}
	if _, err := u.divide(ctx, leaving); err != nil {
		return preview, err
	}
	deriver := s.Deriver()
	for _, part := range u.parts() {
		deriver.Derive(part)
		gets := FormerVID
		switch {
		case part == e:
			gets = SameVID
		case !part.InHub():
			gets = NoVID
			part.Master = record.Record{Object: part.Object, Values: part.Sources[0].Values}
			part.VID = 0
		case part.VID >= s.NextVID:
			gets = NewVID
			part.VID = 0
		}
		preview.Parts = append(preview.Parts, UnmergedPart{SummaryOf(part), gets})
	}
	return preview, nil
}
