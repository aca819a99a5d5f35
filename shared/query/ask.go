package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/pack"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/background"
	"github.com/tributary-mdm/tributary/shared/lang/dialect"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

const pollEvery = 500 * time.Millisecond

// Session runs a person's SQL outside any job, over the hub as it was when the session began. It changes nothing.
type Session struct {
	scope  *scope
	viewer Viewer
	// inBackground is set if the asker has no command with which to add a file or a table.
	inBackground bool
	// unfinished is set once a query may have been left running.
	unfinished bool
}

// Begin starts an admin's session, which masks nothing. The caller must Close it.
func Begin(ctx context.Context, ports job.Ports, cfg *config.Config) (*Session, error) {
	return BeginAs(ctx, ports, cfg, Viewer{Privacy: record.ShowAll, Logs: true})
}

// BeginAs starts a session that reads only what a viewer may see. The caller must Close it.
func BeginAs(ctx context.Context, ports job.Ports, cfg *config.Config, viewer Viewer) (*Session, error) {
	return begin(ctx, ports, cfg, viewer, background.NewID())
}

func begin(ctx context.Context, ports job.Ports, cfg *config.Config, viewer Viewer, id int64) (*Session, error) {
	reader, err := viewer.reader(ctx, ports, cfg)
	if err != nil {
		return nil, err
	}
	area := background.Area(ports.Data, id)
	return &Session{scope: newScope(reader, area, table.NewToken(), nil), viewer: viewer}, nil
}

// Close stops a query that was interrupted, and removes the session's answers.
func (s *Session) Close(ctx context.Context) error {
	return errors.Join(s.stop(ctx), s.scope.area.Clear(context.WithoutCancel(ctx)))
}

func (s *Session) stop(ctx context.Context) error {
	if !s.unfinished {
		return nil
	}
	return s.scope.reader.Ports.SQL.Stop(context.WithoutCancel(ctx), s.scope.owner)
}

// AddFile lets the session's SQL read a file as ALIAS__csv.
func (s *Session) AddFile(ctx context.Context, alias string, file table.File) error {
	t := &table.Table{Name: csvName(strings.TrimSuffix(strings.ToLower(alias), config.CSVSuffix))}
	s.scope.outputs[t.Name] = t
	file.AsUpload = true
	return t.Fill(ctx, s.scope.area.Store(), s.scope.area.Path(table.NewToken()), file)
}

// Answer is the result of a statement. It lasts until its session closes.
type Answer struct {
	Columns []sqlengine.Column
	Rows    int64

	data files.Store
	keys []string
	// concealed is as in table.Contents.
	concealed map[string]table.OptOuts
}

// Ask runs one statement. A mistake in the SQL is a usage error.
func (s *Session) Ask(ctx context.Context, sql string) (*Answer, error) {
	ports := s.scope.reader.Ports
	st, err := s.prepare(ctx, sql)
	for err == nil && !st.Result.Done {
		if st.Result, err = ports.SQL.Run(ctx, st.Request); err == nil && !st.Result.Done {
			err = job.Sleep(ctx, pollEvery)
		}
	}
	if _, inSQL := errors.AsType[*dialect.Error](err); inSQL {
		return nil, problem.Mark(problem.Usage, err)
	} else if err != nil {
		s.unfinished = true
		return nil, err
	}
	return &Answer{st.Result.Columns, st.Result.Rows, ports.Data, []string{st.Request.Output}, st.Concealed}, nil
}

func (s *Session) prepare(ctx context.Context, sql string) (*statement, error) {
	parsed, err := dialect.Parse(sql)
	if err != nil {
		return nil, err
	}
	if err := s.viewer.checkTables(parsed); err != nil {
		return nil, err
	}
	if err := s.checkNames(ctx, parsed); err != nil {
		return nil, err
	}
	return s.scope.prepare(ctx, sql, s.scope.area.Path(""))
}

// checkNames points to a table that does not exist. The engine could not suggest
// the right one, since it is given only the stored tables that the SQL names.
func (s *Session) checkNames(ctx context.Context, parsed *dialect.Query) error {
	stored, err := table.List(ctx, s.scope.reader.Ports.State)
	if err != nil {
		return err
	}
	known := slices.Sorted(maps.Keys(s.scope.outputs))
	for _, t := range Schema(s.Config()) {
		known = append(known, t.Name)
	}
	for _, t := range stored {
		known = append(known, t.Name)
	}
	for _, name := range parsed.Tables() {
		_, isLog := parseLogName(name)
		canBeMade := table.IsName(name) || strings.HasSuffix(name, config.CSVSuffix)
		// Reading one of these gives a better error, which says how to make it.
		if isLog || (canBeMade && !s.inBackground) {
			known = append(known, name)
		}
	}
	return parsed.CheckNames(known)
}

