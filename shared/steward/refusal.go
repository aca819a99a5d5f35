package steward

import (
	"errors"
	"fmt"
	"strings"
)

var (
	// ErrNotFound matches the error for a record, key or task that does not exist.
	ErrNotFound = errors.New("not found")
	// ErrRefused matches the error for a request that is well formed, but that the records as they are do not allow.
	ErrRefused = errors.New("refused")
)

// refusal is an error that matches ErrNotFound or ErrRefused, in words of its own.
type refusal struct {
	error
	kind error
}

func (r refusal) Is(target error) bool { return target == r.kind }

func (r refusal) Unwrap() error { return r.error }

// NotFoundf returns an error that matches ErrNotFound, formatted as by fmt.Errorf.
func NotFoundf(format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), ErrNotFound}
}

// Refusedf returns an error that matches ErrRefused, formatted as by fmt.Errorf.
func Refusedf(format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), ErrRefused}
}

// WarningsError is a cautious desk's answer to a change that may be a mistake. Nothing was saved.
type WarningsError struct{ Warnings []string }

// Is makes it match ErrRefused.
func (WarningsError) Is(target error) bool { return target == ErrRefused }

func (e WarningsError) Error() string { return "nothing was saved: " + strings.Join(e.Warnings, " ") }
