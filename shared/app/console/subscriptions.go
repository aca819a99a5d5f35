package console

import (
	"context"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/app/dataflow"
	"github.com/tributary-mdm/tributary/shared/app/status"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
)

func (s *Server) addSubscriptions(api huma.API) {
	handle(api, operation(access.Admin, "listSubscriptions", "GET /subscriptions",
		"List subscriptions with their health, last run and next run"), asAdmin(s, listSubscriptions))
	handle(api, operation(access.Admin, "getFlow", "GET /subscriptions/{name}/flow",
		"Get a subscription's data flow, with its last job's progress"), asAdmin(s, getFlow))
	handle(api, operation(access.Admin, "getJobFlow", "GET /jobs/{id}/flow",
		"Get the data flow that a job ran with"), asAdmin(s, getJobFlow))
}

func listSubscriptions(ctx context.Context, engine *job.Engine, _ *struct{}) ([]status.Subscription, error) {
	cfg, err := engine.Config(ctx)
	if err != nil {
		return nil, err
	}
	return status.Of(ctx, engine, cfg, cfg.Subscriptions())
}

type subscriptionInput struct {
	Name string `path:"name" doc:"Its name now, or one that it had in a job"`
	Code string `query:"code" doc:"Its lasting identity, which counts for more than the name"`
}

// renamedWithin is how many of the newest jobs are searched for a subscription's former name.
const renamedWithin = 1000

// findSubscription follows a subscription across a rename.
func findSubscription(
	ctx context.Context, engine *job.Engine, cfg *config.Config, in *subscriptionInput,
) (*config.Subscription, error) {
	code := in.Code
	if code == "" {
		if sub, err := cfg.Subscription(in.Name); err == nil {
			return sub, nil
		}
		jobs, err := job.List(ctx, engine.State, job.Page{Limit: renamedWithin})
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(jobs, func(j *job.Job) bool { return j.Subscription == in.Name }); i >= 0 {
			code = jobs[i].Code
		}
	}
	for _, sub := range cfg.Subscriptions() {
		if code == sub.Code || code == job.ScreeningCode(sub.Code) {
			return sub, nil
		}
	}
	// Its code may have changed instead.
	sub, err := cfg.Subscription(in.Name)
	if err != nil {
		return nil, huma.Error404NotFound(err.Error())
	}
	return sub, nil
}

type subscriptionFlow struct {
	status.Subscription
	Steps []dataflow.Step `json:"steps"`
}

func getFlow(ctx context.Context, engine *job.Engine, in *subscriptionInput) (*subscriptionFlow, error) {
	cfg, err := engine.Config(ctx)
	if err != nil {
		return nil, err
	}
	sub, err := findSubscription(ctx, engine, cfg, in)
	if err != nil {
		return nil, err
	}
	one, err := status.Of(ctx, engine, cfg, []*config.Subscription{sub})
	if err != nil {
		return nil, err
	}
	var last *job.Job
	if brief := one[0].Last; brief != nil {
		last, err = job.Get(ctx, engine.State, brief.ID)
	}
	return &subscriptionFlow{one[0], dataflow.Draw(cfg, sub, last)}, err
}

type jobFlow struct {
	Steps []dataflow.Step   `json:"steps"`
	Rules map[string]string `json:"rule_names,omitempty" doc:"The names that transformation rules have now, by code"`
}

func getJobFlow(ctx context.Context, engine *job.Engine, in *jobInput) (*jobFlow, error) {
	j, err := job.Get(ctx, engine.State, in.ID)
	if err != nil {
		return nil, err
	}
	cfg, err := engine.Pinned(ctx, j)
	if err != nil {
		return nil, err
	}
	sub, err := cfg.Subscription(j.Subscription)
	if err != nil {
		return nil, err
	}
	result := &jobFlow{dataflow.Draw(cfg, sub, j), map[string]string{}}
	// A job's page must open even while the configuration is broken.
	if current, err := engine.Config(ctx); err == nil {
		cfg = current
	}
	for _, rule := range cfg.Rules {
		result.Rules[rule.Code] = rule.Name
	}
	return result, nil
}
