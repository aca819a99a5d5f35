package cloud

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"

	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/shared/port/awserr"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// responsePath is where custom resources send their results.
const responsePath = "/_cloudformation/"

// stack is what the gateway needs of a deployed template. Once deployed it does not change.
type stack struct {
	name string
	// machines holds definitions by ARN, and results each work group's location.
	machines, results map[string]string
	policies          map[string][]Statement
	// announces says which buckets send events, and versioned which keep versions.
	announces, versioned map[string]bool
	rules                []route
	timers               []timer
	streams              map[string][]route
	schedules            []*scheduler.CreateScheduleInput
	custom               []cfn.Event
	// roles holds the role of each function.
	roles map[string]string
	// integration is the function behind the HTTP API, if there is one.
	integration string

	*activity
}

// activity is what a stack has under way, which lasts through its updates.
type activity struct {
	// busy counts events and executions.
	busy atomic.Int64
	// created is set once the stack's first deployment has ended.
	created   atomic.Bool
	streaming sync.Mutex
	responses chan cfn.Response
}

func (c *Cloud) deployed() []*stack {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.stacks))
}

func (c *Cloud) stack(name string) *stack {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stacks[name]
}

// Role returns the principal as which a stack's function makes its calls.
func (c *Cloud) Role(stack, function string) string { return c.stack(stack).roles[stack+"-"+function] }

// Deploy creates or updates a stack of a cloud assembly, and returns its outputs.
func (c *Cloud) Deploy(ctx context.Context, assembly, name string) (map[string]string, error) {
	c.mu.Lock()
	exports := maps.Clone(c.exports)
	earlier := c.stacks[name]
	c.mu.Unlock()
	t, err := readTemplate(assembly, name, exports)
	if err != nil {
		return nil, err
	}
	if t.has("AWS::ApiGatewayV2::Api") {
		t.endpoint, err = c.endpointOf(name)
	}
	if err != nil {
		return nil, err
	}
	s := &stack{
		name: name, machines: map[string]string{}, results: map[string]string{}, policies: map[string][]Statement{},
		announces: map[string]bool{}, versioned: map[string]bool{},
		streams: map[string][]route{}, roles: map[string]string{},
		activity: &activity{responses: make(chan cfn.Response, 1)},
	}
	var deployed []cfn.Event
	if earlier != nil {
		deployed = earlier.custom
		s.activity = earlier.activity
	}
	for _, id := range slices.Sorted(maps.Keys(t.Resources)) {
		if err := (creator{c, t, s, id}).create(ctx); err != nil {
			return nil, fmt.Errorf("creating %s: %w", id, err)
		}
	}
	c.mu.Lock()
	c.stacks[name] = s
	c.mu.Unlock()
	defer s.created.Store(true)
	if err := errors.Join(c.install(ctx, s), c.updateCustom(s, deployed)); err != nil {
		return nil, err
	}
	return c.publishOutputs(ctx, t)
}

// Destroy deletes a stack's definitions and triggers. Its data stays, as on AWS.
func (c *Cloud) Destroy(name string) error {
	s := c.stack(name)
	for _, resource := range s.custom {
		if err := c.send(s, cfn.RequestDelete, resource); err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.stacks, name)
	for function := range s.roles {
		c.pools[function].stop()
	}
	return nil
}

// install gives moto the schedules, so that they can be read back. Tick fires them.
func (c *Cloud) install(ctx context.Context, s *stack) error {
	client := scheduler.NewFromConfig(c.direct())
	for _, schedule := range s.schedules {
		_, _ = client.DeleteSchedule(ctx, &scheduler.DeleteScheduleInput{GroupName: schedule.GroupName, Name: schedule.Name})
		if _, err := client.CreateSchedule(ctx, schedule); err != nil {
			return err
		}
	}
	return nil
}

// updateCustom creates a stack's new custom resources and, like CloudFormation,
// updates only those whose properties differ from what is deployed.
func (c *Cloud) updateCustom(s *stack, deployed []cfn.Event) error {
	for _, resource := range s.custom {
		request := cfn.RequestCreate
		for _, old := range deployed {
			if old.LogicalResourceID == resource.LogicalResourceID {
				request = cfn.RequestUpdate
				resource.OldResourceProperties = old.ResourceProperties
			}
		}
		if reflect.DeepEqual(resource.OldResourceProperties, resource.ResourceProperties) {
			continue
		}
		if err := c.send(s, request, resource); err != nil {
			return err
		}
	}
	return nil
}

// send makes a request of a custom resource, and waits for its response.
func (c *Cloud) send(s *stack, request cfn.RequestType, event cfn.Event) error {
	event.RequestType = request
	event.StackID = s.name
	event.ResponseURL = c.URL + responsePath + s.name
	payload, err := json.Marshal(event)
	if err != nil {
		return err
	}
	if _, err := c.Invoke(fmt.Sprint(event.ResourceProperties["ServiceToken"]), payload); err != nil {
		return err
	}
	if response := <-s.responses; response.Status != cfn.StatusSuccess {
		return fmt.Errorf("%s of %s failed: %s", request, event.LogicalResourceID, response.Reason)
	}
	return nil
}

// readsNewBucket reports whether a request reads a file from a versioned bucket while its
// stack is being created. S3 can answer then that the file is absent, so the gateway always does.
func (c *Cloud) readsNewBucket(r *request) bool {
	if r.service != "s3" || r.s3Operation() != "GetObject" {
		return false
	}
	bucket, _ := r.s3Object()
	return slices.ContainsFunc(c.deployed(), func(s *stack) bool { return s.versioned[bucket] && !s.created.Load() })
}

func (c *Cloud) takeResponse(r *request) {
	var response cfn.Response
	if err := json.Unmarshal(r.body, &response); err != nil {
		response.Reason = err.Error()
	}
	for _, s := range c.deployed() {
		if r.URL.Path == responsePath+s.name {
			s.responses <- response
		}
	}
}

// uploadAsset copies the asset that a custom resource names, as `cdk deploy` would.
func (c *Cloud) uploadAsset(ctx context.Context, t *template, properties object) error {
	key, _ := properties[handler.BaseKeyProperty].(string)
	if key == "" {
		return nil
	}
	bucket := c.directBucket(fmt.Sprint(properties[handler.BaseBucketProperty]))
	content, err := os.ReadFile(t.assets[key])
	if err == nil {
		_, err = bucket.Client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: &bucket.Bucket})
	}
	if err != nil {
		return err
	}
	return files.WriteBytes(ctx, bucket, key, content)
}

// publishOutputs gives moto a stack of outputs alone, which is what --stack reads.
func (c *Cloud) publishOutputs(ctx context.Context, t *template) (map[string]string, error) {
	values := map[string]string{}
	outputs := map[string]output{}
	c.mu.Lock()
	for name, o := range t.Outputs {
		values[name] = fmt.Sprint(t.resolve(o.Value))
		outputs[name] = output{Value: values[name]}
		if o.Export != nil {
			c.exports[o.Export.Name] = values[name]
		}
	}
	c.mu.Unlock()
	body, err := json.Marshal(object{"Resources": object{}, "Outputs": outputs})
	if err != nil {
		return nil, err
	}
	input := &cloudformation.CreateStackInput{StackName: &t.stack, TemplateBody: new(string(body))}
	_, err = cloudformation.NewFromConfig(c.direct()).CreateStack(ctx, input)
	return values, unlessExisting(err)
}

func unlessExisting(err error) error {
	if awserr.Is(err, "AlreadyExistsException", "ResourceInUseException", "ConflictException") {
		return nil
	}
	return err
}
