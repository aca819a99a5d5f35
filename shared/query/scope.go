package query

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/lang/dialect"
	"github.com/tributary-mdm/tributary/shared/load/extract"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/store/views"
)

const varchar = "varchar"

// scope is the tables that a statement can name.
type scope struct {
	reader *table.Reader
	area   *staging.Area
	// owner is as in sqlengine.Request.
	owner string
	// files are a job's own, and outputs those of its earlier queries. Both are by their name in SQL.
	files   map[string]staging.Table
	outputs map[string]*table.Table
	// uploads gives what each of a source's files is made of.
	uploads map[string][]extract.Part
	// target is set if the files hold the hub's records, as it exports them.
	target *config.Target
	// remasked is set if the reader conceals more than those files do.
	remasked bool
}

func newScope(reader *table.Reader, area *staging.Area, owner string, files []staging.Table) *scope {
	s := &scope{reader: reader, area: area, owner: owner}
	s.files = map[string]staging.Table{}
	s.outputs = map[string]*table.Table{}
	s.uploads = map[string][]extract.Part{}
	for _, file := range files {
		s.files[csvName(file.Name)] = file
	}
	return s
}

func (s *scope) config() *config.Config { return s.reader.Snapshot.Store().Config }

func (s *scope) masks() bool { return s.reader.Privacy == record.MaskOptOuts }

// masking returns the scope as a masking target would have it.
func (s *scope) masking() *scope {
	masked := *s
	masked.reader = &table.Reader{Ports: s.reader.Ports, Snapshot: s.reader.Snapshot, Privacy: record.MaskOptOuts}
	masked.remasked = true
	return &masked
}

// reasonToSkip keeps a query whose files are all absent from emptying its tables.
func (s *scope) reasonToSkip(q *dialect.Query) string {
	var absent []string
	for _, name := range q.Tables() {
		if file, ok := s.files[name]; ok && file.Absent && s.outputs[name] == nil {
			absent = append(absent, name)
		} else if strings.HasSuffix(name, config.CSVSuffix) {
			return ""
		}
	}
	if absent == nil {
		return ""
	}
	return "this run has no " + strings.Join(absent, " or ")
}

// statement is SQL with its tables fixed.
type statement struct {
	Request sqlengine.Request
	// Read gives the token of each stored table that it reads.
	Read map[string]string
	// Concealed is as in table.Contents, for the result.
	Concealed map[string]table.OptOuts
	// Optional statements may fail without failing their job.
	Optional bool
	Result   sqlengine.Result

	// tables describes those that it reads, but for the model's objects. It does not outlast the stage's call.
	tables []dialect.Table
}

func (st *statement) contents() table.Contents {
	return table.Contents{Files: []string{st.Request.Output}, Rows: st.Result.Rows, Concealed: st.Concealed}
}

// prepare fixes the tables that sql names. Its result will be a file below root.
func (s *scope) prepare(ctx context.Context, sql, root string) (*statement, error) {
	parsed, err := dialect.Parse(sql)
	if err != nil {
		return nil, err
	}
	id := table.NewToken()
	st := &statement{
		Request:   sqlengine.Request{ID: id, Owner: s.owner, SQL: sql, Output: root + id + ".parquet"},
		Read:      map[string]string{},
		Concealed: map[string]table.OptOuts{},
	}
	st.Request.Sources, st.Request.Views = views.Of(s.reader.Snapshot, s.reader.Privacy)
	for _, name := range parsed.Tables() {
		r, err := s.find(ctx, name)
		if err != nil {
			return nil, err
		}
		if r != nil {
			st.add(name, r)
		}
		if err := s.noteExposure(ctx, st, parsed, name, r); err != nil {
			return nil, err
		}
	}
	return st, nil
}

// relation is a table that is not one of the model's objects.
type relation struct {
	*table.Table
	// visible is the rows that the reader may see.
	visible *table.Contents
	// blankIsNull is set for files, which cannot tell the two apart.
	blankIsNull bool
	// mask is set if the rows were stored before some of today's opt-outs.
	mask *lateMask
}

