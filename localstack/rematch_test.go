//go:build aws

package main

import (
	"strings"
	"testing"
)

// rematching merges stored records, takes a merge back and follows shifted keys, on both hubs.
func (s *suite) rematching(t *testing.T) {
	const header = "id,first_name__v,last_name__v,email_1__v,address_line_1__v,postal_code__v\n"
	h := s.hub(t, "Rematching", yamlHub(doctorsYAML, "min_shards: 2"))
	load := func(name, rows, wantCount string) {
		t.Helper()
		h.put("inbound/crm/people_"+name+".csv", header+rows)
		h.run("load")
		if jobs := h.remote("job", "list", "--json"); !strings.Contains(jobs, wantCount) {
			t.Errorf("load %s did not count %s: %s", name, wantCount, jobs)
		}
	}
	const robert, mei = ",Robert,Okafor,ro@example.com,,\n", ",Mei,Lindqvist,ml@example.com,,\n"
	load("1", "1,Ana,Garay,,6 Elm St,80202\n2,,,,,\n8"+robert+"9"+mei, `"added": 4`)
	load("2", "2,A,Garay,ag@example.com,6 Elm St,80202\n", `"merged": 1`)
	h.run("export")
	load("3", "3,Alba,Garay,ag@example.com,6 Elm St,80202\n8"+mei+"9"+robert, `"unmerged": 1`)
	h.run("export")
	h.sameOutbound()
	h.both("record", "history", "crm:HCP:2")
	if shown := h.both("record", "show", "crm:HCP:9"); !strings.Contains(shown, "100000000000000003") {
		t.Errorf("Robert has lost his VID:\n%s", shown)
	}
	h.both("suspect", "list")
	h.remote("verify")
}
