package console

import (
	"context"
	"net/url"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/load/screen"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/steward"
)

func (s *Server) addMatchFiles(api huma.API) {
	handle(api, operation(access.Reader, "getMatchOptions", "GET /match/options",
		"List the fields that each entity is matched on, and the sources that can describe a list"),
		atDesk(s, getMatchOptions))
	handle(api, operation(access.Steward, "planMatchFile", "POST /match/files",
		"Find where to PUT a list to screen, an earlier result, or labels. It is kept for about a day"),
		through(s.Hub.Screenings, s.planMatchFile))
	handleUpload(api, operation(access.Steward, "uploadMatchFile", "PUT /match/files/{file}",
		"Upload a file to where POST /match/files said"), through(s.Hub.Screenings, uploadMatchFile))
}

type matchOptions struct {
	Entities []matchedEntity `json:"entities"`
	Sources  []string        `json:"sources" doc:"Empty for a reader"`
}

type matchedEntity struct {
	Name   string   `json:"name"`
	Fields []string `json:"fields" doc:"As POST /match takes them"`
}

func getMatchOptions(ctx context.Context, desk steward.Desk, _ *struct{}) (options matchOptions, err error) {
	for _, object := range desk.Config.Model().Entities() {
		linker, err := linkage.New(desk.Config, object, nil, "")
		if err != nil {
			return options, err
		}
		entity := matchedEntity{Name: object.Name}
		for _, field := range linker.Matcher.Fields() {
			entity.Fields = append(entity.Fields, field.Path)
		}
		if linker.Matcher.Enabled() {
			options.Entities = append(options.Entities, entity)
		}
	}
	for _, source := range config.Sorted(desk.Config.Sources) {
		if len(source.Map) > 0 && access.CallerOf(ctx).Role.Includes(access.Steward) {
			options.Sources = append(options.Sources, source.Name)
		}
	}
	return options, nil
}

type matchFileInput struct {
	Body struct {
		Name string `json:"name" minLength:"1" maxLength:"200" doc:"Its ending says how it is read"`
		Size int64  `json:"size" minimum:"0"`
	}
}

type matchFilePlan struct {
	File   string     `json:"file" doc:"Names it to a screening or an evaluation"`
	Upload uploadPlan `json:"upload"`
}

func (s *Server) planMatchFile(
	ctx context.Context, lists access.Screenings, in *matchFileInput,
) (matchFilePlan, error) {
	plan := matchFilePlan{File: screen.NewID()}
	list, err := lists.Place(plan.File, in.Body.Name)
	switch {
	case err != nil:
		return plan, err
	case in.Body.Size > s.uploadLimit():
		return plan, errTooLarge(s.uploadLimit())
	case s.Hosting == nil:
		plan.Upload.URL = apiRoot + "/match/files/" + plan.File + "?name=" + url.QueryEscape(in.Body.Name)
		return plan, nil
	}
	link, err := s.Hosting.data.UploadLink(ctx, list.Key(), in.Body.Size, false)
	plan.Upload = uploadPlan(link)
	return plan, err
}

type uploadMatchFileInput struct {
	File string `path:"file"`
	Name string `query:"name" required:"true" maxLength:"200"`
	Content
}

func uploadMatchFile(ctx context.Context, lists access.Screenings, in *uploadMatchFileInput) (done, error) {
	list, err := lists.Place(in.File, in.Name)
	if err != nil {
		return done{}, err
	}
	return done{}, uploadError(in.Name, list.Write(ctx, in.body))
}
