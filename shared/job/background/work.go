package background

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
)

// Run is what a worker is given beside its question. Its files go in the Area of its ID.
type Run struct {
	ID     int64
	Ports  job.Ports
	Config *config.Config
}

// Worker answers one kind of question. It may return a *RunError.
type Worker func(ctx context.Context, run Run, question json.RawMessage) (json.RawMessage, error)

// Answering returns the worker for Runs of the same types.
func Answering[Question, Answer any](work func(context.Context, Run, Question) (Answer, error)) Worker {
	return func(ctx context.Context, run Run, body json.RawMessage) (json.RawMessage, error) {
		var asked Question
		if err := json.Unmarshal(body, &asked); err != nil {
			return nil, err
		}
		answer, err := work(ctx, run, asked)
		if err != nil {
			return nil, err
		}
		return json.Marshal(answer)
	}
}

// Workers has the worker for each kind.
type Workers map[Kind]Worker

// Work does a run until it ends or is discarded, and stores its outcome.
// The error is only for an outcome that could not be stored. Doing it twice does no harm.
func (w Workers) Work(ctx context.Context, engine *job.Engine, ticket Ticket) error {
	asked, err := ticket.question(ctx, engine.Data)
	if errors.Is(err, ErrGone) {
		return nil
	}
	if err != nil {
		return err
	}
	isGone := func(ctx context.Context) bool {
		_, err := ticket.question(ctx, engine.Data)
		return errors.Is(err, ErrGone)
	}
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	stopWatching := job.Every(running, pollEvery, func(ctx context.Context) {
		if isGone(ctx) {
			cancel()
		}
	})
	answer, err := w.answer(running, engine, ticket, asked)
	stopWatching()
	ended := outcome{Ended: engine.Now(), Answer: answer}
	if err != nil {
		ended.Failure = failureOf(running, err)
	}

	ctx = context.WithoutCancel(ctx)
	err = staging.PutJSON(ctx, Area(engine.Data, ticket.ID), outcomeName, ended)
	if isGone(ctx) {
		return discard(ctx, engine.Data, ticket)
	}
	return err
}

func (w Workers) answer(
	ctx context.Context, engine *job.Engine, ticket Ticket, asked question,
) (json.RawMessage, error) {
	work := w[ticket.Kind]
	if work == nil {
		return nil, fmt.Errorf("this version cannot do a run of the kind %q; run it again", ticket.Kind)
	}
	cfg, err := engine.Config(ctx)
	if err != nil {
		return nil, errors.New("the hub's configuration could not be read; run it again")
	}
	return work(ctx, Run{ticket.ID, engine.Ports, cfg}, asked.Body)
}

// RunError is a run's error, as it is stored.
type RunError struct {
	Message string `json:"message"`
	// Mistake is set if the question is at fault, and Forbidden if the asker may not read what it names.
	Mistake   bool `json:"mistake,omitempty"`
	Forbidden bool `json:"forbidden,omitempty"`
}

func (f *RunError) Error() string { return f.Message }

func failureOf(ctx context.Context, err error) *RunError {
	stated, isStated := errors.AsType[*RunError](err)
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &RunError{Message: "it ran past the console's time limit", Mistake: true}
	case ctx.Err() != nil:
		return &RunError{Message: "the server stopped while it was running; run it again"}
	case isStated:
		return stated
	}
	return &RunError{Message: err.Error(), Mistake: problem.ClassOf(err) == problem.Usage}
}

// Pool does runs in this process.
type Pool struct {
	workers Workers
	engine  *job.Engine
	life    context.Context
	end     context.CancelFunc

	// starting keeps Launch from adding to running once Close is waiting for it.
	starting sync.Mutex
	running  sync.WaitGroup
}

// NewPool returns a pool for a hub, which its caller must Close.
func NewPool(engine *job.Engine, workers Workers) *Pool {
	life, end := context.WithCancel(context.Background())
	return &Pool{workers: workers, engine: engine, life: life, end: end}
}

// Launch is a Launcher.
func (p *Pool) Launch(_ context.Context, ticket Ticket) error {
	p.starting.Lock()
	defer p.starting.Unlock()
	if p.life.Err() != nil {
		return problem.Mark(problem.Transient, errors.New("the server is stopping"))
	}
	p.running.Go(func() {
		if p.workers.Work(p.life, p.engine, ticket) != nil {
			// Otherwise it would seem to be running still.
			_ = discard(p.life, p.engine.Data, ticket)
		}
	})
	return nil
}

// Close stops the runs, and waits for them.
func (p *Pool) Close() {
	p.starting.Lock()
	p.end()
	p.starting.Unlock()
	p.running.Wait()
}
