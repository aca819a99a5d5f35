// Package state is the port for the hub's small, changing facts: jobs, delta
// state and the head pointer. It is SQLite locally and DynamoDB on AWS.
package state

import (
	"context"
	"errors"
)

// The limits are DynamoDB's, less a margin. Every adapter enforces them.
const (
	MaxValueBytes = 280 << 10
	MaxChanges    = 100
	// MaxTransactionBytes bounds the sum of a transaction's keys and values.
	MaxTransactionBytes = 3800 << 10
)

var (
	// ErrNotFound reports that no item has the key.
	ErrNotFound = errors.New("not found")
	// ErrConflict reports that an item was not at the expected version.
	ErrConflict = errors.New("changed by another writer")
)

// Key names an item. Items of one Kind are ordered by the bytes of their ID.
// Neither part may be empty.
type Key struct {
	Kind string
	ID   string
}

// Item is a stored value. Version starts at 1 and rises by 1 with each Put.
type Item struct {
	Key
	Value   []byte
	Version int64
}

// Action is what a Change does to its item.
type Action int

// The actions.
const (
	Put Action = iota
	Delete
	Check
)

// Expected versions with a special meaning.
const (
	Absent     int64 = 0
	AnyVersion int64 = -1
)

// Change is one part of a transaction. It applies only if the item is at the
// Expect version.
type Change struct {
	Action Action
	Key    Key
	Value  []byte
	Expect int64
}

// Range selects items of one kind.
type Range struct {
	Kind   string
	Prefix string
	// After skips IDs up to and including it, in the direction of travel.
	After      string
	Descending bool
	// Limit is the most items to return; 0 means all.
	Limit int
}

// Store is strongly consistent: a read sees every earlier Apply. Passing
// faults are marked problem.Transient.
type Store interface {
	// Get returns one item, or ErrNotFound.
	Get(ctx context.Context, key Key) (Item, error)
	// List returns items in ID order.
	List(ctx context.Context, r Range) ([]Item, error)
	// Apply makes all the changes or none, each to a different key. It returns
	// ErrConflict if an expectation fails. After any other error the changes
	// may or may not have been made.
	Apply(ctx context.Context, changes ...Change) error
}

type progressKey struct{}

// AsProgress returns a context for changes that only say how far some work has got. A store need not wait for its
// disk then, so a power cut may take back those that no other change has followed.
func AsProgress(ctx context.Context) context.Context {
	return context.WithValue(ctx, progressKey{}, true)
}

// IsProgress reports whether a context is from AsProgress.
func IsProgress(ctx context.Context) bool { return ctx.Value(progressKey{}) != nil }
