package console

import (
	"context"
	"io"
	"net/http"
	"path"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/screen"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// recentScreenings is how many are listed. Their results are kept for only about a day.
const recentScreenings = 10

func (s *Server) addScreenings(api huma.API) {
	lists := s.Hub.Screenings
	start := operation(access.Steward, "startScreening", "POST /screenings",
		"Start matching an uploaded list against the hub. Nothing is changed")
	start.DefaultStatus = http.StatusAccepted
	handle(api, start, through(lists, startScreening))
	handle(api, operation(access.Steward, "listScreenings", "GET /screenings",
		"List the newest screenings"), through(lists, listScreenings))
	handle(api, operation(access.Steward, "getScreening", "GET /screenings/{id}",
		"Get a screening; poll it until its status is neither queued nor running"), through(lists, getScreening))
	handle(api, operation(access.Steward, "listScreeningLines", "GET /screenings/{id}/lines",
		"List each row's matches"), through(lists, s.listScreeningLines))
	handleDownload(s, api, operation(access.Steward, "downloadScreening", "GET /screenings/{id}/csv",
		"Get the result as CSV"), through(lists, downloadScreening))
	handle(api, operation(access.Steward, "deleteScreening", "DELETE /screenings/{id}",
		"Stop a screening if it is running, and delete its list and its result"), through(lists, deleteScreening))
}

// screening is as much of its job as a steward sees.
type screening struct {
	ID       int64      `json:"id"`
	File     string     `json:"file"`
	Source   string     `json:"source"`
	Actor    string     `json:"actor"`
	Status   job.Status `json:"status"`
	Stage    string     `json:"stage,omitempty"`
	Started  time.Time  `json:"started"`
	Rows     job.Rows   `json:"rows"`
	Reason   string     `json:"reason,omitempty" doc:"Why it did not complete"`
	Warnings []string   `json:"warnings,omitempty"`
}

func screeningOf(j *job.Job) screening {
	return screening{
		ID: j.ID, File: path.Base(j.List), Source: j.Subscription, Actor: j.Actor, Status: j.Status, Stage: j.Stage,
		Started: j.Started, Rows: j.Rows, Reason: j.Error + j.Reason, Warnings: j.Warnings,
	}
}

type startScreeningInput struct {
	Body struct {
		File   string `json:"file" doc:"From POST /match/files"`
		Source string `json:"source" doc:"Whose map and match settings describe the list"`
	}
}

func startScreening(ctx context.Context, lists access.Screenings, in *startScreeningInput) (screening, error) {
	j, err := lists.Start(ctx, in.Body.File, in.Body.Source)
	if err != nil {
		return screening{}, err
	}
	return screeningOf(j), nil
}

func listScreenings(ctx context.Context, lists access.Screenings, _ *struct{}) ([]screening, error) {
	jobs, err := lists.Recent(ctx, recentScreenings)
	all := make([]screening, len(jobs))
	for i, j := range jobs {
		all[i] = screeningOf(j)
	}
	return all, err
}

func getScreening(ctx context.Context, lists access.Screenings, in *jobInput) (screening, error) {
	j, err := lists.Get(ctx, in.ID)
	if err != nil {
		return screening{}, err
	}
	return screeningOf(j), nil
}

func deleteScreening(ctx context.Context, lists access.Screenings, in *jobInput) (done, error) {
	return done{}, lists.Discard(ctx, in.ID)
}

// ResultInput names a screening's result. It is exported so that the inputs that embed it can be filled.
type ResultInput struct {
	ID       int64  `path:"id" minimum:"1"`
	NewSince string `query:"new_since" doc:"An uploaded earlier result: only the hits that it lacks are given"`
}

func downloadScreening(ctx context.Context, lists access.Screenings, in *ResultInput) (download, error) {
	result, err := lists.Result(ctx, in.ID, in.NewSince)
	return download{name: "matches.csv", write: func(w io.Writer) error { return result.WriteCSV(ctx, w) }}, err
}

type linesInput struct {
	ResultInput
	Advice screen.Advice `query:"advice" enum:"ACT,ASK,Unmatched,Rejected"`
	Paging
}

type linePage struct {
	Lines   []screen.Line              `json:"lines"`
	Total   int                        `json:"total"`
	Counts  map[screen.Advice]int      `json:"counts" doc:"How many lines have each advice, whichever was asked for"`
	Records map[string]steward.Summary `json:"records" doc:"Those that these lines match, by VID"`
}

func (s *Server) listScreeningLines(ctx context.Context, lists access.Screenings, in *linesInput) (linePage, error) {
	page := linePage{Counts: map[screen.Advice]int{}}
	result, err := lists.Result(ctx, in.ID, in.NewSince)
	if err != nil {
		return page, err
	}
	err = result.Each(ctx, func(line screen.Line) error {
		page.Counts[line.Advice]++
		if in.Advice != "" && line.Advice != in.Advice {
			return nil
		}
		if page.Total >= in.Offset && len(page.Lines) < in.Limit {
			page.Lines = append(page.Lines, line)
		}
		page.Total++
		return nil
	})
	if err != nil {
		return page, err
	}
	page.Records, err = s.recordsOf(ctx, page.Lines)
	return page, err
}

func (s *Server) recordsOf(ctx context.Context, lines []screen.Line) (map[string]steward.Summary, error) {
	desk, err := s.Hub.Desk(ctx)
	if err != nil {
		return nil, err
	}
	view, err := desk.Visible(ctx)
	if err != nil {
		return nil, err
	}
	var vids []int64
	for _, line := range lines {
		if vid, ok := steward.ParseVID(line.VID); ok && !slices.Contains(vids, vid) {
			vids = append(vids, vid)
		}
	}
	summaries, err := view.Summaries(ctx, vids)
	records := map[string]steward.Summary{}
	for vid, summary := range summaries {
		records[record.VIDText(vid)] = summary
	}
	return records, err
}