// Preview runs a named query and saves none of its outputs. Where it reads the
// csv output of an earlier query in one of its subscriptions, that runs first.
func (s *Session) Preview(ctx context.Context, name string) (*Answer, error) {
	cfg := s.scope.config()
	if _, ok := cfg.Queries[name]; !ok {
		return nil, config.Unknown("query", name, slices.Sorted(maps.Keys(cfg.Queries)))
	}
	chain := []string{name}
	if users := Users(cfg, name); len(users) > 0 {
		chain = cfg.QueriesOf(users[0])
		s.shareFiles(cfg.Sources[users[0]])
	}
	return s.preview(ctx, chain[:slices.Index(chain, name)+1])
}

// shareFiles lets SQL name a sample by its file's name or its alias, as in a job.
func (s *Session) shareFiles(source *config.Source) {
	if source == nil {
		return
	}
	for _, file := range config.Sorted(source.Files) {
		alias, name := csvName(file.Alias), csvName(file.Name)
		if t := cmp.Or(s.scope.outputs[alias], s.scope.outputs[name]); t != nil {
			s.scope.outputs[alias], s.scope.outputs[name] = t, cmp.Or(s.scope.outputs[name], t)
		}
	}
}

// preview runs the last query of a chain.
func (s *Session) preview(ctx context.Context, chain []string) (*Answer, error) {
	cfg, last := s.scope.config(), len(chain)-1
	for i, name := range slices.Backward(chain[:last]) {
		output := cfg.Queries[name].CSV
		if output == "" || s.scope.outputs[csvName(output)] != nil || !Reads(cfg, chain[last:], output) {
			continue
		}
		earlier, err := s.preview(ctx, chain[:i+1])
		if err != nil {
			return nil, err
		}
		contents := table.Contents{Files: earlier.keys}
		s.scope.outputs[csvName(output)] = &table.Table{Columns: earlier.Columns, Contents: contents}
	}
	answer, err := s.Ask(ctx, cfg.Queries[chain[last]].SQL)
	if err == nil {
		err = uniqueNames(answer.Columns)
	}
	if err != nil {
		return nil, fmt.Errorf("query %s: %w", chain[last], err)
	}
	return answer, nil
}

// Output returns a csv output of a job, by the query's name or the output's.
func Output(ports job.Ports, j *job.Job, name string) (*Answer, error) {
	var known []string
	for _, q := range slices.Backward(j.Queries) {
		if q.CSV == nil {
			continue
		}
		known = append(known, q.CSV.Name)
		if q.Name == name || strings.EqualFold(q.CSV.Name, strings.TrimSuffix(name, ".csv")) {
			return &Answer{textColumns(q.CSV.Columns), q.CSV.Rows, ports.Data, q.CSV.Files, nil}, nil
		}
	}
	return nil, config.Unknown("csv output", name, known)
}

// Each passes the rows to visit in order, with the columns in the order of
// Columns. NULL is blank.
func (a *Answer) Each(ctx context.Context, visit func(*column.Batch) error) error {
	names := sqlengine.FileNames(a.Columns)
	for _, key := range a.keys {
		err := column.Each(ctx, a.data, key, nil, func(stored *column.Batch) error {
			byName := make(map[string]*column.Text, len(names))
			for _, c := range stored.Columns {
				byName[c.Name] = c.Text
			}
			batch := &column.Batch{Rows: stored.Rows}
			for _, name := range names {
				batch.AddText(name, byName[name])
			}
			return visit(batch)
		})
		if errors.Is(err, files.ErrNotFound) {
			return errors.New("this result has been deleted, by the hub's retention or because a record was erased")
		} else if err != nil {
			return err
		}
	}
	return nil
}

// WriteCSV writes the answer with a header row.
func (a *Answer) WriteCSV(ctx context.Context, out io.Writer, format pack.Format) error {
	header := make([]string, len(a.Columns))
	for i, c := range a.Columns {
		header[i] = c.Name
	}
	w := pack.NewWriter(out, format)
	if err := errors.Join(w.Row(header...), a.Each(ctx, w.Batch)); err != nil {
		return err
	}
	return w.Flush()
}
