// Package background does one person's reading of a hub that may outlast a request, such as a query or an evaluation.
//
// A run is two files in a staging area of its own: the question, and later the outcome. So any process can
// report on it, deleting the question stops it, and an erasure removes its result.
package background

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

const (
	questionPrefix = "question-"
	outcomeName    = "outcome"
	// areasRoot begins the keys of all runs' files. Their areas have negative numbers, as no job's does.
	areasRoot = staging.Root + "-"
)

const (
	// lostAfter is longer than either SQL engine lets a query run, or Lambda a function.
	lostAfter = 35 * time.Minute
	// firstPoll doubles up to pollEvery, so that a quick run is answered quickly.
	firstPoll = 10 * time.Millisecond
	pollEvery = 500 * time.Millisecond
)

// ErrGone reports a run that the caller does not have, or no longer has.
var ErrGone = errors.New("there is no such run: it was stopped, or its result is no longer kept; run it again")

// Kind names a kind of work.
type Kind string

// NewID returns an ID for a run, or for other work outside a job that needs an Area.
func NewID() int64 { return 1 + rand.Int64N(1<<62) }

// Area returns the staging area that goes with an ID.
func Area(data files.Store, id int64) *staging.Area { return staging.New(data, -id, 0) }

// Ticket names a run.
type Ticket struct {
	ID   int64 `json:"id"`
	Kind Kind  `json:"kind"`
	// Asker is a hash of the kind, of who asked, and of what they could see then.
	Asker string `json:"asker"`
}

func (t Ticket) questionName() string { return questionPrefix + t.Asker }

type question struct {
	Body  json.RawMessage `json:"body"`
	Asked time.Time       `json:"asked"`
}

func (t Ticket) question(ctx context.Context, data files.Store) (question, error) {
	asked, err := staging.GetJSON[question](ctx, Area(data, t.ID), t.questionName())
	if errors.Is(err, files.ErrNotFound) {
		err = ErrGone
	}
	return asked, err
}

type outcome struct {
	Ended   time.Time       `json:"ended"`
	Answer  json.RawMessage `json:"answer,omitempty"`
	Failure *RunError       `json:"failure,omitempty"`
}

// Launcher has Work called for a ticket, here or in another process, and returns without waiting for it.
type Launcher func(context.Context, Ticket) error

// Runs are one person's runs of one kind. Nobody else can see them.
type Runs[Question, Answer any] struct {
	Ports job.Ports
	Kind  Kind
	// Asker says who is asking and what they may read. Once that changes, their earlier runs are out of reach.
	Asker  string
	Launch Launcher
}

// Progress describes a run.
type Progress[Question, Answer any] struct {
	Question Question
	// Took is how long it ran, or has been running.
	Took time.Duration
	// Answer is nil while it is running.
	Answer *Answer
}

func (r Runs[Q, A]) ticket(id int64) Ticket {
	asker := sha256.Sum256(fmt.Appendf(nil, "%s %s", r.Kind, r.Asker))
	return Ticket{id, r.Kind, fmt.Sprintf("%x", asker[:16])}
}

// Start starts a run and returns its ID.
func (r Runs[Q, A]) Start(ctx context.Context, asked Q) (int64, error) {
	body, err := json.Marshal(asked)
	if err != nil {
		return 0, err
	}
	ticket := r.ticket(NewID())
	if err := makeRoom(ctx, r.Ports, ticket.Asker); err != nil {
		return 0, err
	}
	area := Area(r.Ports.Data, ticket.ID)
	if err := staging.PutJSON(ctx, area, ticket.questionName(), question{body, r.Ports.Now()}); err != nil {
		return 0, err
	}
	if err := r.Launch(ctx, ticket); err != nil {
		return 0, errors.Join(err, discard(ctx, r.Ports.Data, ticket))
	}
	return ticket.ID, nil
}

// Wait returns a run's progress once it has ended or patience has run out. If it failed, that is the error.
func (r Runs[Q, A]) Wait(ctx context.Context, id int64, patience time.Duration) (Progress[Q, A], error) {
	giveUp := time.Now().Add(patience)
	for pause := firstPoll; ; pause = min(2*pause, pollEvery) {
		progress, err := r.progress(ctx, id)
		left := time.Until(giveUp)
		if err != nil || progress.Answer != nil || left <= 0 {
			return progress, err
		}
		if err := job.Sleep(ctx, min(pause, left)); err != nil {
			return progress, err
		}
	}
}

func (r Runs[Q, A]) progress(ctx context.Context, id int64) (progress Progress[Q, A], err error) {
	asked, err := r.ticket(id).question(ctx, r.Ports.Data)
	if err != nil {
		return progress, err
	}
	if err := json.Unmarshal(asked.Body, &progress.Question); err != nil {
		return progress, err
	}
	progress.Took = r.Ports.Now().Sub(asked.Asked)
	ended, err := staging.GetJSON[outcome](ctx, Area(r.Ports.Data, id), outcomeName)
	switch {
	case errors.Is(err, files.ErrNotFound) && progress.Took > lostAfter:
		return progress, ErrGone
	case errors.Is(err, files.ErrNotFound):
		return progress, nil
	case err != nil:
		return progress, err
	case ended.Failure != nil:
		return progress, ended.Failure
	}
	progress.Took = ended.Ended.Sub(asked.Asked)
	err = json.Unmarshal(ended.Answer, &progress.Answer)
	return progress, err
}

// Discard stops a run if it is running, and deletes its result. Discarding one that is gone does nothing.
func (r Runs[Q, A]) Discard(ctx context.Context, id int64) error {
	ticket := r.ticket(id)
	_, err := ticket.question(ctx, r.Ports.Data)
	if errors.Is(err, ErrGone) {
		return nil
	}
	if err != nil {
		return err
	}
	return discard(ctx, r.Ports.Data, ticket)
}

// discard deletes the question first, so that a worker which writes more afterwards knows to delete that too.
func discard(ctx context.Context, data files.Store, ticket Ticket) error {
	ctx = context.WithoutCancel(ctx)
	area := Area(data, ticket.ID)
	if err := data.Delete(ctx, area.Path(ticket.questionName())); err != nil {
		return err
	}
	return area.Clear(ctx)
}
