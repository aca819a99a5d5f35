package infra

import (
	"net/mail"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/jsii-runtime-go"

	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/functions/handler/hosted"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/export/delta"
	"github.com/tributary-mdm/tributary/shared/export/restore"
	"github.com/tributary-mdm/tributary/shared/hub/awshub"
	"github.com/tributary-mdm/tributary/shared/hub/deployment"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/upload"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine/athena"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

type statements = []awsiam.PolicyStatement

const (
	everything = ""
	inbound    = config.InboundFolder + "/"
	outbound   = config.OutboundFolder + "/"
	matchLogs  = config.LogsFolder + "/"

	deleteItem = "dynamodb:DeleteItem"
	checkItem  = "dynamodb:ConditionCheckItem"
	stopQuery  = "athena:StopQueryExecution"
)

// permissions says what each function may do, beyond writing its log.
func (h *Hub) permissions(name job.Function) statements {
	// No stage can delete master records.
	stage := slices.Concat(h.useState(deleteItem, checkItem), read(h.Data, everything), write(h.Data, everything))
	// Starting a job can end an abandoned one, and ending one can start others.
	jobs := slices.Concat(h.useState(deleteItem, checkItem), h.listFiles(),
		read(h.Data, everything), h.startExecutions(), h.sendMail())
	switch name {
	case job.Start:
		return slices.Concat(jobs, remove(h.Data, staging.Root))
	case job.Finish:
		// It sweeps up old files too, and erases the records that a load found to be of erased people.
		return slices.Concat(jobs, allow([]string{stopQuery}, h.workGroupARN("")),
			remove(h.Data, everything), remove(h.Files, outbound),
			write(h.Data, restore.Root, master.Root), read(h.Files, outbound), write(h.Files, outbound))
	case job.Extract:
		// It writes the rejected rows of a feed that has too many to go on.
		return slices.Concat(stage, h.listFiles(), read(h.Files, inbound), write(h.Files, outbound))
	case job.Transform:
		// Athena reads with this function's permissions, so they bound users' SQL.
		return slices.Concat(stage, h.runQueries(), remove(h.Data, athena.Scratch, delta.Root), read(h.Files, matchLogs))
	case job.Match:
		// Its steps free the files that they have used. A rejected row is copied from its upload.
		return slices.Concat(stage, remove(h.Data, staging.Root), read(h.Files, inbound), write(h.Files, outbound))
	case job.Commit:
		return slices.Concat(stage, h.listFiles(), write(h.Files, outbound),
			remove(h.Files, matchLogs), remove(h.Data, upload.LedgerFolder))
	case job.Package:
		return slices.Concat(stage, remove(h.Data, delta.Root, restore.Root), h.useEveryCredential(),
			h.listFiles(), read(h.Files, outbound), write(h.Files, outbound), remove(h.Files, outbound))
	case handler.LookupFunction:
		readState := allow([]string{"dynamodb:GetItem", "dynamodb:Query"}, *h.State.TableArn())
		return slices.Concat(readState, read(h.Data, master.Root))
	case hosted.ConsoleFunction:
		return h.consolePermissions()
	case hosted.QueryFunction:
		return h.queryPermissions()
	case handler.DeployFunction:
		return slices.Concat(h.useState(), read(h.Data, deployment.Folder), write(h.Data, deployment.Folder))
	default:
		return slices.Concat(h.useState(deleteItem), read(h.Data, everything),
			write(h.Data, awshub.CatalogFolder), remove(h.Data, awshub.CatalogFolder),
			h.onTables([]string{"", awshub.FilesSuffix}, "glue:GetTables",
				"glue:CreateTable", "glue:UpdateTable", "glue:BatchDeleteTable"))
	}
}

// addPolicies makes the policies that an account attaches to its people.
func (h *Hub) addPolicies() {
	policy := func(name, description string, grants statements) {
		props := &awsiam.ManagedPolicyProps{Description: &description, Statements: &grants}
		made := awsiam.NewManagedPolicy(h.Construct, &name, props)
		h.output(name, made.ManagedPolicyArn())
	}
	policy("AdminPolicy", "Runs every tributary command with --stack", slices.Concat(
		h.useState(deleteItem, checkItem), h.listFiles(), h.runQueries(),
		h.startExecutions(), h.sendMail(), h.useEveryCredential(),
		read(h.Data, everything), write(h.Data, everything), remove(h.Data, everything),
		read(h.Files, everything), write(h.Files, everything), remove(h.Files, outbound),
		// A failed query's error sends them to its entry in the history.
		h.browseAthena(""),
		h.stopExecutions(), h.readSchedules(),
		allow([]string{"cloudformation:DescribeStacks"}, *h.stack.StackId()),
	))
	policy("AnalystPolicy", "Queries the hub's masked tables in Athena", slices.Concat(
		h.useWorkGroup(analystsSuffix), h.browseAthena(analystsSuffix), h.saveQueries(analystsSuffix),
		h.onTables([]string{"", awshub.FilesSuffix}, "glue:GetDatabase",
			"glue:GetDatabases", "glue:GetTable", "glue:GetTables"),
		// Athena reads with the analyst's permissions, so the views are over masked copies and not the store.
		read(h.Data, awshub.CatalogFolder, analystResults), write(h.Data, analystResults),
	))
}

func allow(actions []string, resources ...string) statements {
	if len(resources) == 0 {
		return nil
	}
	props := &awsiam.PolicyStatementProps{Actions: jsii.Strings(actions...), Resources: jsii.Strings(resources...)}
	return statements{awsiam.NewPolicyStatement(props)}
}

func objects(bucket awss3.Bucket, folders []string) []string {
	arns := make([]string, len(folders))
	for i, folder := range folders {
		arns[i] = *bucket.ArnForObjects(new(folder + "*"))
	}
	return arns
}

// read includes listing, without which S3 answers for an absent file that access is denied.
func read(bucket awss3.Bucket, folders ...string) statements {
	return slices.Concat(allow([]string{"s3:GetObject"}, objects(bucket, folders)...),
		allow([]string{"s3:ListBucket"}, *bucket.BucketArn()))
}

func write(bucket awss3.Bucket, folders ...string) statements {
	return allow([]string{"s3:PutObject", "s3:AbortMultipartUpload"}, objects(bucket, folders)...)
}

// remove leaves a file's earlier versions, which no function can delete.
func remove(bucket awss3.Bucket, folders ...string) statements {
	return allow([]string{"s3:DeleteObject"}, objects(bucket, folders)...)
}

func (h *Hub) listFiles() statements {
	return allow([]string{"s3:ListBucketVersions"}, *h.Files.BucketArn())
}

// useState names a transaction's parts, since IAM has no action for the whole.
func (h *Hub) useState(more ...string) statements {
	return allow(append(more, "dynamodb:GetItem", "dynamodb:Query", "dynamodb:UpdateItem"), *h.State.TableArn())
}

func (h *Hub) startExecutions() statements {
	return allow([]string{"states:StartExecution"}, h.arnsByKind("stateMachine:", "")...)
}

func (h *Hub) stopExecutions() statements {
	return allow([]string{"states:StopExecution"}, h.arnsByKind("execution:", ":*")...)
}

func (h *Hub) readSchedules() statements {
	return allow([]string{"scheduler:GetSchedule"}, h.arn("scheduler", "schedule/"+h.name+"/*"))
}

func (h *Hub) arnsByKind(before, after string) (arns []string) {
	for _, kind := range kinds() {
		arns = append(arns, h.arn("states", before+h.name+"-"+string(kind)+after))
	}
	return arns
}

func (h *Hub) runQueries() statements {
	return slices.Concat(h.useWorkGroup(""),
		h.onTables([]string{awshub.ScratchSuffix}, "glue:GetDatabase", "glue:GetTable",
			"glue:GetTables", "glue:CreateTable", "glue:BatchDeleteTable"))
}

// onTables names the catalog and the databases too, as Glue requires.
func (h *Hub) onTables(suffixes []string, actions ...string) statements {
	arns := []string{h.arn("glue", "catalog")}
	for _, suffix := range suffixes {
		arns = append(arns, h.arn("glue", "database/"+h.database()+suffix), h.arn("glue", "table/"+h.database()+suffix+"/*"))
	}
	return allow(actions, arns...)
}

// sendMail cannot name one identity: the sender may be verified as an address
// or as a domain, and SES's sandbox checks the recipients' too.
func (h *Hub) sendMail() statements {
	from := h.props.Config.Mail.From
	if from == "" {
		return nil
	}
	grant := allow([]string{"ses:SendEmail"}, h.arn("ses", "identity/*"), h.arn("ses", "configuration-set/*"))
	grant[0].AddCondition(new("StringEquals"), map[string]string{"ses:FromAddress": addressOf(from)})
	return grant
}

// useEveryCredential covers all the hub's, since another stack's targets may use any.
func (h *Hub) useEveryCredential() statements {
	return useCredentials(config.Sorted(h.props.Config.Credentials)...)
}

// useCredentials passes over any that are nil.
func useCredentials(credentials ...*config.Credential) statements {
	var roles, secrets []string
	for _, c := range credentials {
		switch {
		case c == nil:
		case c.Role != "":
			roles = append(roles, c.Role)
		case c.Secret != "":
			// A secret's ARN may be given without its six random characters.
			secrets = append(secrets, c.Secret, c.Secret+"-??????")
		}
	}
	return slices.Concat(allow([]string{"sts:AssumeRole"}, roles...),
		allow([]string{"secretsmanager:GetSecretValue"}, secrets...))
}

// addressOf leaves out the sender's display name.
func addressOf(from string) string {
	if parsed, err := mail.ParseAddress(from); err == nil {
		return parsed.Address
	}
	return from
}
