package console

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/export"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/reject"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// maxStartBytes has room for export.MaxVIDs.
const maxStartBytes = 32 << 20

func (s *Server) addJobs(api huma.API) {
	start := operation(access.Admin, "startJob", "POST /subscriptions/{name}/jobs",
		"Start a job, which runs on after the answer")
	start.DefaultStatus = http.StatusAccepted
	start.MaxBodyBytes = maxStartBytes
	handle(api, start, asAdmin(s, startJob))
	handle(api, operation(access.Admin, "listJobs", "GET /jobs",
		"List jobs, newest first"), asAdmin(s, listJobs))
	handle(api, operation(access.Admin, "getJob", "GET /jobs/{id}",
		"Get a job; poll it until its status is neither queued nor running"), asAdmin(s, getJob))
	handle(api, operation(access.Admin, "listRejections", "GET /jobs/{id}/rejections",
		"List the rows that a job rejected, with the reasons"), asAdmin(s, listRejections))
	handle(api, operation(access.Admin, "cancelJob", "POST /jobs/{id}/cancel",
		"Stop a job, so that it saves nothing, and hold its uploads"), asAdmin(s, cancelJob))
}

type startOptions struct {
	Token  string      `json:"token,omitempty" maxLength:"200" doc:"Makes it safe to repeat: one token makes one job"`
	Mode   config.Mode `json:"mode,omitempty" enum:"test,simulate,save" doc:"Overrides a source's own mode"`
	Reload bool        `json:"reload,omitempty" doc:"Sources: read uploads that were already loaded too"`
	Files  []string    `json:"files,omitempty" doc:"Sources: read only these uploads"`
	Full   bool        `json:"full,omitempty" doc:"Targets: send the whole selection"`
	VIDs   []string    `json:"vids,omitempty" doc:"Targets: also send these records"`
	Since  int64       `json:"since,omitempty" minimum:"1" doc:"Targets: resend everything sent after this job"`
}

type startInput struct {
	Name string `path:"name"`
	Body *startOptions
}

func startJob(ctx context.Context, engine *job.Engine, in *startInput) (*job.Job, error) {
	request := job.Request{Subscription: in.Name, Initiation: job.API, Actor: access.CallerOf(ctx).Name}
	if o := in.Body; o != nil {
		request.Options = job.Options{Mode: o.Mode, Reload: o.Reload, Files: o.Files, Full: o.Full, Since: o.Since}
		if o.Token != "" {
			request.Token = "api " + o.Token
		}
		if o.VIDs != nil {
			var err error
			// A blank first line keeps a bad first VID from being taken for a header.
			request.Options.VIDs, err = export.ReadVIDs(strings.NewReader("\n" + strings.Join(o.VIDs, " ")))
			if err != nil {
				return nil, problem.Usagef("vids: %w", err)
			}
		}
	}
	// A client that hangs up must not strand a job between admission and start.
	return engine.Submit(context.WithoutCancel(ctx), request)
}

type listJobsInput struct {
	Subscription string `query:"subscription"`
	Before       int64  `query:"before" minimum:"0" doc:"The next of an earlier page"`
	Limit        int    `query:"limit" minimum:"1" maximum:"200" default:"25"`
}

type jobPage struct {
	Jobs []job.Brief `json:"jobs"`
	Next int64       `json:"next,omitempty"`
}

func listJobs(ctx context.Context, engine *job.Engine, in *listJobsInput) (jobPage, error) {
	jobs, err := engine.History(ctx, in.Subscription, job.Page{Before: in.Before, Limit: in.Limit + 1})
	page := jobPage{Jobs: []job.Brief{}}
	if len(jobs) > in.Limit {
		jobs = jobs[:in.Limit]
		page.Next = jobs[in.Limit-1].ID
	}
	for _, j := range jobs {
		page.Jobs = append(page.Jobs, j.Brief())
	}
	return page, err
}

type jobInput struct {
	ID int64 `path:"id" minimum:"1"`
}

func getJob(ctx context.Context, engine *job.Engine, in *jobInput) (*job.Job, error) {
	return job.Get(ctx, engine.State, in.ID)
}

type rejectionsInput struct {
	ID int64 `path:"id" minimum:"1"`
	Paging
}

type rejectionPage struct {
	Rows  []reject.Line `json:"rows"`
	Total int64         `json:"total"`
}

func listRejections(ctx context.Context, engine *job.Engine, in *rejectionsInput) (rejectionPage, error) {
	j, err := job.Get(ctx, engine.State, in.ID)
	if err != nil {
		return rejectionPage{}, err
	}
	rows, err := reject.Read(ctx, engine.Exchange, j, in.Offset, in.Limit)
	if errors.Is(err, files.ErrNotFound) {
		err = huma.Error404NotFound("the file of rejected rows is no longer kept")
	}
	return rejectionPage{rows, j.Rows.Rejected}, err
}

func cancelJob(ctx context.Context, engine *job.Engine, in *jobInput) (*job.Job, error) {
	return engine.Cancel(context.WithoutCancel(ctx), in.ID, "stopped by "+access.CallerOf(ctx).Name)
}
