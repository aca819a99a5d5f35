//go:build aws

package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"

	"github.com/tributary-mdm/tributary/localstack/cloud"
)

// TestOnAWS starts the servers once for all its parts.
func TestOnAWS(t *testing.T) {
	r, err := begin(t.Context(), 0, "../build/localstack")
	must(t, err)
	t.Cleanup(func() {
		jsii.Close()
		must(t, r.Close())
	})
	s := &suite{rehearsal: r, command: filepath.Join(r.functions, "tributary")}
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", s.command, "../cmd/tributary")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Run("hub", func(t *testing.T) {
		for name, test := range map[string]func(*testing.T){
			"adapters":       s.adapters,
			"sql":            s.sql,
			"corpus":         s.corpus,
			"example":        s.example,
			"commands":       s.commands,
			"rematching":     s.rematching,
			"faults":         s.faults,
			"interruption":   s.interruption,
			"stopping":       s.cancelledQuery,
			"shards":         s.shards,
			"delivery":       s.delivery,
			"parquet":        s.parquet,
			"lost_packages":  s.lostPackages,
			"queries":        s.queries,
			"lookups":        s.lookups,
			"console":        s.hostedConsole,
			"served_stack":   s.servedStack,
			"second_stack":   s.secondStack,
			"restored_table": s.restoredTable,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t)
			})
		}
	})
	for call, allowed := range s.Calls() {
		if !allowed && !strings.HasSuffix(call.Resource, outOfBounds) {
			t.Errorf("%s may not call %s on %s", call.Principal, call.Action, call.Resource)
		}
	}
	equal(t, "dead letters", nil, s.DeadLetters())
	t.Run("least_privilege", s.leastPrivilege)
}

// unseen explains the granted actions that the gateway cannot see a function use.
var unseen = map[string]string{
	"logs:CreateLogStream":          "Lambda writes the log",
	"logs:PutLogEvents":             "Lambda writes the log",
	"sqs:SendMessage":               "Lambda sends dead letters",
	"sqs:GetQueueAttributes":        "Lambda sends dead letters",
	"sqs:GetQueueUrl":               "Lambda sends dead letters",
	"dynamodb:ListStreams":          "Lambda reads the stream",
	"dynamodb:DescribeStream":       "Lambda reads the stream",
	"dynamodb:GetRecords":           "Lambda reads the stream",
	"dynamodb:GetShardIterator":     "Lambda reads the stream",
	"glue:GetTable":                 "Athena reads the catalog",
	"s3:GetBucketLocation":          "Athena writes the result",
	"s3:ListBucketMultipartUploads": "Athena writes the result",
	"s3:ListMultipartUploadParts":   "Athena writes the result",
	"s3:ListBucket":                 "S3 needs it to say that a file is absent",
	"s3:AbortMultipartUpload":       "it follows a large file's failure",
}

// rare explains the actions of one function that no test here gives it cause to call.
var rare = map[string]string{
	"start s3:DeleteObject":             "it clears the working files of an abandoned job",
	"start ses:SendEmail":               "it reports a job that could not start",
	"console ses:SendEmail":             "the same",
	"query dynamodb:UpdateItem":         "it derives records again after the configuration has changed",
	"query dynamodb:ConditionCheckItem": "the same",
	"query dynamodb:DeleteItem":         "the same",
	"extract dynamodb:DeleteItem":       "it frees the hub's lease after deriving records again",
	"transform dynamodb:DeleteItem":     "the same",
	"package dynamodb:DeleteItem":       "the same",
	"match dynamodb:DeleteItem":         "it frees the hub's lease when its job was cancelled",
	"commit dynamodb:DeleteItem":        "the same",
	"commit s3:DeleteObject":            "it deletes old ledgers and expired logs",
}

const privilegesYAML = `
mail: {from: hub@example.com}
access: {issuer: "http://127.0.0.1:9", client_id: hub, credential: keys, roles: {admin: {groups: [mdm]}}}
`

// leastPrivilege wants every action that a function may call to have been
// called. The gateway has already refused any that it may not.
func (s *suite) leastPrivilege(t *testing.T) {
	h := s.hub(t, "Privileges", yamlHub(deliveryYAML+privilegesYAML, "console: {hosted: true}"))
	calls := s.Calls()
	for _, function := range []string{
		"start", "extract", "transform", "match", "commit", "package", "finish", "deploy", "catalog", "console", "query",
		"lookup",
	} {
		role := s.Role(h.stack, function)
		// The role has the same logical ID in every stack.
		_, id, _ := strings.Cut(role, "-")
		used := map[string]bool{}
		for call := range calls {
			used[call.Action] = used[call.Action] || strings.HasSuffix(call.Principal, "-"+id)
		}
		policy, _ := s.Policy(role)
		granted := actions(policy)
		if len(granted) == 0 {
			t.Errorf("%s has no policy", function)
		}
		for _, action := range granted {
			if !used[action] && unseen[action]+rare[function+" "+action] == "" {
				t.Errorf("%s may call %s, and never did", function, action)
			}
		}
	}
}

func actions(policy []cloud.Statement) (all []string) {
	for _, statement := range policy {
		all = append(all, statement.Action...)
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}