func (st *statement) add(name string, r *relation) {
	source, view := r.define(name)
	st.Request.Sources = append(st.Request.Sources, source)
	st.Request.Views = append(st.Request.Views, view)
	columns := r.Columns
	if strings.HasSuffix(name, config.CSVSuffix) {
		columns = slices.Clone(columns)
		for i := range columns {
			columns[i].Type = varchar
		}
	}
	st.tables = append(st.tables, dialect.Table{Name: name, Columns: columns})
	if table.IsName(name) {
		st.Read[name] = r.Token
	}
}

func (r *relation) define(name string) (sqlengine.Source, sqlengine.View) {
	source := sqlengine.Source{Name: "rows_" + name, Files: r.visible.Files}
	values := make([]string, len(r.Columns))
	for i, column := range r.Columns {
		stored := r.StoredName(i)
		source.Columns = append(source.Columns, sqlengine.Column{Name: stored, Type: varchar})
		if strings.HasSuffix(name, config.CSVSuffix) {
			column.Type = varchar
		}
		values[i] = dialect.FromText(column)
		if r.blankIsNull || r.Loaded {
			values[i] = "CAST(NULLIF(" + dialect.QuoteName(stored) + ", '') AS " + column.Type + ")"
		}
		values[i] = r.mask.value(column, values[i]) + " AS " + dialect.QuoteName(column.Name)
	}
	sql := "SELECT " + strings.Join(values, ", ") + " FROM " + dialect.QuoteName(source.Name) + r.mask.where()
	return source, sqlengine.View{Name: name, SQL: sql}
}

// find returns nil for one of the model's objects, and for a name that the
// engine can report as unknown with its position.
func (s *scope) find(ctx context.Context, name string) (*relation, error) {
	if output, ok := s.outputs[name]; ok {
		visible, err := s.reader.Contents(ctx, output)
		return &relation{Table: output, visible: visible, blankIsNull: true}, err
	}
	switch {
	case strings.HasSuffix(name, config.CSVSuffix):
		return s.file(ctx, name)
	case table.IsName(name):
		return s.stored(ctx, name)
	case name == hierarchyTable:
		return s.report(ctx, name, s.writeHierarchy)
	case name == jobTable:
		return s.report(ctx, name, s.writeJobs)
	case name == taskTable:
		return s.report(ctx, name, s.writeTasks)
	case name == revisionTable:
		return s.report(ctx, name, s.writeRevisions)
	}
	if log, ok := parseLogName(name); ok {
		return s.matchLog(ctx, log)
	}
	return nil, nil
}

func (s *scope) file(ctx context.Context, name string) (*relation, error) {
	file, ok := s.files[name]
	if !ok {
		known := slices.Concat(slices.Sorted(maps.Keys(s.files)), slices.Sorted(maps.Keys(s.outputs)))
		return nil, fmt.Errorf("there is no %s here: such tables are a job's files and its earlier queries' csv "+
			"outputs%s", name, problem.Suggest(name, known))
	}
	if len(file.Columns) == 0 {
		return nil, fmt.Errorf("this run has no %s, so its columns are not known; "+
			"list them under the file's columns, or send the file with only its header", name)
	}
	keys, err := parallel.Map(ctx, file.Batches, s.area.Key)
	t := &table.Table{Columns: textColumns(file.Columns), Contents: table.Contents{Files: append(keys, file.Files...)}}
	// Later queries need not write the batches again.
	file.Batches = nil
	file.Files = t.Files
	s.files[name] = file
	return &relation{Table: t, visible: &t.Contents, blankIsNull: true}, err
}

func textColumns(names []string) []sqlengine.Column {
	columns := make([]sqlengine.Column, len(names))
	for i, name := range names {
		columns[i] = sqlengine.Column{Name: name, Type: varchar}
	}
	return columns
}
