package upload_test

import (
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/upload"
	"github.com/tributary-mdm/tributary/shared/port/lease"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const heldYAML = `
systems: {crm: {}}
sources:
  load:
    system: crm
    mode: save
    files: {PEOPLE: {name: "people*"}}
    map: [{object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}]
`

// cancelled returns a hub whose first job was cancelled before it saved people_1.csv.
func cancelled(t *testing.T, yaml, reason string) *hubtest.Hub {
	t.Helper()
	h := hubtest.New(t, yaml)
	h.Memory = 0
	h.Put("inbound/crm/people_1.csv", "id,last_name__v\n1,Abara\n")
	h.Must(h.Leases.Acquire(t.Context(), lease.Hub, "test"))
	j, err := h.Submit(t.Context(), job.Request{Subscription: "load", Initiation: job.Manual})
	h.Must(err)
	_, err = h.Cancel(t.Context(), j.ID, reason)
	h.Must(err)
	h.Must(h.Leases.Release(t.Context(), lease.Hub, "test"))
	return h
}

func TestOnlyARetryLoadsAHeldUpload(t *testing.T) {
	h := cancelled(t, heldYAML, "stopped by kim")
	scheduled := h.Try(job.Request{Subscription: "load", Initiation: job.Scheduled})
	hubtest.Contains(t, scheduled.Reason, "people_1.csv is held, because job 1 was cancelled")
	hubtest.Equal(t, h.Run("load").Objects["hcp"].Added, 1)
}

func TestAHeldUploadStaysOutOfLaterLoads(t *testing.T) {
	h := cancelled(t, heldYAML, "stopped by kim")
	h.Put("inbound/crm/people_2.csv", "id,last_name__v\n2,Bello\n")
	hubtest.Equal(t, h.Run("load").PassedOver,
		[]job.PassedOver{{File: "people_1.csv", Reason: "held since job 1 was cancelled"}})
	h.RunWith("load", job.Options{}, job.Skipped)
	h.RunWith("load", job.Options{Reload: true}, job.Completed)
	hubtest.Equal(t, len(h.Records("hcp")), 1)

	// Written again, it is a new upload.
	h.Put("inbound/crm/people_1.csv", "id,last_name__v\n1,Abara-Costa\n")
	hubtest.Equal(t, h.Run("load").Objects["hcp"].Added, 1)
}

func TestAnInterruptedJobHoldsNothing(t *testing.T) {
	h := cancelled(t, heldYAML, job.Interruption)
	h.Put("inbound/crm/people_2.csv", "id,last_name__v\n2,Bello\n")
	hubtest.Equal(t, h.Run("load").Objects["hcp"].Added, 2)
}

func TestAFeedIsNotLoadedWithoutItsHeldPart(t *testing.T) {
	inParts := strings.NewReplacer(`"people*"`, `"people*", parts: true`, "mode: save", "mode: save\n    feed: full")
	h := cancelled(t, inParts.Replace(heldYAML), "stopped by kim")
	h.Put("inbound/crm/people_2.csv", "id,last_name__v\n2,Bello\n")
	hubtest.Contains(t, h.RunWith("load", job.Options{}, job.Failed).Error, "upload restore load")

	cfg := h.Configuration()
	_, err := upload.Restore(t.Context(), h.Ports, cfg, cfg.Sources["load"], "people_1.csv")
	h.Must(err)
	hubtest.Equal(t, h.Run("load").Objects["hcp"].Added, 2)
}
