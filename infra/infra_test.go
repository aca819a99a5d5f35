//go:build aws

package infra

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"

	"github.com/tributary-mdm/tributary/localstack/servers"
	"github.com/tributary-mdm/tributary/shared/config"
)

const hubYAML = `
systems: {crm: {}, warehouse: {}}
mail: {from: "Hub <hub@example.com>"}
credentials:
  lake: {role: "arn:aws:iam::111122223333:role/drop"}
  login: {secret: "arn:aws:secretsmanager:us-east-1:111122223333:secret:login"}
access: {issuer: "https://login.example.org", client_id: hub, credential: login, roles: {admin: {groups: [mdm]}}}
targets:
  daily:
    system: warehouse
    deliver: {bucket: their-lake, credential: lake}
    schedule: {timezone: Europe/Paris, at: [{every: week, days: [mon, thu], time: "06:00"}]}
  paused:
    system: warehouse
    enabled: false
    schedule: {at: [{every: hour, minute: 15}]}
`

const everySetting = `
alarm_emails: [ops@example.com]
console: {hosted: true, domain: mdm.example.org, certificate: "arn:aws:acm:us-east-1:111122223333:certificate/1"}
grants: [{principal: "arn:aws:iam::111122223333:role/reader", folder: outbound/warehouse}]
sftp:
  crm: {folder: inbound/crm, keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample]}
`

