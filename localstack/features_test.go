//go:build aws

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/tributary-mdm/tributary/shared/port/files/s3files"
	"github.com/tributary-mdm/tributary/shared/testkit/generate"
)

const doctorsYAML = `
systems: {crm: {}, warehouse: {}}
sources:
  load:
    system: crm
    mode: save
    files: {PEOPLE: {name: "people*"}}
    map:
      - {object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}
      - {object: address, from: PEOPLE, owner: {object: hcp, key: id}}
targets:
  export: {system: warehouse, extract: delta}
`

func doctors(t *testing.T, rows int) string {
	t.Helper()
	var text strings.Builder
	must(t, generate.Feed{Seed: 7, Rows: rows, Duplicates: 20}.WriteHCPs(&text))
	return text.String()
}

// shards loads enough for several ranges of records, in four parts. The twin loads them whole.
func (s *suite) shards(t *testing.T) {
	h := s.hub(t, "Shards", yamlHub(doctorsYAML, "min_shards: 4"))
	h.put("inbound/crm/people.csv", doctors(t, 90_000))
	h.run("load")
	h.run("export")
	h.sameOutbound()
	for _, stage := range []string{"resolve", "match", "plan", "write", "extract"} {
		if !strings.Contains(h.logs(), fmt.Sprintf(`"stage":%q,"shard":2`, stage)) {
			t.Errorf("stage %s ran in fewer than three shards", stage)
		}
	}
}

const deliveryYAML = `
systems: {crm: {}, warehouse: {}}
credentials:
  role: {role: "arn:aws:iam::123456789012:role/drop"}
  keys: {secret: "arn:aws:secretsmanager:us-east-1:123456789012:secret:lake"}
sources:
  load:
    system: crm
    mode: save
    files: {PEOPLE: {name: "people*"}}
    map: [{object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}]
    after: {start: [zipped]}
targets:
  zipped:
    system: warehouse
    extract: delta
    path: outbound/zipped
    deliver: {bucket: their-lake, prefix: zipped/, credential: role}
  plain:
    system: warehouse
    path: outbound/plain
    package: {layout: uncompressed, naming: {static: latest}}
    deliver: {bucket: their-lake, prefix: plain/, credential: keys}
`

func (s *suite) delivery(t *testing.T) {
	h := s.hub(t, "Delivery", yamlHub(deliveryYAML, ""))
	lake := &s3files.Store{Client: s3files.NewClient(h.AWS), Bucket: "their-lake"}
	_, err := secretsmanager.NewFromConfig(h.AWS).CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{
		Name: new("lake"), SecretString: new("receiver:hunter2"),
	})
	must(t, err)

	// The receiver has not made the bucket yet, so the delta must not count as sent.
	h.put("inbound/crm/people.csv", "id,last_name__v\n1,Okafor\n")
	h.remote("run", "load")
	h.wantJobs("load manual completed", "zipped job failed")
	_, err = lake.Client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &lake.Bucket})
	must(t, err)
	h.remote("run", "zipped")
	if delivered := contents(t, lake, "zipped/"); !strings.Contains(delivered["exp_00000003.zip/hcp.csv"], "Okafor") {
		t.Errorf("the receiver has %v", delivered)
	}

	h.remote("run", "plain")
	h.edit("    path: outbound/plain\n", "    path: outbound/plain\n    objects: {hcp: {}}\n")
	must(t, h.redeploy())
	h.remote("run", "plain")
	delivered := contents(t, lake, "plain/")
	equal(t, "the receiver's copy", contents(t, h.Exchange, "outbound/plain/"), delivered)
	equal(t, "files left of a static package", 2, len(delivered))

	h.remote("credential", "test", "role")
	h.remote("credential", "test", "keys")
	if strings.Contains(h.logs()+h.remote("job", "list", "--json"), "hunter2") {
		t.Error("the secret was shown")
	}
}

const stewardYAML = `
systems: {crm: {rank: 1, third_party: true}, warehouse: {}}
sources:
  load:
    system: crm
    mode: save
    dedupe: false
    files: {PEOPLE: {name: "people*"}}
    map:
      - {object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}
      - {object: address, from: PEOPLE, owner: {object: hcp, key: id}}
    logs: {match: [hcp, address], data_groups: [hcp]}
maintenance:
  dedupe: {object: hcp, action: merge, logs: {match: [hcp]}}
targets:
  export: {system: warehouse, extract: delta}
  requests: {system: crm, type: dcr}
  profiles: {system: warehouse, type: profile, entities: [{type: hcp, attributes: [vid__v, addresses__v.locality__v]}]}
`

// commands does a steward's and an admin's work on both hubs.
func (s *suite) commands(t *testing.T) {
	h := s.hub(t, "Commands", yamlHub(stewardYAML, ""))
	file := func(name, content string) string {
		must(t, os.WriteFile(filepath.Join(h.dir, name), []byte(content), 0o600))
		return name
	}
	h.put("inbound/crm/people_1.csv", doctors(t, 300))
	h.run("load", "--mode", "simulate")
	h.run("load")
	h.run("dedupe")
	h.run("export")

	h.both("record", "set", "crm:HCP:0", "last_name__v=Corrected")
	equal(t, "what an analyst sees of a correction", "\"n\"\n\"1\"\n",
		h.analyse("SELECT count(*) AS n FROM hcp WHERE last_name__v = 'Corrected'"))
	var merged struct{ VID string }
	must(t, json.Unmarshal([]byte(h.both("record", "show", "crm:HCP:0", "--json")), &merged))
	h.put("inbound/crm/people_2.csv", "id,first_name__v,last_name__v\nx,Ada,Lovel\ny,Noor,Haddad\n")
	h.run("load")
	for _, command := range [][]string{
		{"merge", "crm:HCP:0", "crm:HCP:x"},
		{"unmerge", merged.VID, "crm:HCP:x"},
		{"record", "search", "Corrected"},
		{"record", "history", "crm:HCP:0"},
		{"match", "explain", "crm:HCP:0", "crm:HCP:1"},
		{"suspect", "list"},
		{"sql", "SELECT count(*) FROM match_log_hcp_2"},
		{"table", "load", "codes__t", file("codes.csv", "Code,Long Name\nA,\"two\nlines\"\n,none\n")},
		{"sql", "SELECT * FROM codes__t ORDER BY 1"},
		{"table", "list"},
		{"dcr", "submit", file("requests.csv", "key,last_name__v\ncrm:HCP:y,Haddad-Reyes\n")},
		{"dcr", "list"},
		{"validate"},
	} {
		h.both(command...)
	}
	h.run("requests")
	h.run("profiles")
	h.run("export")
	h.sameOutbound()

	h.both("table", "drop", "codes__t")
	for _, command := range [][]string{
		{"record", "erase", "crm:HCP:1", "--yes"}, {"verify"}, {"sweep"}, {"config", "export"}, {"config", "diff"},
		{"upload", "list", "load"}, {"job", "list"},
	} {
		h.remote(command...)
	}
	const dropped = "information_schema.tables WHERE table_name = 'codes__t' AND table_schema = 'commands'"
	equal(t, "an analyst's tables that were dropped", "\"n\"\n\"0\"\n", h.analyse("SELECT count(*) AS n FROM "+dropped))
	h.execute(2, "--stack", "Absent", "job", "list")
}
