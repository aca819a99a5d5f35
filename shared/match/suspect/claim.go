package suspect

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/port/state"
)

const claimKind = "claim"

// Claim says which steward has a task. Each is an item of its own in the state store, and no part of a snapshot, so
// taking one neither waits for a load nor costs more in a long queue.
//
// A claim that is given up stays, with no steward, until its task closes. Its version then only rises, so of two
// stewards who both saw the task free, only one can take it.
type Claim struct {
	Task    int64  `json:"task"`
	Steward string `json:"steward,omitempty"`
	// Until is when the claim lapses. It is zero for an assignment, which does not.
	Until time.Time `json:"until,omitzero"`

	version int64
}

// HolderAt returns the steward who has the task at some time, or a blank.
func (c Claim) HolderAt(now time.Time) string {
	if c.Until.IsZero() || now.Before(c.Until) {
		return c.Steward
	}
	return ""
}

// Bars reports whether someone other than a steward has the task. Letter case does not count in names.
func (c Claim) Bars(steward string, now time.Time) bool {
	holder := c.HolderAt(now)
	return holder != "" && !strings.EqualFold(holder, steward)
}

func claimKey(task int64) state.Key { return state.Key{Kind: claimKind, ID: state.NumberID(task)} }

// ClaimOn returns a task's claim, which has no steward if there has been none.
func ClaimOn(ctx context.Context, store state.Store, task int64) (Claim, error) {
	claim, version, err := state.LoadOrZero[Claim](ctx, store, claimKey(task))
	claim.Task = task
	claim.version = version
	return claim, err
}

// Claims returns every claim by its task, with those that have lapsed or been given up.
func Claims(ctx context.Context, store state.Store) (map[int64]Claim, error) {
	items, err := store.List(ctx, state.Range{Kind: claimKind})
	if err != nil {
		return nil, err
	}
	claims := make(map[int64]Claim, len(items))
	for _, item := range items {
		claim := Claim{version: item.Version}
		if err := json.Unmarshal(item.Value, &claim); err != nil {
			return nil, err
		}
		claims[claim.Task] = claim
	}
	return claims, nil
}

// Saving returns the change that stores the claim, unless another has been stored since it was read.
func (c Claim) Saving() (state.Change, error) { return state.Saving(claimKey(c.Task), c, c.version) }

// Unchanged returns the condition that no claim has been stored since this one was read.
func (c Claim) Unchanged() state.Change {
	return state.Change{Action: state.Check, Key: claimKey(c.Task), Expect: c.version}
}

// Ending is Unchanged for a task that closes, and also deletes the claim.
func (c Claim) Ending() state.Change {
	change := c.Unchanged()
	if c.version != state.Absent {
		change.Action = state.Delete
	}
	return change
}
