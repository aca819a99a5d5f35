package undo

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// laterLoads lists the jobs in which a commit's source has since saved a feed, and that are not undone.
// It asks the jobs, since one that changed nothing has no commit.
func laterLoads(ctx context.Context, s *master.Snapshot, c master.Commit) ([]int64, error) {
	if c.Job == 0 {
		return nil, nil
	}
	own, err := job.GetKept(ctx, s.Store().State, []int64{c.Job})
	if err != nil || len(own) == 0 || own[0].Kind != config.KindSource {
		return nil, err
	}
	jobs, err := job.List(ctx, s.Store().State, job.Page{Code: own[0].Code})
	if err != nil {
		return nil, err
	}
	undone, err := jobsUndoneSince(ctx, s, c.Commit)
	if err != nil {
		return nil, err
	}
	var later []int64
	for _, j := range slices.Backward(jobs) {
		if j.ID > c.Job && j.Status == job.Completed && j.Saves() && !undone[j.ID] {
			later = append(later, j.ID)
		}
	}
	return later, nil
}

func jobsUndoneSince(ctx context.Context, s *master.Snapshot, commit int64) (map[int64]bool, error) {
	commits := map[int64]bool{}
	jobs := map[int64]bool{}
	// The log comes newest first, so an undo is met before what it reversed.
	for c, err := range s.Store().Log(ctx, commit, s.Pin.Commit) {
		if err != nil {
			return nil, err
		}
		commits[c.Undoes] = true
		if commits[c.Commit] {
			jobs[c.Job] = true
		}
	}
	return jobs, nil
}
