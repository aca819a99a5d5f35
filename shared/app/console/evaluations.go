package console

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
)

func (s *Server) addEvaluations(api huma.API) {
	start := operation(access.Steward, "startEvaluation", "POST /evaluations",
		"Start measuring the precision and recall of matching, which runs on after the answer")
	start.DefaultStatus = http.StatusAccepted
	handle(api, start, through(s.Hub.Evaluations, startEvaluation))
	handle(api, operation(access.Steward, "getEvaluation", "GET /evaluations/{id}",
		"Get an evaluation, and once it is done its result. If it failed, the answer is its error"),
		through(s.Hub.Evaluations, getEvaluation))
	handle(api, operation(access.Steward, "deleteEvaluation", "DELETE /evaluations/{id}",
		"Stop an evaluation if it is running, and delete its result"), through(s.Hub.Evaluations, deleteEvaluation))
}

// evaluationRun is started in one request, and followed in others. Only its caller can see it.
type evaluationRun struct {
	ID      int64             `json:"id,string"`
	Asked   access.Evaluation `json:"asked"`
	Seconds float64           `json:"seconds" doc:"How long it ran, or has been running"`
	Result  *access.Evaluated `json:"result,omitempty" doc:"Given once it is done"`
}

type startEvaluationInput struct{ Body access.Evaluation }

func startEvaluation(ctx context.Context, runs access.Evaluations, in *startEvaluationInput) (evaluationRun, error) {
	id, err := runs.Start(ctx, in.Body)
	return evaluationRun{ID: id, Asked: in.Body}, err
}

type evaluationInput struct {
	ID   int64 `path:"id" minimum:"1"`
	Wait int   `query:"wait" minimum:"0" maximum:"15" doc:"Wait up to this many seconds for it to be done"`
}

func getEvaluation(ctx context.Context, runs access.Evaluations, in *evaluationInput) (evaluationRun, error) {
	progress, err := runs.Wait(ctx, in.ID, time.Duration(in.Wait)*time.Second)
	return evaluationRun{in.ID, progress.Question, progress.Took.Seconds(), progress.Answer}, err
}

func deleteEvaluation(ctx context.Context, runs access.Evaluations, in *runInput) (done, error) {
	return done{}, runs.Discard(ctx, in.ID)
}
