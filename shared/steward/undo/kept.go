package undo

import (
	"context"
	"fmt"

	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Kept is something that an undo has left as it is, for the sake of a later change.
type Kept struct {
	VID int64 `json:"vid,string"`
	// Key is blank for a steward's own work.
	Key  string      `json:"key,omitempty"`
	What record.Part `json:"what"`
	// Why describes the later change. Revision is its number, and Job is 0 for a steward's.
	Why      string `json:"why"`
	Revision int64  `json:"revision"`
	Job      int64  `json:"job,omitempty"`
}

func describe(ctx context.Context, store master.Store, remainders []record.Remainder) ([]Kept, error) {
	kept := make([]Kept, len(remainders))
	byCommit := map[int64]Kept{}
	for i, r := range remainders {
		if _, known := byCommit[r.Commit]; !known {
			later, err := store.CommitAt(ctx, r.Commit)
			if err != nil {
				return nil, err
			}
			byCommit[r.Commit] = Kept{Why: why(later), Revision: later.Commit, Job: later.Job}
		}
		kept[i] = byCommit[r.Commit]
		kept[i].VID = r.VID
		kept[i].What = r.Part
		if r.Key.Value != "" {
			kept[i].Key = r.Key.String()
		}
	}
	return kept, nil
}

func why(later master.Commit) string {
	if later.Job != 0 {
		return fmt.Sprintf("changed by job %d (%s)", later.Job, later.Actor)
	}
	return fmt.Sprintf("changed by revision %d (%s, by %s)", later.Commit, later.Action, later.Actor)
}

// obstacleAmong returns what keeps a steward's change from being undone. A merge or an unmerge is undone
// whole or not at all, and any other change if something of it is left to undo.
func obstacleAmong(all []Kept, undidSome bool) (Kept, bool) {
	for _, kept := range all {
		if kept.What == record.KeptPlace || !undidSome {
			return kept, true
		}
	}
	return Kept{}, false
}

func (k Kept) refusal() error {
	command := fmt.Sprintf("tributary undo --revision %d", k.Revision)
	if k.Job != 0 {
		command = fmt.Sprintf("tributary undo %d", k.Job)
	}
	return steward.Refusedf("record %d has since been %s; undo that first: try `%s`", k.VID, k.Why, command)
}
