//go:build aws

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// bring uploads a list or labels to the bucket, and returns the file's ID.
func (c *caller) bring(name, content string) string {
	c.t.Helper()
	var plan struct {
		File   string
		Upload uploadPlan
	}
	file := fmt.Sprintf(`{"name": %q, "size": %d}`, name, len(content))
	must(c.t, json.Unmarshal([]byte(c.call("POST /api/match/files", file, http.StatusOK)), &plan))
	c.send(http.MethodPut, plan.Upload.URL, content, plan.Upload.Headers, http.StatusOK)
	return plan.File
}

// start posts to a collection, and returns the path of what that began.
func (c *caller) start(collection, body string) string {
	c.t.Helper()
	var started struct{ ID json.Number }
	must(c.t, json.Unmarshal([]byte(c.call("POST "+collection, body, http.StatusAccepted)), &started))
	return collection + "/" + started.ID.String()
}

func (h *hub) hostedQuality(reader *caller) {
	h.Tick(h.stack, time.Date(2027, time.January, 4, 0, 0, 0, 0, time.UTC))
	h.settle()
	reader.call("GET /api/quality/history?object=hcp", "", http.StatusOK, `"records":1`)
	reader.call("GET /api/quality", "", http.StatusOK, `"field":"last_name__v"`)
	reader.call("GET /api/quality/records?object=hcp&figure=records", "", http.StatusOK, "Lindqvist", `"total":1`)
}

func (h *hub) hostedMatching(steward *caller) {
	list := steward.bring("guests.csv", "id,first_name__v,last_name__v\ng1,May,Lindqvist\ng2,Ann,Nobody\n")
	screening := steward.start("/api/screenings", `{"file": "`+list+`", "source": "load"}`)
	h.settle()
	steward.call("GET "+screening+"/lines", "", http.StatusOK, `"counts":{"ASK":1,"Unmatched":1}`, "Lindqvist")
	steward.call("GET "+screening+"/csv", "", http.StatusOK, "g1", "Unmatched")
	steward.call("DELETE "+screening, "", http.StatusOK)
	steward.call("GET "+screening+"/lines", "", http.StatusNotFound)

	labels := steward.bring("labels.csv", "key,label\ncrm:HCP:1,a\ncrm:HCP:2,a\n")
	evaluation := steward.start("/api/evaluations", `{"labels": "`+labels+`"}`)
	h.settle()
	steward.call("GET "+evaluation, "", http.StatusOK, `"recall":0`, "missed match")
}

// hostedTasks decides a task whose record has a key that the gateway would not pass in a path.
func (h *hub) hostedTasks(admin, steward *caller) {
	const namesake = "id,first_name__v,last_name__v\n7/a?,May,Lindqvist\n"
	admin.call("PUT /api/files/content?key=inbound/crm/people_2.csv", namesake, http.StatusOK)
	admin.call("POST /api/subscriptions/load/jobs", "", http.StatusAccepted)
	h.settle()
	steward.call("POST /api/suspects/next", "", http.StatusOK, `"id":1`)
	admin.call("POST /api/suspects/1/accept", "", http.StatusConflict, "the steward has task 1")
	var outcome struct{ Revision int64 }
	must(h.t, json.Unmarshal([]byte(steward.call("POST /api/suspects/1/reject", "", http.StatusOK)), &outcome))
	steward.call(fmt.Sprintf("POST /api/revisions/%d/undo", outcome.Revision), "", http.StatusOK)
	steward.call("POST /api/suspects/1/accept", `{"note": "One doctor"}`, http.StatusOK)
	steward.call("GET /api/records/crm:HCP:1/history", "", http.StatusOK, "One doctor")
	steward.call("POST /api/keys/status", `{"key": "crm:HCP:7/a?", "active": false}`, http.StatusOK)
}
