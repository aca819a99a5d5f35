// Command query is the Lambda function that does the console's queries and evaluations, which may outlast a request.
package main

import (
	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/functions/handler/hosted"
)

func main() { handler.Serve(hosted.Query) }
