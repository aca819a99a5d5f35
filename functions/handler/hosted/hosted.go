// Package hosted is the console on AWS: one function that answers requests,
// and one that does their queries and evaluations. The other functions do not link it.
package hosted

import (
	"context"
	"encoding/json"
	"net/http"
	"os"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/app/console"
	"github.com/tributary-mdm/tributary/shared/hub/awshub"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/background"
	"github.com/tributary-mdm/tributary/shared/port/awserr"
)

// The functions of a hosted console.
const (
	ConsoleFunction job.Function = "console"
	QueryFunction   job.Function = "query"
)

// The console function's own variables.
const (
	// URLVariable holds the address at which people open the console.
	URLVariable = "TRIBUTARY_CONSOLE_URL"
	// NameVariable holds the hub's name.
	NameVariable = "TRIBUTARY_CONSOLE_NAME"
	// QueryVariable holds the name of the query function.
	QueryVariable = "TRIBUTARY_CONSOLE_QUERY"
)

// The events of an HTTP API, in version 2.0 of their format.
type (
	// Request is a browser's or a program's request.
	Request = events.APIGatewayV2HTTPRequest
	// Response is the answer to one.
	Response = events.APIGatewayV2HTTPResponse
)

// Console answers requests. It has no token of its own, so every caller signs in or has an API token.
func Console(hub *awshub.Hub) handler.Handler[Request, Response] {
	guarded := access.Guard(hub.Engine)
	guarded.Launch = invoker(hub, os.Getenv(QueryVariable))
	// A function gets one event at a time.
	var site http.Handler
	return func(ctx context.Context, event Request) (Response, error) {
		if site == nil {
			hosting, err := console.NewHosting(ctx, hub.Buckets.Files, hub.Buckets.Data)
			if err != nil {
				return Response{}, err
			}
			server := console.Server{
				Hub: guarded, Name: os.Getenv(NameVariable), URL: os.Getenv(URLVariable), Hosting: hosting,
			}
			site = server.Handler()
		}
		return answer(ctx, site, event), nil
	}
}

// invoker hands each run to another function, since this one is frozen between requests.
func invoker(hub *awshub.Hub, function string) background.Launcher {
	client := lambda.NewFromConfig(hub.AWS)
	return func(ctx context.Context, ticket background.Ticket) error {
		event, err := json.Marshal(ticket)
		if err != nil {
			return err
		}
		input := &lambda.InvokeInput{FunctionName: &function, InvocationType: types.InvocationTypeEvent, Payload: event}
		_, err = client.Invoke(ctx, input)
		return awserr.Wrap(err, "starting the run")
	}
}

// NoteQuality is the kind of ticket with which a schedule asks for the hub's data quality to be measured.
const NoteQuality background.Kind = "note-quality"

// Query does one run to its end. The event holds no SQL, and a run's failure is stored for its asker, not logged.
func Query(hub *awshub.Hub) handler.Handler[background.Ticket, struct{}] {
	guarded := access.Guard(hub.Engine)
	return func(ctx context.Context, ticket background.Ticket) (struct{}, error) {
		if ticket.Kind == NoteQuality {
			return struct{}{}, guarded.NoteQuality(ctx)
		}
		return struct{}{}, access.Workers().Work(ctx, hub.Engine, ticket)
	}
}
