// Package awshub assembles a deployed hub from the AWS adapters, for the Lambda
// functions and for the command's --stack.
package awshub

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	athenasdk "github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	schedulertypes "github.com/aws/aws-sdk-go-v2/service/scheduler/types"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/hub/pipeline"
	"github.com/tributary-mdm/tributary/shared/hub/runner/stepfunctions"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match/protect"
	"github.com/tributary-mdm/tributary/shared/port/awserr"
	"github.com/tributary-mdm/tributary/shared/port/credential/awsremote"
	"github.com/tributary-mdm/tributary/shared/port/files/s3files"
	"github.com/tributary-mdm/tributary/shared/port/lease/expiring"
	"github.com/tributary-mdm/tributary/shared/port/mail/ses"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine/athena"
	"github.com/tributary-mdm/tributary/shared/port/state/dynamo"
)

// CatalogFolder is where in the data bucket the analysts' tables list their files, and query.CopiesRoot has them.
const CatalogFolder = "catalog/"

// turn is a third of Lambda's limit, which leaves a slow step the time to end and to be saved.
const turn = 5 * time.Minute

// Hub is a deployed hub.
type Hub struct {
	*job.Engine
	Resources Resources
	AWS       aws.Config
	// Analysts is where the current tables are published.
	Analysts athena.Publication
	// Buckets are the engine's two stores, which can also make links.
	Buckets Buckets
}

// Buckets are where a deployed hub keeps files.
type Buckets struct{ Files, Data *s3files.Store }

// Open returns the engine of the hub in a CloudFormation stack.
func Open(ctx context.Context, stack string) (*job.Engine, error) {
	cfg, err := Settings(ctx)
	if err != nil {
		return nil, err
	}
	resources, err := FromStack(ctx, cfg, stack)
	if err != nil {
		return nil, err
	}
	return New(cfg, resources).Engine, nil
}

// New returns the hub that is made of the resources. It calls no service.
func New(cfg aws.Config, r Resources) *Hub {
	buckets := s3files.NewClient(cfg)
	catalog := glue.NewFromConfig(cfg)
	data := &s3files.Store{Client: buckets, Bucket: r[DataBucket]}
	// An upload written again is a new one, which only versioning shows for certain.
	exchange := &s3files.Store{Client: buckets, Bucket: r[FilesBucket], Versioned: true}
	deployed := &job.DeployedConfig{}
	store := &dynamo.Store{Client: dynamodb.NewFromConfig(cfg), Table: r[StateTable]}
	database := func(suffix, folder string) athena.Database {
		return athena.Database{Client: catalog, Name: r[Database] + suffix, Data: data, Folder: folder}
	}
	engine := &job.Engine{
		Turn: turn,
		Ports: job.Ports{
			Exchange: exchange,
			Data:     data,
			State:    store,
			Leases:   expiring.Keeper{State: store, Now: time.Now},
			SQL: &athena.Engine{
				Client: athenasdk.NewFromConfig(cfg), WorkGroup: r[WorkGroup],
				Tables: database(ScratchSuffix, athena.Scratch+"tables/"),
			},
			Mail:      ses.Sender{Client: sesv2.NewFromConfig(cfg)},
			Remote:    awsremote.Remote{AWS: func(context.Context) (aws.Config, error) { return cfg, nil }},
			Now:       time.Now,
			Protector: protect.Extend,
		},
		Pipeline: pipeline.Standard(),
		Runner:   stepfunctions.Runner{Client: sfn.NewFromConfig(cfg), Machines: r[Machines]},
		Config:   func(ctx context.Context) (*config.Config, error) { return deployed.Load(ctx, store) },
	}
	analysts := athena.Publication{Views: database("", CatalogFolder), Sources: database(FilesSuffix, CatalogFolder)}
	h := &Hub{Engine: engine, Resources: r, AWS: cfg, Analysts: analysts, Buckets: Buckets{exchange, data}}
	h.Installed = h.scheduled
	return h
}

// scheduled reports whether EventBridge Scheduler will start a subscription at
// every time that its definition gives.
func (h *Hub) scheduled(ctx context.Context, sub *config.Subscription) (bool, error) {
	if sub.Schedule == nil {
		return false, nil
	}
	client := scheduler.NewFromConfig(h.AWS)
	for i, entry := range sub.Schedule.At {
		schedule := &scheduler.GetScheduleInput{GroupName: new(h.Resources[ScheduleGroup]), Name: new(ScheduleName(sub, i))}
		found, err := client.GetSchedule(ctx, schedule)
		if awserr.Is(err, "ResourceNotFoundException") {
			return false, nil
		}
		if err != nil {
			return false, awserr.Wrap(err, "reading the schedule of %s", sub.Name)
		}
		if found.State != schedulertypes.ScheduleStateEnabled || aws.ToString(found.ScheduleExpression) != entry.Cron() {
			return false, nil
		}
	}
	return true, nil
}
