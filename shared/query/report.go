package query

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
)

// The reporting tables that are worked out in Go, and only for a query that names them.
const (
	hierarchyTable = "flat_hierarchy"
	revisionTable  = "revision"
)

var reportColumns = map[string][]sqlengine.Column{
	hierarchyTable: {
		{Name: model.EntityVID, Type: varchar}, {Name: model.EntityType, Type: varchar},
		{Name: "ancestor_vid__v", Type: varchar}, {Name: "ancestor_type__v", Type: varchar},
		{Name: "path_distance", Type: "integer"}, {Name: "path_info", Type: varchar},
	},
	taskTable: taskColumns,
	jobTable:  jobColumns,
	revisionTable: {
		{Name: model.EntityVID, Type: varchar}, {Name: model.EntityType, Type: varchar},
		{Name: "revision_id", Type: "bigint"}, {Name: "job_id", Type: "bigint"},
		{Name: "actor", Type: varchar}, {Name: "action", Type: varchar}, {Name: "revision_date", Type: "timestamp"},
	},
}

// report returns a reporting table, which write fills once for the scope's area.
func (s *scope) report(
	ctx context.Context, name string, write func(context.Context, *reportFiles) error,
) (*relation, error) {
	staged := fmt.Sprintf("query/%s-%d", name, s.reader.Privacy)
	t := &table.Table{Columns: reportColumns[name]}
	var err error
	t.Files, err = staging.GetJSON[[]string](ctx, s.area, staged)
	if errors.Is(err, files.ErrNotFound) {
		out := &reportFiles{area: s.area, columns: t.Columns}
		if err = write(ctx, out); err == nil {
			t.Files = out.keys
			err = staging.PutJSON(ctx, s.area, staged, out.keys)
		}
	}
	return &relation{Table: t, visible: &t.Contents, blankIsNull: true}, err
}

// reportFiles gathers the files of a reporting table from several goroutines.
type reportFiles struct {
	area    *staging.Area
	columns []sqlengine.Column
	mu      sync.Mutex
	keys    []string
}

func (f *reportFiles) save(ctx context.Context, batch *column.Batch) error {
	key := f.area.Path("query/" + table.NewToken() + ".parquet")
	f.mu.Lock()
	f.keys = append(f.keys, key)
	f.mu.Unlock()
	return column.Save(ctx, f.area.Store(), key, batch)
}

func (s *scope) writeRevisions(ctx context.Context, out *reportFiles) error {
	return s.reader.Snapshot.Revisions(ctx, s.reader.Privacy, func(_ int, rows *column.Batch) error {
		return out.save(ctx, rows)
	})
}

// reportWriter writes rows for one goroutine.
type reportWriter struct {
	*reportFiles
	batch *column.Batch
	bytes int
}

func (f *reportFiles) writer() *reportWriter { return &reportWriter{reportFiles: f} }

func (w *reportWriter) row(ctx context.Context, cells ...string) error {
	const maxBytes = 16 << 20
	if w.batch == nil {
		w.batch = &column.Batch{}
		for _, c := range w.columns {
			w.batch.AddText(c.Name, &column.Text{})
		}
	}
	for i, cell := range cells {
		w.batch.Columns[i].Text.Append(cell)
		w.bytes += len(cell) + 1
	}
	w.batch.Rows++
	if w.bytes < maxBytes {
		return nil
	}
	return w.flush(ctx)
}

func (w *reportWriter) flush(ctx context.Context) error {
	batch := w.batch
	if batch == nil {
		return nil
	}
	w.batch = nil
	w.bytes = 0
	return w.save(ctx, batch)
}
