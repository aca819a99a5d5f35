package console

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/background"
	"github.com/tributary-mdm/tributary/shared/load/screen"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/port/state"
	"github.com/tributary-mdm/tributary/shared/query"
	"github.com/tributary-mdm/tributary/shared/steward"
)

// withStatus gives an error its HTTP status.
func withStatus(err error) error {
	if _, has := errors.AsType[huma.StatusError](err); has || err == nil {
		return err
	}
	status := statusOf(err)
	refusal := huma.NewError(status, reasonOf(err), warningsIn(err)...)
	if status == http.StatusServiceUnavailable {
		return huma.ErrorWithHeaders(refusal, http.Header{"Retry-After": {retryAfter}})
	}
	return refusal
}

// warningsIn returns the details of a change that was refused because it may be a mistake.
func warningsIn(err error) []error {
	var details []error
	doubtful, _ := errors.AsType[steward.WarningsError](err)
	for _, warning := range doubtful.Warnings {
		details = append(details, &huma.ErrorDetail{Location: "warning", Message: warning})
	}
	return details
}

// retryAfter is in seconds.
const retryAfter = "5"

// commandAdvice ends some errors, for someone at a terminal.
var commandAdvice = regexp.MustCompile("(: (try|see)| with) `tributary [^`]*`$")

// reasonOf words an error for someone who is using a page or the API.
func reasonOf(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "this took longer than a request may; if it was a change, look before you make it again"
	}
	return commandAdvice.ReplaceAllString(err.Error(), "")
}

func statusOf(err error) int {
	_, busy := errors.AsType[*job.BusyError](err)
	failed, _ := errors.AsType[*background.RunError](err)
	switch {
	case failed != nil && failed.Forbidden:
		return http.StatusForbidden
	case failed != nil && failed.Mistake:
		return http.StatusBadRequest
	case errors.Is(err, context.DeadlineExceeded):
		return http.StatusGatewayTimeout
	case errors.Is(err, access.ErrUnknown):
		return http.StatusUnauthorized
	case isAny(err, access.ErrForbidden, steward.ErrReadOnly, query.ErrForbidden):
		return http.StatusForbidden
	case isAny(err, state.ErrNotFound, files.ErrNotFound, steward.ErrNotFound, background.ErrGone, screen.ErrGone):
		return http.StatusNotFound
	case busy, isAny(err, job.ErrTokenReused, job.ErrEnded, job.ErrSealed, state.ErrConflict, steward.ErrRefused):
		return http.StatusConflict
	case problem.ClassOf(err) == problem.Usage, isAny(err, files.ErrBadKey, sqlengine.ErrMistake):
		return http.StatusBadRequest
	case problem.ClassOf(err) == problem.Transient:
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// fail answers with an error that is not returned by an endpoint's handler.
func fail(w http.ResponseWriter, err error) { refuse(w, statusOf(err), reasonOf(err)) }

// refuse answers with a status, from outside an endpoint's handler.
func refuse(w http.ResponseWriter, status int, reason string) {
	writeProblem(w, status, huma.NewError(status, reason))
}

func writeProblem[Body any](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/problem+json")
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", retryAfter)
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
