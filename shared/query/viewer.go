package query

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/lang/dialect"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Viewer is how much a session's SQL may read.
type Viewer struct {
	Privacy record.Privacy `json:"privacy"`
	// Logs allows the tables of jobs and of their logs.
	Logs bool `json:"logs"`
}

// ErrForbidden reports SQL that names a table which the viewer may not read.
var ErrForbidden = errors.New("not allowed")

var errProtectionStale = problem.Mark(problem.Transient,
	errors.New("the hub is applying a change to what is masked: try again in a moment"))

// reader returns the hub's tables as the viewer may see them now.
func (v Viewer) reader(ctx context.Context, ports job.Ports, cfg *config.Config) (*table.Reader, error) {
	snapshot, err := ports.Current(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if v.Privacy != record.ShowAll && snapshot.ProtectionStale() {
		return nil, errProtectionStale
	}
	return &table.Reader{Ports: ports, Privacy: v.Privacy, Snapshot: snapshot}, nil
}

// checkTables refuses SQL that names a table which the viewer may not read at all.
func (v Viewer) checkTables(parsed *dialect.Query) error {
	for _, name := range parsed.Tables() {
		if !v.mayRead(name) {
			return fmt.Errorf("%w: only an admin may read %s", ErrForbidden, name)
		}
	}
	return nil
}

func (v Viewer) mayRead(table string) bool {
	_, isLog := parseLogName(table)
	return v.Logs || !isLog && table != jobTable
}

// BuiltInTables returns those of the Schema that the session can read.
func (s *Session) BuiltInTables() []dialect.Table {
	return slices.DeleteFunc(Schema(s.Config()), func(t dialect.Table) bool { return !s.viewer.mayRead(t.Name) })
}

// Config returns the configuration that the session began with.
func (s *Session) Config() *config.Config { return s.scope.config() }

// StoredTables lists the custom and lookup tables that the session can read. For a viewer
// from whom anyone is concealed it leaves out their origins, since SQL can quote a name.
func (s *Session) StoredTables(ctx context.Context) ([]table.Summary, error) {
	stored, err := table.List(ctx, s.scope.reader.Ports.State)
	if err != nil {
		return nil, err
	}
	summaries := []table.Summary{}
	for _, t := range stored {
		r, err := s.scope.concealed(ctx, t)
		if errors.Is(err, table.ErrExposed) {
			continue
		}
		if err != nil {
			return nil, err
		}
		shown := *t
		shown.Contents = *r.visible
		if s.viewer.Privacy != record.ShowAll {
			shown.Origin = table.Origin{}
		}
		summaries = append(summaries, shown.Summary())
	}
	return summaries, nil
}
