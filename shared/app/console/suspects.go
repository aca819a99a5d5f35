package console

import (
	"cmp"
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/steward"
)

func (s *Server) addSuspects(api huma.API) {
	handle(api, operation(access.Steward, "listSuspects", "GET /suspects",
		"List the matches that wait for a steward"), atDesk(s, listSuspects))
	handle(api, operation(access.Steward, "getSuspect", "GET /suspects/{id}",
		"Get a task, with its records' values side by side"), atDesk(s, getSuspect))
	handle(api, operation(access.Steward, "getEvidence", "GET /suspects/{id}/evidence",
		"Get the parts of a match's score, in tenths of a bit"), atDesk(s, getEvidence))
	handle(api, operation(access.Steward, "acceptSuspect", "POST /suspects/{id}/accept",
		"Merge a task's record into a match"), atDesk(s, acceptSuspect))
	handle(api, operation(access.Steward, "rejectSuspect", "POST /suspects/{id}/reject",
		"Keep a task's record apart from a match for good"), atDesk(s, rejectSuspect))
	handle(api, operation(access.Steward, "acceptSuspects", "POST /suspects/accept",
		"Accept several tasks in one revision"), atDesk(s, acceptSuspects))
	handle(api, operation(access.Steward, "rejectSuspects", "POST /suspects/reject",
		"Reject several tasks in one revision"), atDesk(s, rejectSuspects))
	handle(api, operation(access.Steward, "claimNextSuspect", "POST /suspects/next",
		"Claim the next task that no other steward has"), atDesk(s, claimNextSuspect))
	handle(api, operation(access.Steward, "claimSuspects", "POST /suspects/claim",
		"Keep other stewards from some tasks for half an hour"), atDesk(s, claimSuspects))
	handle(api, operation(access.Steward, "assignSuspects", "POST /suspects/assign",
		"Give tasks to a steward until they are decided, or free them"), atDesk(s, assignSuspects))
}

// Filtering selects and orders tasks. It is exported so that the inputs that embed it can be filled.
type Filtering struct {
	Text     string `query:"text" maxLength:"500" doc:"Only the tasks of records that a search for this finds"`
	Object   string `query:"object"`
	Kind     string `query:"kind" enum:"match,split"`
	Rule     string `query:"rule"`
	Job      int64  `query:"job"`
	MinScore string `query:"min_score" doc:"Of a task's best match, in bits"`
	MaxScore string `query:"max_score"`
	Steward  string `query:"steward" doc:"Who has the task: a name, me or nobody"`
	Order    string `query:"order" enum:"oldest,newest,highest,lowest" default:"oldest"`
}

func (f Filtering) filter() (filter steward.TaskFilter, err error) {
	filter = steward.TaskFilter{
		Text: f.Text, Object: f.Object, Kind: steward.TaskKind(f.Kind), Rule: f.Rule, Job: f.Job,
		Steward: f.Steward, Order: steward.TaskOrder(f.Order),
	}
	err = cmp.Or(filter.MinScore.Set(f.MinScore), filter.MaxScore.Set(f.MaxScore))
	return filter, err
}

type suspectsInput struct {
	Filtering
	Paging
}

func listSuspects(ctx context.Context, desk steward.Desk, in *suspectsInput) (steward.TaskPage, error) {
	filter, err := in.filter()
	if err != nil {
		return steward.TaskPage{}, err
	}
	return desk.FindSuspects(ctx, filter, steward.Page(in.Paging))
}

type nextInput struct {
	Filtering
	From int64 `query:"from" doc:"The task to go on from. A claim on it is given up"`
	Back bool  `query:"back" doc:"Go up the list"`
}

type nextTask struct {
	ID int64 `json:"id" doc:"0 if no task is free"`
}

func claimNextSuspect(ctx context.Context, desk steward.Desk, in *nextInput) (next nextTask, err error) {
	filter, err := in.filter()
	if err == nil {
		next.ID, err = desk.ClaimNext(ctx, filter, steward.Step{From: in.From, Back: in.Back})
	}
	return next, err
}

type claimInput struct {
	Body struct {
		Tasks []int64 `json:"tasks" minItems:"1"`
	}
}

func claimSuspects(ctx context.Context, desk steward.Desk, in *claimInput) (steward.Holding, error) {
	return desk.Claim(ctx, in.Body.Tasks...)
}

type assignInput struct{ Body steward.Assignment }

func assignSuspects(ctx context.Context, desk steward.Desk, in *assignInput) (steward.Holding, error) {
	return desk.Assign(ctx, in.Body)
}

type taskInput struct {
	ID int64 `path:"id"`
}

func getSuspect(ctx context.Context, desk steward.Desk, in *taskInput) (steward.Comparison, error) {
	return desk.Suspect(ctx, in.ID)
}

// TaskMatch names a task's match. It is exported so that the inputs that embed it can be filled.
type TaskMatch struct {
	ID    int64 `path:"id"`
	Match int64 `query:"match" doc:"The match's VID. The default is the best one, or to reject, all"`
}

func getEvidence(ctx context.Context, desk steward.Desk, in *TaskMatch) (steward.Verdict, error) {
	return desk.Evidence(ctx, in.ID, in.Match)
}

type decisionInput struct {
	TaskMatch
	Body *Reason
}

func acceptSuspect(ctx context.Context, desk steward.Desk, in *decisionInput) (steward.Outcome, error) {
	return in.Body.at(desk).Accept(ctx, in.ID, in.Match)
}

func rejectSuspect(ctx context.Context, desk steward.Desk, in *decisionInput) (steward.Outcome, error) {
	return in.Body.at(desk).Reject(ctx, in.ID, in.Match)
}

type decisionsInput struct {
	Body struct {
		Tasks []steward.Choice `json:"tasks" minItems:"1"`
		Reason
	}
}

func acceptSuspects(ctx context.Context, desk steward.Desk, in *decisionsInput) (steward.Outcome, error) {
	return in.Body.at(desk).AcceptAll(ctx, in.Body.Tasks...)
}

func rejectSuspects(ctx context.Context, desk steward.Desk, in *decisionsInput) (steward.Outcome, error) {
	return in.Body.at(desk).RejectAll(ctx, in.Body.Tasks...)
}
