package console

import (
	"context"
	"maps"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/upload"
)

func (s *Server) addWaitingUploads(api huma.API) {
	handle(api, operation(access.Admin, "listUploads", "GET /uploads",
		"List the uploads that no job has loaded: waiting, held or skipped"), asAdmin(s, listUploads))
	handle(api, operation(access.Admin, "skipUpload", "POST /subscriptions/{name}/uploads/skip",
		"Set an upload aside until it is written again, or put back"), asAdmin(s, changeUpload(upload.Skip)))
	handle(api, operation(access.Admin, "restoreUpload", "POST /subscriptions/{name}/uploads/restore",
		"Make a held or skipped upload wait again"), asAdmin(s, changeUpload(upload.Restore)))
}

type listUploadsInput struct {
	Subscription string `query:"subscription" doc:"Only this source's"`
	Paging
}

type sourceUpload struct {
	Subscription string `json:"subscription"`
	upload.Upload
}

type uploadPage struct {
	Uploads []sourceUpload `json:"uploads" doc:"Held, then waiting in the order of reading, then skipped"`
	Total   int            `json:"total"`
	Waiting int            `json:"waiting"`
	Held    int            `json:"held"`
}

func sourceNamed(cfg *config.Config, name string) (*config.Source, error) {
	if source := cfg.Sources[name]; source != nil {
		return source, nil
	}
	return nil, huma.Error404NotFound(config.Unknown("source", name, slices.Sorted(maps.Keys(cfg.Sources))).Error())
}

func listUploads(ctx context.Context, engine *job.Engine, in *listUploadsInput) (page uploadPage, err error) {
	cfg, err := engine.Config(ctx)
	if err != nil {
		return page, err
	}
	sources := config.Sorted(cfg.Sources)
	if in.Subscription != "" {
		only, err := sourceNamed(cfg, in.Subscription)
		if err != nil {
			return page, err
		}
		sources = []*config.Source{only}
	}
	folders, err := parallel.Map(ctx, sources, func(ctx context.Context, source *config.Source) (*upload.Folder, error) {
		return upload.List(ctx, engine.Ports, cfg, source)
	})
	if err != nil {
		return page, err
	}
	with := func(status upload.Status) (found []sourceUpload) {
		for i, folder := range folders {
			for _, u := range folder.With(status) {
				found = append(found, sourceUpload{sources[i].Name, u})
			}
		}
		return found
	}
	held := with(upload.Held)
	waiting := with(upload.Waiting)
	all := slices.Concat(held, waiting, with(upload.Skipped))
	from := min(in.Offset, len(all))
	return uploadPage{all[from:min(from+in.Limit, len(all))], len(all), len(waiting), len(held)}, nil
}

type changeUploadInput struct {
	Name string `path:"name"`
	Path string `query:"path" required:"true" maxLength:"1024" doc:"The file's name, or its key under inbound/"`
}

func changeUpload(change upload.Change) func(context.Context, *job.Engine, *changeUploadInput) (upload.Upload, error) {
	return func(ctx context.Context, engine *job.Engine, in *changeUploadInput) (upload.Upload, error) {
		cfg, err := engine.Config(ctx)
		if err != nil {
			return upload.Upload{}, err
		}
		source, err := sourceNamed(cfg, in.Name)
		if err != nil {
			return upload.Upload{}, err
		}
		return change(ctx, engine.Ports, cfg, source, in.Path)
	}
}
