package steward

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

// ClaimLasts is long enough to look a doctor up, and short enough that a closed tab does not keep a task for the day.
const ClaimLasts = 30 * time.Minute

// maxNameBytes is the length of the longest email address.
const maxNameBytes = 254

// Holding says who has a task.
type Holding struct {
	// Steward is blank if the task is free.
	Steward string `json:"steward,omitempty"`
	// Until is when a claim lapses. An assignment has none.
	Until time.Time `json:"claimed_until,omitzero"`
}

func (d Desk) holding(claim suspect.Claim) Holding {
	if claim.HolderAt(d.Now()) == "" {
		return Holding{}
	}
	return Holding{claim.Steward, claim.Until}
}

func heldBy(claim suspect.Claim) error {
	return Refusedf("%s has task %d: try `tributary suspect assign %[2]d --take`", claim.Steward, claim.Task)
}

// Claim keeps other stewards from some tasks for ClaimLasts, or renews that. If another has any, it claims none.
func (d Desk) Claim(ctx context.Context, ids ...int64) (Holding, error) {
	return d.hand(ctx, ids, false, d.take)
}

// take gives a claim to the desk's steward. What was assigned to them stays so.
func (d Desk) take(claim *suspect.Claim) {
	if claim.Steward == "" || !claim.Until.IsZero() {
		claim.Steward = d.Actor
		claim.Until = d.Now().Add(ClaimLasts).UTC().Truncate(time.Second)
	}
}

// Assignment gives some tasks to a steward until they are decided, or frees them.
type Assignment struct {
	Tasks []int64 `json:"tasks" minItems:"1"`
	// Steward is a person's email address or a token's name, or Me. A blank frees the tasks.
	Steward string `json:"steward" required:"false"`
	// Take allows it even if another steward has some of them.
	Take bool `json:"take,omitempty"`
}

// Assign makes an assignment, of all its tasks or of none.
func (d Desk) Assign(ctx context.Context, a Assignment) (Holding, error) {
	name := d.nameOf(a.Steward)
	if len(name) > maxNameBytes || strings.ContainsFunc(name, unicode.IsControl) {
		return Holding{}, problem.Usagef("a steward's name is one line of at most %d bytes", maxNameBytes)
	}
	return d.hand(ctx, a.Tasks, a.Take, func(claim *suspect.Claim) {
		claim.Steward = name
		claim.Until = time.Time{}
	})
}

// nameOf returns the steward whom someone named. It is blank for Nobody.
func (d Desk) nameOf(steward string) string {
	switch name := strings.TrimSpace(steward); name {
	case Me:
		return d.Actor
	case Nobody:
		return ""
	default:
		return name
	}
}

// hand edits the claims on some open tasks in one transaction, starting again
// if another steward got in first. It returns who has the first task now.
func (d Desk) hand(ctx context.Context, ids []int64, fromOthers bool, edit func(*suspect.Claim)) (Holding, error) {
	_, queue, err := d.queue(ctx)
	if err != nil {
		return Holding{}, err
	}
	for {
		claims, err := d.claimsOn(ctx, queue, ids)
		if err != nil {
			return Holding{}, err
		}
		for i, before := range claims {
			if before.Bars(d.Actor, d.Now()) && !fromOthers {
				return Holding{}, heldBy(before)
			}
			edit(&claims[i])
		}
		if err := d.saveClaims(ctx, claims...); !errors.Is(err, state.ErrConflict) {
			return d.holding(claims[0]), err
		}
	}
}

func (d Desk) saveClaims(ctx context.Context, claims ...suspect.Claim) (err error) {
	changes := make([]state.Change, len(claims))
	for i, claim := range claims {
		if changes[i], err = claim.Saving(); err != nil {
			return err
		}
	}
	return d.State.Apply(ctx, changes...)
}

// claimsOn returns the claims on some tasks, which must be open.
func (d Desk) claimsOn(ctx context.Context, queue *suspect.Queue, ids []int64) ([]suspect.Claim, error) {
	if err := checkTaskIDs(ids); err != nil {
		return nil, err
	}
	claims := make([]suspect.Claim, len(ids))
	return claims, parallel.Overlap(ctx, len(ids), func(ctx context.Context, i int) (err error) {
		if _, err = openTask(queue, ids[i], 0); err == nil {
			claims[i], err = suspect.ClaimOn(ctx, d.State, ids[i])
		}
		return err
	})
}

// Step says where in a list of tasks to look for the next.
type Step struct {
	// From is the task that the steward is leaving, open or decided, or 0 to start at the top.
	From int64
	// Back goes up the list.
	Back bool
}

// ClaimNext claims the next of some tasks that no other steward has, going round at the end of
// the list, and returns its ID, or 0 if there is none. It gives up a claim on the task that is left.
func (d Desk) ClaimNext(ctx context.Context, filter TaskFilter, step Step) (int64, error) {
	for {
		list, err := d.taskList(ctx, filter)
		if err != nil {
			return 0, err
		}
		id := list.next(step, func(id int64) bool { return !list.claims[id].Bars(d.Actor, d.Now()) })
		if id == 0 {
			return 0, d.endClosedClaims(ctx, list)
		}
		claims := []suspect.Claim{list.claims[id]}
		claims[0].Task = id
		d.take(&claims[0])
		left := list.claims[step.From]
		if step.From != id && strings.EqualFold(left.Steward, d.Actor) && !left.Until.IsZero() {
			left.Steward = ""
			claims = append(claims, left)
		}
		if err := d.saveClaims(ctx, claims...); errors.Is(err, state.ErrConflict) {
			continue
		} else if err != nil {
			return 0, err
		}
		return id, d.endClosedClaims(ctx, list)
	}
}

// endClosedClaims deletes some of the claims on tasks that a load or a merge has closed.
func (d Desk) endClosedClaims(ctx context.Context, list *taskList) error {
	var changes []state.Change
	for id, claim := range list.claims {
		if list.queue.IsClosed(id) && len(changes) < state.MaxChanges {
			changes = append(changes, claim.Ending())
		}
	}
	if len(changes) == 0 {
		return nil
	}
	if err := d.State.Apply(ctx, changes...); !errors.Is(err, state.ErrConflict) {
		return err
	}
	// Another steward is doing the same.
	return nil
}
