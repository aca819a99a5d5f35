// Package job is the life of a job: its record and history, the stages that it
// runs, and the Engine that admits, executes, finishes and recovers it. The
// in-process runner and Step Functions both drive that one Engine.
package job

import (
	"fmt"
	"slices"
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
)

// Status is where a job, or one of its stages, has got to.
type Status string

// The statuses. A stage is Queued until it starts, and while it waits for the hub.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Completed Status = "completed"
	Skipped   Status = "skipped"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Ended reports whether the status is final.
func (s Status) Ended() bool { return s != Queued && s != Running }

// Initiation is what started a job.
type Initiation string

// The ways to start a job.
const (
	Manual    Initiation = "manual"
	Scheduled Initiation = "scheduled"
	Upload    Initiation = "upload"
	API       Initiation = "api"
	Triggered Initiation = "job"
)

// Options vary one run of a subscription.
type Options struct {
	// Mode overrides a source's own.
	Mode config.Mode `json:"mode,omitempty"`
	// Reload makes a source read uploads that it has already consumed.
	Reload bool `json:"reload,omitempty"`
	// Files are the only uploads that a source reads, as the user named them.
	Files []string `json:"files,omitempty"`
	// Full makes a target send its whole selection.
	Full bool `json:"full,omitempty"`
	// VIDs are entities that a target sends besides its selection.
	VIDs []int64 `json:"-"`
	// Since makes a target resend everything sent after that job.
	Since int64 `json:"since,omitempty"`
}

// Request asks for a job.
type Request struct {
	Subscription string     `json:"subscription"`
	Initiation   Initiation `json:"initiation"`
	// Token makes the request safe to repeat: a subscription has one job per token.
	Token string `json:"token,omitempty"`
	// StartedBy is the job whose success asks for this one.
	StartedBy int64 `json:"started_by,omitempty"`
	// Actor is the person or principal who asked, where known.
	Actor   string  `json:"actor,omitempty"`
	Options Options `json:"options,omitzero"`
	// List makes the job a Screening. It is the key, in the data store, of the file to screen.
	List string `json:"list,omitempty"`
}

// Screening is the kind of job that reads a list as a source would, and only reports what its rows match.
// It is no run of that source: it has a history of its own, and can go on beside a load.
const Screening config.Kind = "screening"

// ScreeningCode returns the code under which a source's screenings have their history.
func ScreeningCode(source string) string { return string(Screening) + ":" + source }

// Job is one run of a subscription.
type Job struct {
	ID int64 `json:"id"`
	Request
	// Code is the subscription's lasting identity.
	Code   string      `json:"code"`
	Kind   config.Kind `json:"kind"`
	Status Status      `json:"status"`
	// Mode is the mode in effect. Every job but a source's is in save mode.
	Mode config.Mode `json:"mode"`
	// Error says why the job failed. It may quote data, so it stays out of mail and logs.
	Error string `json:"error"`
	// Reason says why the job was skipped or cancelled.
	Reason string `json:"reason,omitempty"`
	// Started is the job's fixed time, which stages use instead of the clock.
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	// ConfigVersion is the hash of the configuration that the job runs with.
	ConfigVersion string `json:"config_version"`
	// VIDsVersion is the hash under which Options.VIDs is stored.
	VIDsVersion string `json:"vids_version,omitempty"`
	// Stage names the stage that is running, or that ran last.
	Stage  string     `json:"stage,omitempty"`
	Stages []StageRun `json:"stages"`
	// Shards is how many shards the latest fan-out has.
	Shards int `json:"shards,omitempty"`
	// StartedJobs are the jobs that this one's success started.
	StartedJobs []Link `json:"started_jobs,omitempty"`
	// Mailed are the addresses that were told of the outcome.
	Mailed []string `json:"mailed,omitempty"`
	Details
}

// Link points to another job.
type Link struct {
	ID           int64  `json:"id"`
	Subscription string `json:"subscription"`
}

// StageRun is the progress of one stage.
type StageRun struct {
	Name    string    `json:"name"`
	Status  Status    `json:"status"`
	Started time.Time `json:"started,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`
	// Percent is how much is done, if the stage says.
	Percent int `json:"percent,omitempty"`
	// Fault is why the stage's latest try failed.
	Fault string `json:"fault,omitempty"`
}

// Attended reports whether someone asked for this job and expects its files,
// even empty ones.
func (j *Job) Attended() bool { return j.Initiation == Manual || j.Initiation == API }

// Saves reports whether the job's work is meant to last.
func (j *Job) Saves() bool { return j.Mode == config.ModeSave }

// Abandoned reports whether the job ended early, so that none of what it counted was saved or sent.
func (j *Job) Abandoned() bool { return j.Status == Failed || j.Status == Cancelled }

// Screens reports whether the job is a Screening.
func (j *Job) Screens() bool { return j.Kind == Screening }

// Current returns the stage that is running or ran last, or nil before the first.
func (j *Job) Current() *StageRun {
	if i := j.stageIndex(j.Stage); i >= 0 {
		return &j.Stages[i]
	}
	return nil
}

func (j *Job) stageIndex(name string) int {
	return slices.IndexFunc(j.Stages, func(s StageRun) bool { return s.Name == name })
}

const maxWarnings = 200

// Warn adds a warning, unless the job has it already.
func (j *Job) Warn(format string, args ...any) {
	warning := clip(fmt.Sprintf(format, args...))
	if len(j.Warnings) >= maxWarnings {
		warning = "there are more warnings than these"
	}
	if !slices.Contains(j.Warnings, warning) {
		j.Warnings = append(j.Warnings, warning)
	}
}

// AddFiles lists keys written under outbound/, unless the job lists them already.
func (j *Job) AddFiles(keys ...string) {
	for _, key := range keys {
		if !slices.Contains(j.Files, key) {
			j.Files = append(j.Files, key)
		}
	}
}

// clip bounds a message, so that no input can outgrow the job's record.
func clip(message string) string { return fmt.Sprintf("%.2000s", message) }
