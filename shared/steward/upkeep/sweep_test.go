package upkeep_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/state"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/upkeep"
	"github.com/tributary-mdm/tributary/shared/testkit/doctorhub"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

func count(h doctorhub.Hub, store files.Store, prefix string) int {
	found, err := store.List(h.T.Context(), prefix)
	h.Must(err)
	return len(found)
}

// histories counts the commits whose replaced versions are stored.
func histories(h doctorhub.Hub) int {
	found, err := h.Data.List(h.T.Context(), "store/commits/")
	h.Must(err)
	return len(slices.DeleteFunc(found, func(f files.Info) bool { return !strings.HasSuffix(f.Key, "-history.json") }))
}

func TestRetention(t *testing.T) {
	h := doctorhub.New(t)
	var last *job.Job
	for i := range 3 {
		last = h.Load("crm", fmt.Sprintf("1,Name%d,Okafor,,1 Elm St", i), "2,,,,,bad")
	}
	h.Run("delta")
	h.Must(files.WriteBytes(t.Context(), h.Data, "staging/99/left-behind", nil))
	hubtest.Equal(t, h.Sweep().Files, 0)

	// A job sweeps by itself, and keeps history and reports.
	parts := count(h, h.Data, "store/parts/")
	h.Wait(2 * doctorhub.Day)
	h.Run("delta")
	hubtest.Equal(t, 3*count(h, h.Data, "store/parts/"), parts)
	hubtest.Equal(t, []int{count(h, h.Data, "staging/"), count(h, h.Exchange, "outbound/crm/")}, []int{0, 3})
	revisions, err := h.Desk().History(t.Context(), doctorhub.RobertKey, steward.Page{})
	h.Must(err)
	hubtest.Equal(t, len(revisions), 3)

	h.Wait(30 * doctorhub.Day)
	h.Sweep()
	hubtest.Equal(t, []int{histories(h), count(h, h.Exchange, "outbound/crm/")}, []int{2, 0})

	h.Wait(730 * doctorhub.Day)
	h.Sweep()
	hubtest.Equal(t, []int{histories(h), count(h, h.Exchange, "outbound/warehouse/")}, []int{0, 2})
	revisions, err = h.Desk().History(t.Context(), doctorhub.RobertKey, steward.Page{})
	h.Must(err)
	hubtest.Equal(t, fmt.Sprint(len(revisions), revisions[0].Job, revisions[0].Expired), "1 3 true")
	hubtest.Refused(t, "retention.history_days")(h.Undo(last))
	h.Expect("Name2, 1 Elm St")
}

// fullDisk refuses every change of state while it is full.
type fullDisk struct {
	state.Store
	full func() bool
}

func (d fullDisk) Apply(ctx context.Context, changes ...state.Change) error {
	if d.full() {
		return syscall.ENOSPC
	}
	return d.Store.Apply(ctx, changes...)
}

func TestASweepMakesRoomOnAFullDisk(t *testing.T) {
	h := doctorhub.New(t)
	for i := range 3 {
		h.Load("crm", fmt.Sprintf("1,Name%d,Okafor", i))
	}
	h.Wait(800 * doctorhub.Day)
	stored := count(h, h.Data, "store/")
	ports := h.Ports
	ports.State = fullDisk{h.State, func() bool { return count(h, h.Data, "store/") == stored }}
	h.OK(upkeep.Sweep(t.Context(), ports, h.Configuration()))
	if count(h, h.Data, "store/") >= stored {
		t.Error("nothing was deleted")
	}
	// History stays until the sweep can say that it has gone.
	hubtest.Equal(t, histories(h), 2)
	h.Expect("Name2")
	h.Sweep()
	hubtest.Equal(t, histories(h), 0)
	h.Expect("Name2")
}

func TestAStewardsChangesSweepToo(t *testing.T) {
	h := doctorhub.New(t)
	for i := range 3 {
		h.Load("crm", fmt.Sprintf("1,Name%d,Okafor,,1 Elm St", i))
	}
	parts := count(h, h.Data, "store/parts/")
	h.Wait(2 * doctorhub.Day)
	h.OK(h.Desk().Set(t.Context(), doctorhub.RobertKey, steward.Correction{Field: "first_name__v", Value: "Bob"}))
	if left := count(h, h.Data, "store/parts/"); left >= parts {
		t.Errorf("%d parts have become %d", parts, left)
	}
}
