package job

import (
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
)

// Brief is as much of a job as a list needs.
type Brief struct {
	ID           int64       `json:"id"`
	Subscription string      `json:"subscription"`
	Code         string      `json:"code"`
	Kind         config.Kind `json:"kind"`
	Status       Status      `json:"status"`
	Result       string      `json:"result"`
	Initiation   Initiation  `json:"initiation"`
	Actor        string      `json:"actor,omitempty"`
	Saves        bool        `json:"saves"`
	Stage        string      `json:"stage,omitempty"`
	Started      time.Time   `json:"started"`
	Ended        time.Time   `json:"ended,omitzero"`
	Rows         Rows        `json:"rows"`
	// Records adds up the counts of all objects.
	Records ObjectCounts `json:"records"`
}

// Brief sums the job up.
func (j *Job) Brief() Brief {
	b := Brief{
		ID: j.ID, Subscription: j.Subscription, Status: j.Status, Result: j.Result(), Initiation: j.Initiation,
		Saves: j.Saves(), Stage: j.Stage, Started: j.Started, Ended: j.Ended, Rows: j.Rows, Code: j.Code, Kind: j.Kind,
		Actor: j.Actor,
	}
	for _, counts := range j.Objects {
		b.Records.Added += counts.Added
		b.Records.Updated += counts.Updated
		b.Records.Unchanged += counts.Unchanged
		b.Records.Exported += counts.Exported
	}
	return b
}
