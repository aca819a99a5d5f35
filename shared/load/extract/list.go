package extract

import (
	"context"
	"path"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/upload"
)

// List is a screening's first stage. It reads the job's list as the source's only upload.
func List(ctx context.Context, run *job.Run) (job.Next, error) {
	file, err := upload.FileFor(run.Config, run.Source(), path.Base(run.Job.List))
	if err != nil {
		return job.Continue(), err
	}
	list := upload.Upload{Path: run.Job.List, Alias: file.Alias, File: file}
	_, finished, err := readUploads(ctx, run, run.Data, upload.Choice{Read: []upload.Upload{list}})
	if err != nil || !finished {
		return job.Resume(), err
	}
	return job.Continue(), nil
}
