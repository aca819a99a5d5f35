package undo

import (
	"context"
	"errors"

	"github.com/tributary-mdm/tributary/shared/port/state"
	"github.com/tributary-mdm/tributary/shared/steward"
)

// Decision is Revision for a steward, who may undo any steward's change, and nothing that only an admin can do.
func Decision(ctx context.Context, d steward.Desk, revision int64) (Result, error) {
	commit, err := d.Master(d.Config).CommitAt(ctx, revision)
	switch {
	case errors.Is(err, state.ErrNotFound):
		return Result{}, steward.NotFoundf("there is no revision %d", revision)
	case err != nil:
		return Result{}, err
	case !steward.IsStewards(commit.Author):
		return Result{}, steward.Refusedf("revision %d is not a steward's change, so it cannot be undone here", revision)
	}
	return Revision(ctx, d, revision)
}
