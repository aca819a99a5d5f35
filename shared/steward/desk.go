// Package steward is what a data steward does by hand: look records up, see
// where their values came from, correct them, merge and unmerge them, and
// decide suspect matches. The command and the console both call it.
//
// A record is named by a reference: its VID, or a custom key written
// source:item:value. A mistake in a request is a problem.Usage error, or matches
// ErrNotFound or ErrRefused. Advice about a command comes last, as ": try `tributary ...`".
package steward

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Desk is one person's access to a hub's records.
type Desk struct {
	job.Ports
	Config *config.Config
	// Actor is recorded as the author of each change.
	Actor string
	// Note is the person's reason for a change, which the history of its records keeps.
	Note string
	// Cautious refuses a change that may be a mistake, with a WarningsError. Otherwise its Outcome has the warnings.
	Cautious bool
	// Privacy is how much the person may see. Unless it is ShowAll, they can only read, and only through Visible.
	Privacy record.Privacy
	// Lookups makes Match quick. It is nil in a process that answers only once.
	Lookups *Lookups
}

// Page selects part of a list.
type Page struct {
	Offset int
	// Limit is the most items to return; 0 means all.
	Limit int
}

func pageOf[T any](all []T, page Page) []T {
	all = all[min(max(0, page.Offset), len(all)):]
	if page.Limit > 0 {
		all = all[:min(page.Limit, len(all))]
	}
	return all
}

// Resolve returns the entity that a reference names or, for a child, its owner.
// The record is the one named: the entity's master record, or the child.
func Resolve(ctx context.Context, s *master.Snapshot, ref string) (*record.Entity, *record.Record, error) {
	ref = strings.TrimSpace(ref)
	e, vid, err := lookUp(ctx, s, ref)
	switch {
	case err != nil:
		return nil, nil, err
	case e == nil:
		return nil, nil, noSuchRecord(ref)
	case e.IsNotice():
		return nil, nil, NotFoundf("%.80q has no record: the hub keeps only its opt-out", ref)
	case !e.InHub():
		return nil, nil, NotFoundf("%.80q is a directory's record, and has not joined the hub", ref)
	}
	if rec := e.Record(vid); rec != nil {
		return e, rec, nil
	}
	return nil, nil, NotFoundf("%.80q is a relationship of record %d whose parent is not in the hub", ref, e.VID)
}

func noSuchRecord(ref string) error {
	return NotFoundf("no record has the VID or key %.80q: try `tributary record search`", ref)
}

// lookUp returns the entity that a reference leads to, or nil, and the VID that it names.
func lookUp(ctx context.Context, s *master.Snapshot, ref string) (*record.Entity, int64, error) {
	if vid, ok := ParseVID(ref); ok {
		e, err := s.WithRecord(ctx, vid)
		return e, vid, err
	}
	key, err := record.ParseKey(ref)
	if err != nil {
		return nil, 0, problem.Usagef("%.80q is neither a VID, which has 18 digits, nor a key such as crm:HCP:17: "+
			"try `tributary record search`", ref)
	}
	e, err := s.WithKey(ctx, key)
	if e == nil {
		return nil, 0, err
	}
	keyed := e.Keyed()
	return e, keyed[slices.IndexFunc(keyed, func(c *record.Contribution) bool { return c.Key == key })].Record, nil
}

// ParseVID reads a VID.
func ParseVID(text string) (int64, bool) {
	vid, err := strconv.ParseInt(text, 10, 64)
	return vid, err == nil && vid >= master.FirstVID && len(text) == len(record.VIDText(master.FirstVID))
}

// resolveLive is Resolve for a change, which a merge loser cannot take.
func resolveLive(ctx context.Context, s *master.Snapshot, ref string) (*record.Entity, *record.Record, error) {
	e, rec, err := Resolve(ctx, s, ref)
	if err == nil && e.MergedInto != 0 {
		err = Refusedf("record %d has been merged into %d: name that one", e.VID, e.MergedInto)
	}
	return e, rec, err
}

// resolveEntity is resolveLive for a change that a child cannot take either.
func resolveEntity(ctx context.Context, s *master.Snapshot, ref string) (*record.Entity, error) {
	e, rec, err := resolveLive(ctx, s, ref)
	if err == nil && rec.VID != e.VID {
		err = problem.Usagef("%s is a child (%s) of record %d: name an entity", ref, rec.Object.Name, e.VID)
	}
	return e, err
}

// Survivor follows a merge loser to the entity that lives on. Any other is its own.
func Survivor(ctx context.Context, s *master.Snapshot, e *record.Entity) (*record.Entity, error) {
	for seen := map[int64]bool{}; e.MergedInto != 0; {
		found, err := s.Get(ctx, e.MergedInto)
		if err != nil {
			return nil, err
		}
		seen[e.VID] = true
		if found[e.MergedInto] == nil || seen[e.MergedInto] {
			return nil, fmt.Errorf("record %d was merged into %d, which is not a live record: try `tributary verify`",
				e.VID, e.MergedInto)
		}
		e = found[e.MergedInto]
	}
	return e, nil
}
