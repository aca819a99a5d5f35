// Package console is the web console and its JSON API. It reaches a hub only
// through an access.Hub, so it serves a folder and a deployed stack alike, and
// gives each caller only what their role allows.
package console

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tributary-mdm/tributary/shared/app/access"
)

//go:embed web
var embedded embed.FS

const (
	apiRoot      = "/api"
	schemaPrefix = "#/components/schemas/"
)

// Server is one hub's console.
type Server struct {
	Hub *access.Hub
	// Name is shown on every page, so that nobody mistakes one hub for another.
	Name string
	// Token, unless it is blank, makes its holder an admin called Owner.
	Token string
	Owner string
	// URL is where people open the console, as ParseURL gives it. If it is blank, they use a loopback address.
	URL string
	// Hosting is nil unless a gateway limits the size of requests and answers.
	Hosting *Hosting
}

// Handler returns the pages and the API.
func (s *Server) Handler() http.Handler {
	endpoints := http.NewServeMux()
	api := newAPI(endpoints)
	s.addVisitor(api)
	s.addSubscriptions(api)
	s.addJobs(api)
	s.addFiles(api)
	s.addUploads(api)
	s.addRecords(api)
	s.addSuspects(api)
	s.addSQL(api)
	s.addWaitingUploads(api)
	s.addQuality(api)
	s.addMatchFiles(api)
	s.addScreenings(api)
	s.addEvaluations(api)
	describeQuotedNumbers(api.OpenAPI().Components.Schemas)

	pages, _ := fs.Sub(embedded, "web") // The name is valid.
	site := http.NewServeMux()
	site.Handle(apiRoot+"/", s.requireSameHub(s.identify(endpoints)))
	site.Handle("/", http.FileServerFS(pages))
	s.addSignIn(site, api)
	return s.guard(site)
}

// newAPI returns an API with no endpoints yet, which checks the role of each that is added.
func newAPI(endpoints *http.ServeMux) huma.API {
	api := humago.New(endpoints, description())
	api.UseMiddleware(requireRole)
	return api
}

// description is the head of the OpenAPI document, whose operations and
// schemas are generated from the handlers' own types.
func description() huma.Config {
	config := huma.DefaultConfig("Tributary", "1")
	config.Info.Description = "The API of `tributary serve`. VIDs are strings. " +
		"Each route's x-role is the least role that may call it: reader, steward or admin."
	// The built-in reference page would load its scripts from the internet.
	config.OpenAPIPath = apiRoot + "/openapi"
	config.DocsPath = ""
	config.SchemasPath = ""
	config.CreateHooks = nil
	config.Components.Schemas = huma.NewMapRegistry(schemaPrefix, schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	return config
}

// schemaName puts a type's package first, since packages share type names.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	pkg := path.Base(t.PkgPath())
	if pkg == "." || pkg == "console" || pkg == "v2" || strings.HasPrefix(strings.ToLower(name), pkg) {
		return name
	}
	return strings.ToUpper(pkg[:1]) + pkg[1:] + name
}

// describeQuotedNumbers makes the schemas say that numbers with the option "string", such as VIDs, are sent as text.
func describeQuotedNumbers(schemas huma.Registry) {
	for name, schema := range schemas.Map() {
		t := schemas.TypeFromRef(schemaPrefix + name)
		if t.Kind() != reflect.Struct {
			continue
		}
		for _, field := range reflect.VisibleFields(t) {
			options := strings.Split(field.Tag.Get("json"), ",")
			property := schema.Properties[options[0]]
			if property != nil && slices.Contains(options[1:], "string") {
				*property = huma.Schema{Type: huma.TypeString, Pattern: "^[0-9]+$", Description: property.Description}
				property.PrecomputeMessages()
			}
		}
	}
}
