package infra

import (
	"maps"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	sfn "github.com/aws/aws-cdk-go/awscdk/v2/awsstepfunctions"
	tasks "github.com/aws/aws-cdk-go/awscdk/v2/awsstepfunctionstasks"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/hub/pipeline"
	"github.com/tributary-mdm/tributary/shared/job"
)

// maxJobHours is less than the day for which the store keeps a replaced file.
const maxJobHours = 20

// payload is a JSON object in a state machine. Keys that end in .$ hold paths.
type payload = map[string]any

func kinds() []config.Kind { return slices.Sorted(maps.Keys(pipeline.Standard().Stages)) }

func (h *Hub) addMachines() {
	h.machines = map[config.Kind]sfn.StateMachine{}
	for _, kind := range kinds() {
		m := machine{hub: h, scope: constructs.NewConstruct(h.Construct, new(string(kind)))}
		h.machines[kind] = sfn.NewStateMachine(m.scope, new("Machine"), &sfn.StateMachineProps{
			StateMachineName: new(h.name + "-" + string(kind)),
			DefinitionBody:   sfn.DefinitionBody_FromChainable(m.build(pipeline.Standard().Stages[kind])),
			Timeout:          awscdk.Duration_Hours(new(float64(maxJobHours))),
			Logs: &sfn.LogOptions{
				Destination: logGroup(m.scope, "/aws/vendedlogs/states/"+h.name+"-"+string(kind)),
				Level:       sfn.LogLevel_ALL,
			},
		})
	}
}

// machine turns one kind's stages into states. Between stages, the
// execution's data is the last job.Outcome.
type machine struct {
	hub   *Hub
	scope constructs.Construct
	// finish ends a job that went well, and fail one that did not.
	finish, fail sfn.IChainable
}

func (m machine) build(stages []job.Stage) sfn.IChainable {
	m.finish = m.invoke("Finish", job.Finish, payload{"job.$": "$.job"})
	m.fail = m.invoke("Finish after error", job.Finish, payload{"job.$": "$.job", "error.$": "$.error.Error"}).Next(
		// A job that was cancelled, or had already saved its work, is no cause for alarm.
		sfn.NewChoice(m.scope, new("Did the job fail?"), nil).
			When(equals("$.status", string(job.Failed)), sfn.NewFail(m.scope, new("Job failed"), &sfn.FailProps{
				Error: new(handler.Failure), Cause: new("`tributary job show` says why."),
			}), nil).
			Otherwise(sfn.NewSucceed(m.scope, new("Job ended"), nil)))
	next := m.finish
	for _, stage := range slices.Backward(stages) {
		if stage.FanOut {
			next = m.fanOut(stage, stage.Name, next)
		} else {
			next = m.single(stage, next)
		}
	}
	firstOutcome := payload{"job.$": "$.job", "tries": 0, "step": 0, "shards": []int{0}}
	return sfn.NewPass(m.scope, new("Begin"), &sfn.PassProps{Parameters: &firstOutcome}).Next(next)
}

func (m machine) single(stage job.Stage, next sfn.IChainable) sfn.IChainable {
	message := payload{"job.$": "$.job", "stage": stage.Name, "tries.$": "$.tries", "step.$": "$.step"}
	task := m.invoke(stage.Name, stage.Function, message)
	task.AddCatch(m.fail, catchAll())
	after := m.repeat(stage.Name, task, "$").When(equals("$.action", string(job.ActionSkip)), m.finish, nil)
	if stage.Divides {
		after.When(equals("$.action", string(job.ActionDivide)), m.fanOut(stage, stage.Name+" step", task), nil)
	}
	return task.Next(after.Otherwise(next))
}

// fanOut calls a stage for each shard: of the whole stage or, if it divides, of one of its steps.
func (m machine) fanOut(stage job.Stage, name string, next sfn.IChainable) sfn.IChainable {
	message := payload{
		"job.$": "$.job", "stage": stage.Name, "shard.$": "$.shard", "tries.$": "$.last.Payload.tries",
		"step.$": "$.step", "divided": stage.Divides,
	}
	// The outcome goes beside the shard's number, which a repeat needs again.
	task := m.task(name+" shard", stage.Function, message,
		tasks.LambdaInvokeProps{ResultSelector: &payload{"Payload.$": "$.Payload"}, ResultPath: new("$.last")})
	done := sfn.NewSucceed(m.scope, new(name+" shard done"), &sfn.SucceedProps{OutputPath: new("$.shard")})
	shards := sfn.NewMap(m.scope, &name, &sfn.MapProps{
		ItemsPath: new("$.shards"),
		ItemSelector: &payload{
			"job.$": "$.job", "step.$": "$.step", "shard.$": "$$.Map.Item.Value",
			"last": payload{"Payload": payload{"tries": 0}},
		},
		MaxConcurrency: new(float64(m.hub.props.Settings.Concurrency)),
		ResultPath:     sfn.JsonPath_DISCARD(),
	})
	shards.ItemProcessor(task.Next(m.repeat(name, task, "$.last.Payload").Otherwise(done)), nil)
	return shards.AddCatch(m.fail, catchAll()).Next(next)
}

// repeat waits and goes back to the task while its outcome says again. The
// wait grows, so a long query or queue adds little to the execution's history.
func (m machine) repeat(name string, task sfn.IChainable, outcome string) sfn.Choice {
	pause := sfn.WaitTime_SecondsPath(new(outcome + ".wait_seconds"))
	wait := sfn.NewWait(m.scope, new("Wait for "+name), &sfn.WaitProps{Time: pause})
	wait.Next(task)
	again := equals(outcome+".action", string(job.ActionAgain))
	return sfn.NewChoice(m.scope, new("After "+name), nil).When(again, wait, nil)
}

// invoke is a task whose function's answer becomes the execution's data.
func (m machine) invoke(name string, function job.Function, input payload) tasks.LambdaInvoke {
	return m.task(name, function, input, tasks.LambdaInvokeProps{OutputPath: new("$.Payload")})
}

func (m machine) task(
	name string, function job.Function, input payload, props tasks.LambdaInvokeProps,
) tasks.LambdaInvoke {
	props.LambdaFunction = m.hub.functions[function]
	props.Payload = sfn.TaskInput_FromObject(&input)
	props.RetryOnServiceExceptions = new(false)
	task := tasks.NewLambdaInvoke(m.scope, &name, &props)
	retry := func(attempts float64, names ...string) {
		task.AddRetry(&sfn.RetryProps{
			Errors: jsii.Strings(names...), MaxAttempts: &attempts,
			Interval: seconds(2), BackoffRate: new(2.0), MaxDelay: minutes(1), JitterStrategy: sfn.JitterType_FULL,
		})
	}
	retry(6, handler.Transient)
	// At most 16 minutes pass without an invocation, within the term of a job's leases.
	retry(20, "Lambda.TooManyRequestsException", "Lambda.ServiceException", "Lambda.AWSLambdaException",
		"Lambda.SdkClientException", "Lambda.ClientExecutionTimeoutException", "Lambda.ResourceConflictException",
		// A function that has long been idle refuses calls until Lambda has restored it.
		"Lambda.CodeArtifactUserPendingException", "Lambda.ResourceNotReadyException")
	// A process that died may have been unlucky, but more likely needs more memory.
	retry(1, "Runtime.ExitError", "Lambda.Unknown")
	return task
}

func catchAll() *sfn.CatchProps { return &sfn.CatchProps{ResultPath: new("$.error")} }

func equals(path, value string) sfn.Condition { return sfn.Condition_StringEquals(&path, &value) }
