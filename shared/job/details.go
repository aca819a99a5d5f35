package job

import "github.com/tributary-mdm/tributary/shared/job/staging"

// Details are a job's results, which its stages set with Run.Update. They
// have no size limit.
type Details struct {
	Rows    Rows                    `json:"rows"`
	Objects map[string]ObjectCounts `json:"objects"`
	Matches map[string]MatchCounts  `json:"matches"`
	Queries []QueryRun              `json:"queries"`
	// DataGroups is empty if no record needed matching.
	DataGroups []DataGroup `json:"data_groups,omitempty"`
	// Inputs lists what a source job read, in order.
	Inputs []Input `json:"inputs,omitempty"`
	// PassedOver lists the new files that it did not read.
	PassedOver []PassedOver `json:"passed_over,omitempty"`
	// Export describes a target job's package.
	Export Export `json:"export,omitzero"`
	// Files lists all that the job wrote under outbound/, relative to the hub.
	Files    []string `json:"files"`
	Warnings []string `json:"warnings,omitempty"`
}

// Rows counts a source job's input.
type Rows struct {
	Read     int64 `json:"read"`
	Rejected int64 `json:"rejected"`
}

// ObjectCounts says what a job did to one object's records. Each row that a
// load accepts is one of Added, Updated, Unchanged, Skipped and Unresolved.
type ObjectCounts struct {
	Added     int64 `json:"added"`
	Updated   int64 `json:"updated"`
	Unchanged int64 `json:"unchanged"`
	Exported  int64 `json:"exported"`
	// Skipped rows matched nothing, in a source that does not add those.
	Skipped int64 `json:"skipped,omitempty"`
	// Deactivated keys and Removed children are ones that the source no longer sends.
	Deactivated int64 `json:"deactivated,omitempty"`
	Removed     int64 `json:"removed,omitempty"`
	// Unresolved relationships await a parent that has not arrived.
	Unresolved int64 `json:"unresolved,omitempty"`
	// Merged records were in the hub before the job, and have joined another.
	Merged int64 `json:"merged,omitempty"`
	// Unmerged keys have left their records, because the merges that put them there turned out wrong.
	Unmerged int64 `json:"unmerged,omitempty"`
}

// MatchCounts says how one object's incoming records matched.
type MatchCounts struct {
	Key       int64 `json:"key"`
	Act       int64 `json:"act"`
	Ask       int64 `json:"ask"`
	Unmatched int64 `json:"unmatched"`
}

// QueryRun is one transformation query, as it ran.
type QueryRun struct {
	Name    string  `json:"name"`
	Records int64   `json:"records"`
	Seconds float64 `json:"seconds"`
	SQL     string  `json:"sql"`
	// Description is the query's own, as it was then.
	Description string `json:"description,omitempty"`
	// Skipped says why the query did not run.
	Skipped string `json:"skipped,omitempty"`
	// CSV is the csv output, which stays in the data store for the retention period.
	CSV *staging.Table `json:"csv,omitempty"`
	// Tables are the custom and lookup tables that the query filled.
	Tables []string `json:"tables,omitempty"`
}

// fill replaces nil with empty, so that JSON readers never meet null and
// stages can assign to the maps.
func (d *Details) fill() {
	if d.Objects == nil {
		d.Objects = map[string]ObjectCounts{}
	}
	if d.Matches == nil {
		d.Matches = map[string]MatchCounts{}
	}
	if d.Queries == nil {
		d.Queries = []QueryRun{}
	}
	if d.Files == nil {
		d.Files = []string{}
	}
}
