package console

import (
	"context"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/steward"
)

// roleExtension is where an operation, and so the API's description, names the least role that may call it.
const roleExtension = "x-role"

// operation describes an endpoint, given as "GET /jobs", and the least role that may call it.
func operation(role access.Role, id, route, summary string) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	return huma.Operation{
		OperationID: id, Method: method, Path: apiRoot + path, Summary: summary,
		Extensions: map[string]any{roleExtension: role},
		// If a request has no body, a deadline for reading one would cancel it, and all later ones on its connection.
		BodyReadTimeout: -1,
	}
}

// requireRole runs before a request's input is read. An operation that names no role is refused to everyone.
func requireRole(ctx huma.Context, next func(huma.Context)) {
	role, _ := ctx.Operation().Extensions[roleExtension].(access.Role)
	if err := access.CallerOf(ctx.Context()).Need(role); err != nil {
		_, w := humago.Unwrap(ctx)
		fail(w, err)
		return
	}
	next(ctx)
}

// done is the answer of an endpoint that has nothing to say.
type done struct{}

type reply[T any] struct{ Body T }

// handle adds an endpoint that answers in JSON.
func handle[In, Out any](api huma.API, op huma.Operation, handler func(context.Context, *In) (Out, error)) {
	huma.Register(api, op, func(ctx context.Context, in *In) (*reply[Out], error) {
		out, err := handler(ctx, in)
		return &reply[Out]{out}, withStatus(err)
	})
}

// atDesk gives a handler the hub's records as the caller may see them, under the configuration as it is now.
func atDesk[In, Out any](
	s *Server, handler func(context.Context, steward.Desk, *In) (Out, error),
) func(context.Context, *In) (Out, error) {
	return through(s.Hub.Desk, handler)
}

// asAdmin gives a handler the whole hub, which only an admin may have.
func asAdmin[In, Out any](
	s *Server, handler func(context.Context, *job.Engine, *In) (Out, error),
) func(context.Context, *In) (Out, error) {
	return through(s.Hub.Engine, handler)
}

// through gives a handler the part of the hub that open allows the caller.
func through[Part, In, Out any](
	open func(context.Context) (Part, error), handler func(context.Context, Part, *In) (Out, error),
) func(context.Context, *In) (Out, error) {
	return func(ctx context.Context, in *In) (out Out, err error) {
		part, err := open(ctx)
		if err != nil {
			return out, err
		}
		return handler(ctx, part, in)
	}
}