func TestMain(m *testing.M) {
	defer jsii.Close()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// emptyFunctions stands in for Compile, since no function is run here.
func emptyFunctions(t *testing.T) string {
	functions := t.TempDir()
	for _, name := range slices.Concat(coordinators, workers, consoleFunctions) {
		must(t, os.CopyFS(filepath.Join(functions, string(name)), fstest.MapFS{"bootstrap": {}}))
	}
	return functions
}

func appWith(t *testing.T, configuration, settings string) (awscdk.App, error) {
	app := NewApp(t.TempDir())
	folder := fstest.MapFS{config.MainFile: {Data: []byte(configuration)}, SettingsFile: {Data: []byte(settings)}}
	_, err := AddFolder(app, folder, "", emptyFunctions(t))
	return app, err
}

// explained holds the findings of cdk-nag that are as intended.
var explained = map[string]string{
	wildcard + `<Hub(Data|Files)\w+\.Arn>/[\w/]*\*\]`:            "files are granted by folder",
	wildcard + `arn:.*:glue:.*:table/tributary\w*/\*\]`:          "the hub makes tables as it runs, in its databases",
	wildcard + `arn:.*:states:.*:execution:Tributary-\w+:\*\]`:   "any of the hub's executions may be cancelled",
	wildcard + `arn:.*:scheduler:.*:schedule/Tributary/\*\]`:     "other stacks add schedules to the hub's group",
	wildcard + `arn:.*:ses:.*:(identity|configuration-set)/\*\]`: "a condition fixes the sender",
	wildcard + `arn:.*:s3:::cdk-\w+-assets-.*/\*\.json\]`:        "a rollback reads an earlier configuration",
	wildcard + `<Hub\w+Function\w+\.Arn>:\*\]`:                   "the CDK grants a function's versions with it",

	`/(source|target|maintenance|screening)/Machine/Role/.*` + anyResource: "log delivery takes no resource",
	`/catalog/Role/.*` + anyResource:                                       "dynamodb:ListStreams takes no resource",
	`/(Admin|Analyst)Policy/.*` + anyResource:                              "listing work groups takes no resource",

	`/Gateway/Route AwsSolutions-APIG4`:  "the console checks each caller itself, and its sign-in page is for anyone",
	`/Machine/Resource AwsSolutions-SF2`: "jobs record their stages' times, so X-Ray would add only cost",
}

const (
	wildcard    = `AwsSolutions-IAM5\[Resource::`
	anyResource = wildcard + `\*\]`
)

// errorsIn returns each error that was noted on a construct, after the construct's path.
func errorsIn(stack awscdk.Stack) (found []string) {
	for _, construct := range *stack.Node().FindAll(constructs.ConstructOrder_PREORDER) {
		for _, note := range *construct.Node().Metadata() {
			if *note.Type == "aws:cdk:error" {
				found = append(found, fmt.Sprint(*construct.Node().Path(), " ", note.Data))
			}
		}
	}
	return found
}

func TestTemplate(t *testing.T) {
	app, err := appWith(t, hubYAML, everySetting)
	must(t, err)
	awscdk.Aspects_Of(app).Add(cdknag.NewAwsSolutionsChecks(nil), nil)
	stack := awscdk.Stack_Of(app.Node().FindChild(new("Tributary")))
	must(t, Synth(app))
	path := filepath.Join(*app.Outdir(), "Tributary.template.json")
	text, err := os.ReadFile(path)
	must(t, err)
	var made template
	must(t, json.Unmarshal(text, &made))

	t.Run("cdk-nag finds nothing unexplained", func(t *testing.T) {
		needed := map[string]bool{}
		for _, finding := range errorsIn(stack) {
			known := false
			for pattern := range explained {
				if regexp.MustCompile(pattern).MatchString(finding) {
					known = true
					needed[pattern] = true
				}
			}
			if !known {
				t.Errorf("%.300s", finding)
			}
		}
		for pattern := range explained {
			if !needed[pattern] {
				t.Errorf("nothing needs the explanation of %s", pattern)
			}
		}
	})
	t.Run("cfn-lint accepts it", func(t *testing.T) {
		tools, err := servers.Install(t.Context())
		must(t, err)
		// W3005 is the CDK's habit of stating dependencies twice.
		const program = "from cfnlint.runner import main; main()"
		lint := exec.Command(tools.Python(), "-c", program, "--ignore-checks", "W3005", "--template", path)
		if output, err := lint.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
	})
	t.Run("data is private and kept", made.safeDefaults)
	t.Run("folders are granted alone", made.grants)
	t.Run("the console has only what it needs", made.console)
	t.Run("schedules", made.schedules)
	t.Run("people can use Athena", made.athenaForPeople)
	t.Run("a failed first deployment leaves no buckets", made.definitionsComeLast)
}

type template struct {
	Resources map[string]struct {
		Type, DeletionPolicy string
		Properties           json.RawMessage
		DependsOn            []string
	}
}

// of returns the resources of a type whose logical IDs contain some text, as compact JSON.
func (m template) of(t *testing.T, kind, id string) (found []string) {
	t.Helper()
	for name, resource := range m.Resources {
		if resource.Type == kind && strings.Contains(name, id) {
			text, err := json.Marshal(resource)
			must(t, err)
			found = append(found, string(text))
		}
	}
	if len(found) == 0 {
		t.Fatalf("there is no %s named %s", kind, id)
	}
	return found
}

func contains(t *testing.T, resources []string, wanted ...string) {
	t.Helper()
	for _, resource := range resources {
		for _, want := range wanted {
			if !strings.Contains(resource, want) {
				t.Errorf("%s is missing from %s", want, resource)
			}
		}
	}
}

func (m template) safeDefaults(t *testing.T) {
	const retained, retainedOnceMade = `"DeletionPolicy":"Retain"`, `"DeletionPolicy":"RetainExceptOnCreate"`
	contains(t, m.of(t, "AWS::S3::Bucket", ""), retainedOnceMade,
		`"SSEAlgorithm":"AES256"`, `"RestrictPublicBuckets":true`)
	contains(t, m.of(t, "AWS::S3::Bucket", "Data"), `"Prefix":"staging/"`,
		`"VersioningConfiguration":{"Status":"Enabled"}`)
	contains(t, m.of(t, "AWS::S3::BucketPolicy", ""), `"aws:SecureTransport":"false"`)
	contains(t, m.of(t, "AWS::DynamoDB::Table", ""), retained, `"PointInTimeRecoveryEnabled":true`)
	contains(t, m.of(t, "AWS::Lambda::Function", ""), `"Architectures":["arm64"]`, `"Runtime":"provided.al2023"`)
	contains(t, m.of(t, "AWS::Events::Rule", ""), "DeadLetterConfig")
	contains(t, m.of(t, "AWS::CloudWatch::Alarm", ""), "AlarmActions")
	contains(t, m.of(t, "AWS::SNS::TopicPolicy", ""), "cloudwatch.amazonaws.com")
	contains(t, m.of(t, "AWS::IAM::Policy", "Hubfinish"), `"ses:FromAddress":"hub@example.com"`)
}

func (m template) grants(t *testing.T) {
	contains(t, m.of(t, "AWS::S3::BucketPolicy", "Files"), "role/reader",
		`"/outbound/warehouse/*"`, `"s3:prefix":"outbound/warehouse/*"`)
	if policy := m.of(t, "AWS::S3::BucketPolicy", "Files")[0]; strings.Contains(policy, "s3:PutObject") {
		t.Errorf("a receiver may write: %s", policy)
	}
	contains(t, m.of(t, "AWS::IAM::Policy", "SFTPRolecrm"),
		"s3:PutObject", "s3:GetObjectVersion", `"/inbound/crm/*"`, `"s3:prefix":"inbound/crm/*"`)
	contains(t, m.of(t, "AWS::Transfer::User", ""), `"HomeDirectoryType":"LOGICAL"`, `"/inbound/crm"`)
}

func (m template) console(t *testing.T) {
	contains(t, m.of(t, "AWS::ApiGatewayV2::Api", ""), `"DisableExecuteApiEndpoint":true`)
	contains(t, m.of(t, "AWS::ApiGatewayV2::Stage", ""), "ThrottlingRateLimit")
	contains(t, m.of(t, "AWS::S3::Bucket", "Files"), `"AllowedOrigins":["https://mdm.example.org"]`)
	policy := m.of(t, "AWS::IAM::Policy", "Hubconsole")
	contains(t, policy, "secret:login", "function:Tributary-query")
	for _, unwanted := range []string{"athena:", "glue:", "sts:"} {
		if strings.Contains(policy[0], unwanted) {
			t.Errorf("the console may call %s", unwanted)
		}
	}
}

func (m template) athenaForPeople(t *testing.T) {
	contains(t, m.of(t, "AWS::IAM::ManagedPolicy", ""),
		"glue:GetDatabases", "athena:ListQueryExecutions", "athena:GetQueryResultsStream", "athena:ListWorkGroups",
		"athena:GetDataCatalog", "athena:ListTableMetadata")
	analysts := strings.Join(m.of(t, "AWS::IAM::ManagedPolicy", "AnalystPolicy"), "")
	if strings.Contains(analysts, "/store/") || strings.Contains(analysts, "/tables/") {
		t.Errorf("analysts may read unmasked files: %s", analysts)
	}
}

// CloudFormation can delete only an empty bucket, and nothing writes before the definitions.
func (m template) definitionsComeLast(t *testing.T) {
	definitions := m.of(t, "Custom::TributaryDefinitions", "")
	for id, resource := range m.Resources {
		if resource.Type != "Custom::TributaryDefinitions" && resource.Type != "AWS::Scheduler::Schedule" {
			contains(t, definitions, `"`+id+`"`)
		}
	}
}

func (m template) schedules(t *testing.T) {
	all := []string{strings.Join(m.of(t, "AWS::Scheduler::Schedule", ""), "")}
	contains(t, all, `"cron(0 6 ? * MON,THU *)","ScheduleExpressionTimezone":"Europe/Paris","State":"ENABLED"`,
		`"cron(15 * * * ? *)","ScheduleExpressionTimezone":"UTC","State":"DISABLED"`)
}

func TestGrantsToARoleOfTheApp(t *testing.T) {
	cfg, err := config.Parse(hubYAML)
	must(t, err)
	app := NewApp(t.TempDir())
	stack := awscdk.NewStack(app, new("Own"), nil)
	hub, err := NewHub(stack, "Hub", HubProps{Config: cfg, Functions: emptyFunctions(t)})
	must(t, err)
	sender := awsiam.NewRole(stack, new("Sender"), &awsiam.RoleProps{AssumedBy: awsiam.NewAccountRootPrincipal()})
	hub.GrantStart(sender)
	hub.GrantLookup(sender)
	must(t, hub.GrantFolder(sender, "inbound/crm"))
	if hub.GrantFolder(sender, "inbound") == nil {
		t.Error("every inbound folder was granted")
	}
	must(t, Synth(app))
	text, err := os.ReadFile(filepath.Join(*app.Outdir(), "Own.template.json"))
	must(t, err)
	var made template
	must(t, json.Unmarshal(text, &made))
	contains(t, made.of(t, "AWS::IAM::Policy", "Sender"),
		"HubstartFunction", "HublookupFunction", `"/inbound/crm/*"`, `"s3:prefix":"inbound/crm/*"`)
}

func TestARestoredTableTakesThePlaceOfTheFirst(t *testing.T) {
	const stream = "arn:aws:dynamodb:us-east-1:123456789012:table/restored/stream/2027-01-04T10:00:00.000"
	app, err := appWith(t, hubYAML, "restored_table_stream: "+stream)
	must(t, err)
	must(t, Synth(app))
	text, err := os.ReadFile(filepath.Join(*app.Outdir(), "Tributary.template.json"))
	must(t, err)
	contains(t, []string{string(text)}, `"TRIBUTARY_STATETABLE": "restored"`, `"StateTable": "restored"`,
		`"EventSourceArn": "arn:aws:dynamodb:us-east-1:123456789012:table/restored/stream/`)
}

func TestMistakesStopSynthesis(t *testing.T) {
	secretInVariable := regexp.MustCompile(`\{secret: .*`).ReplaceAllString(hubYAML, "{env: A}")
	for _, c := range []struct{ configuration, settings, want string }{
		{"targets: {daily: {system: warehose}}\nsystems: {warehouse: {}}", "", "tributary.yaml:1"},
		{"systems: {crm: {}}", "console: {hosted: true}", "needs sign-in"},
		{hubYAML, "console: {hosted: true, domain: mdm.example.org}", "console.certificate"},
		{secretInVariable, "console: {hosted: true}", "give it secret"},
		{hubYAML, "memory: 1", "memory"},
		{hubYAML, "concurrency: 41", "from 1 to 40"},
		{hubYAML, "sftp: {crm: {folder: outbound/logs, keys: [k]}}", "match logs"},
		{hubYAML, "sftp: {crm: {folder: inbound/*, keys: [k]}}", "name one folder"},
		{hubYAML, "grants: [{principal: '*', folder: inbound/crm}]", "one IAM role or user"},
	} {
		if _, err := appWith(t, c.configuration, c.settings); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}

	cfg, err := config.Parse(hubYAML)
	must(t, err)
	app := NewApp(t.TempDir())
	team := ImportHub(awscdk.NewStack(app, new("Team"), nil), "Tributary", cfg)
	NewTargetSubscription(team, "weekly", config.Target{System: "warehouse", Queries: []string{"absent"}})
	if err := Synth(app); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("a target with an unknown query gave %v", err)
	}
}
