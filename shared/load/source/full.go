package source

import (
	"context"
	"fmt"
	"slices"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// missingAllowed is how many keys a full feed may lack whatever max_missing says.
const missingAllowed = 10

// keepEntitiesWhole sends all of an entity's keys to Write if any goes, because Write deactivates whatever it is
// not shown. Every part must have sent its writtenVIDs.
func (l *load) keepEntitiesWhole(ctx context.Context, t *keyTable) error {
	if !l.full() {
		return nil
	}
	var kept []int64
	for key, vid := range t.VIDs {
		if t.has(key, unchanged) {
			kept = append(kept, vid)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	slices.Sort(kept)
	written := map[int64]bool{}
	err := writtenVIDs.Receive(ctx, l.steps, l.parts, 0, func(vids []int64) error {
		for _, vid := range vids {
			if _, found := slices.BinarySearch(kept, vid); found {
				written[vid] = true
			}
		}
		return nil
	})
	for key, vid := range t.VIDs {
		if len(written) > 0 && written[vid] {
			t.unmark(key, unchanged)
		}
	}
	return err
}

// writtenVIDs has the entities that each part of a full feed changes.
var writtenVIDs = job.Exchange[[]int64]{Name: "source/written-vids", Codec: staging.Gob[[]int64](nil)}

// sendWritten sends a part's writtenVIDs. Its new keys must have theirs.
func (l *load) sendWritten(ctx context.Context, number int, t *keyTable) error {
	if !l.full() {
		return nil
	}
	var vids []int64
	for key, vid := range t.VIDs {
		if vid != 0 && t.needsWriting(key) {
			vids = append(vids, vid)
		}
	}
	return writtenVIDs.Send(ctx, l.steps, number, 0, vids)
}

// checkMissing refuses a full feed that looks cut off.
func (l *load) checkMissing(object string, missing, earlier int64) error {
	if missing > missingAllowed && l.source.MaxMissing.Exceeded(missing, earlier) {
		return fmt.Errorf("this full feed lacks %d of the %d %s records that it sent before, "+
			"which is more than max_missing (%s), so nothing was saved: "+
			"check that the file is complete, or raise max_missing", missing, earlier, object, l.source.MaxMissing)
	}
	return nil
}

// deactivateUnseen deactivates the keys, and removes the keyless children, that
// a full feed sent before and now lacks. The children of a deactivated key stay
// with it, in case it returns.
func (a *applier) deactivateUnseen() {
	e := a.entity
	lacks := func(c *record.Contribution, via int64) bool {
		expected := c.Feed == a.source.Code && !c.Deactivated() && a.covers(c.Object.Name, c.Slot)
		return expected && !slices.Contains(a.partlyRejected, via)
	}
	for i := range e.Sources {
		if c := &e.Sources[i]; !a.seenSources[i] && lacks(c, c.ID) {
			c.KeyStatus = model.SourceDeactivated
			c.Digest = 0
			a.counts.of(c.Object.Name).Deactivated++
		}
	}
	a.dropChildren(func(c *record.Contribution) bool {
		via := &e.Sources[slices.IndexFunc(e.Sources, func(s record.Contribution) bool { return s.ID == c.Via })]
		follows := via.Deactivated() && via.System == c.System
		if !lacks(c, c.Via) || (follows && c.Key.Value == "") {
			return false
		}
		if !follows {
			a.missing[c.Object.Name]++
		}
		via.Digest = 0
		if c.Key.Value == "" {
			return true
		}
		c.KeyStatus = model.SourceDeactivated
		a.counts.of(c.Object.Name).Deactivated++
		return false
	})
}
