package job

import "context"

// Walker makes the calls of a job in the way of some runner.
type Walker struct {
	// Call executes a message until its outcome is not ActionAgain.
	Call func(context.Context, Message) (Outcome, error)
	// Shards has call take each of one or more shards, and returns once all have ended.
	Shards func(ctx context.Context, shards []Message, call func(context.Context, Message) error) error
}

// Walk takes a job through its stages, as its state machine does on AWS. The caller then finishes it.
func Walk(ctx context.Context, id int64, stages []Stage, w Walker) error {
	outcome := Outcome{Shards: []int{0}}
	for _, stage := range stages {
		var err error
		if m := (Message{Job: id, Stage: stage.Name}); stage.FanOut {
			err = w.fanOut(ctx, m, outcome.Shards)
		} else {
			outcome, err = w.steps(ctx, m)
		}
		if err != nil || outcome.Action == ActionSkip {
			return err
		}
	}
	return nil
}

func (w Walker) steps(ctx context.Context, m Message) (Outcome, error) {
	for {
		outcome, err := w.Call(ctx, m)
		if err != nil || outcome.Action != ActionDivide {
			return outcome, err
		}
		m.Step = outcome.Step
		shard := m
		shard.Divided = true
		if err := w.fanOut(ctx, shard, outcome.Shards); err != nil {
			return outcome, err
		}
	}
}

func (w Walker) fanOut(ctx context.Context, m Message, shards []int) error {
	if len(shards) == 0 {
		return nil
	}
	messages := make([]Message, len(shards))
	for i, shard := range shards {
		messages[i] = m
		messages[i].Shard = shard
	}
	return w.Shards(ctx, messages, func(ctx context.Context, m Message) error {
		_, err := w.Call(ctx, m)
		return err
	})
}
