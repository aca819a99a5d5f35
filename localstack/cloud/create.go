package cloud

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
)

// creator makes one resource of a template.
type creator struct {
	*Cloud
	template *template
	stack    *stack
	id       string
}

// create leaves out what has no effect here, such as alarms and log groups.
func (c creator) create(ctx context.Context) error {
	name := c.template.name(c.id)
	switch kind := c.template.Resources[c.id].Type; kind {
	case "AWS::S3::Bucket":
		return with(c, func(p bucketProperties) error { return c.bucket(ctx, name, p) })
	case "AWS::DynamoDB::Table":
		return with(c, func(p dynamodb.CreateTableInput) error {
			p.TableName = &name
			p.StreamSpecification = nil
			_, err := dynamodb.NewFromConfig(c.direct()).CreateTable(ctx, &p)
			return err
		})
	case "AWS::Glue::Database":
		return with(c, func(p glue.CreateDatabaseInput) error {
			_, err := glue.NewFromConfig(c.direct()).CreateDatabase(ctx, &p)
			return err
		})
	case "AWS::Scheduler::ScheduleGroup":
		group := &scheduler.CreateScheduleGroupInput{Name: &name}
		_, err := scheduler.NewFromConfig(c.direct()).CreateScheduleGroup(ctx, group)
		return unlessExisting(err)
	case "AWS::Lambda::Function":
		return with(c, c.function)
	case "Custom::TributaryDefinitions":
		return with(c, func(p object) error {
			resource := cfn.Event{ResourceType: kind, LogicalResourceID: c.id, ResourceProperties: p}
			c.stack.custom = append(c.stack.custom, resource)
			return c.uploadAsset(ctx, c.template, p)
		})
	case "AWS::Scheduler::Schedule":
		return with(c, func(p scheduler.CreateScheduleInput) error {
			c.stack.schedules = append(c.stack.schedules, &p)
			return nil
		})
	default:
		return with(c, func(p wiring) error { return c.wire(kind, name, p) })
	}
}

// with calls use with the resource's properties, which for most services are
// named as in the call that creates it.
func with[T any](c creator, use func(T) error) error {
	var properties T
	if err := c.template.properties(c.id, &properties); err != nil {
		return err
	}
	return unlessExisting(use(properties))
}

type bucketProperties struct {
	VersioningConfiguration   *s3types.VersioningConfiguration
	NotificationConfiguration struct {
		EventBridgeConfiguration struct{ EventBridgeEnabled bool }
	}
}

func (c creator) bucket(ctx context.Context, name string, p bucketProperties) error {
	c.stack.announces[name] = p.NotificationConfiguration.EventBridgeConfiguration.EventBridgeEnabled
	c.stack.versioned[name] = p.VersioningConfiguration != nil
	client := s3.NewFromConfig(c.direct(), func(o *s3.Options) { o.UsePathStyle = true })
	_, err := client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: &name})
	if err == nil && p.VersioningConfiguration != nil {
		versioning := &s3.PutBucketVersioningInput{Bucket: &name, VersioningConfiguration: p.VersioningConfiguration}
		_, err = client.PutBucketVersioning(ctx, versioning)
	}
	return err
}

type functionProperties struct {
	FunctionName, Role string
	Timeout            int
	Code               struct{ S3Key string }
	Environment        struct{ Variables map[string]string }
}

func (c creator) function(p functionProperties) error {
	timeout := fmt.Sprint("AWS_LAMBDA_FUNCTION_TIMEOUT=", p.Timeout)
	environment := append(c.Environment(lastPart(p.Role)), timeout, "TMPDIR="+c.Dir)
	for name, value := range p.Environment.Variables {
		environment = append(environment, name+"="+value)
	}
	c.stack.roles[p.FunctionName] = lastPart(p.Role)
	c.addFunction(p.FunctionName, c.template.assets[p.Code.S3Key], environment)
	return nil
}

// wiring has the properties of the resources that only the gateway acts on.
type wiring struct {
	DefinitionString, FunctionName, EventSourceArn, IntegrationURI string

	Roles          []string
	PolicyDocument struct{ Statement []Statement }
	EventPattern   object
	Targets        []struct{ Arn, Input string }
	FilterCriteria struct{ Filters []struct{ Pattern string } }

	ScheduleExpression string

	WorkGroupConfiguration struct {
		ResultConfiguration struct{ OutputLocation string }
	}
}

func (c creator) wire(kind, name string, p wiring) (err error) {
	switch s := c.stack; kind {
	case "AWS::StepFunctions::StateMachine":
		s.machines[arn("states", "stateMachine:"+name)] = p.DefinitionString
	case "AWS::ApiGatewayV2::Integration":
		s.integration = p.IntegrationURI
	case "AWS::Athena::WorkGroup":
		s.results[name] = p.WorkGroupConfiguration.ResultConfiguration.OutputLocation
	case "AWS::IAM::Policy", "AWS::IAM::ManagedPolicy":
		for _, principal := range append(p.Roles, name) {
			s.policies[principal] = append(s.policies[principal], p.PolicyDocument.Statement...)
		}
	case "AWS::Events::Rule":
		if p.EventPattern != nil {
			s.rules = append(s.rules, route{p.EventPattern, p.Targets[0].Arn})
		} else if p.Targets[0].Input != "" {
			timer := timer{function: p.Targets[0].Arn, input: json.RawMessage(p.Targets[0].Input)}
			_, err = fmt.Sscanf(p.ScheduleExpression, "rate(%d hours)", &timer.hours)
			s.timers = append(s.timers, timer)
		}
	case "AWS::Lambda::EventSourceMapping":
		// The ARN ends in table/NAME, or in table/NAME/stream/TIME.
		table := strings.Split(p.EventSourceArn, "/")[1]
		for _, filter := range p.FilterCriteria.Filters {
			r := route{function: p.FunctionName}
			err = errors.Join(err, json.Unmarshal([]byte(filter.Pattern), &r.pattern))
			s.streams[table] = append(s.streams[table], r)
		}
	}
	return err
}
