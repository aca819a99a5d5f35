// Package duckdb runs users' SQL locally, translated from Athena's dialect.
// Each query gets a database of its own, which can reach only that query's files.
package duckdb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	duck "github.com/duckdb/duckdb-go/v2"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/lang/dialect"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/files/folder"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
)

// Limits bound one query. A zero field takes its default.
type Limits struct {
	// Time defaults to 30 minutes, as on Athena.
	Time time.Duration
	// Memory is the bytes held before spilling to disk. It defaults to 2 GiB.
	Memory int64
}

// Engine is a sqlengine.Engine. It holds nothing open between queries.
type Engine struct {
	store  *folder.Store
	limits Limits
}

// New returns an engine over the data store kept in dir.
func New(dir string, limits Limits) *Engine { return Over(folder.Private(dir), limits) }

// Over returns an engine over a data store.
func Over(store *folder.Store, limits Limits) *Engine {
	return &Engine{store, Limits{cmp.Or(limits.Time, 30*time.Minute), cmp.Or(limits.Memory, 2<<30)}}
}

// Stop implements sqlengine.Engine. No query outlives its call of Run.
func (*Engine) Stop(context.Context, string) error { return nil }

// Run implements sqlengine.Engine. It returns when the query has finished.
func (e *Engine) Run(ctx context.Context, request sqlengine.Request) (sqlengine.Result, error) {
	spill, err := filepath.Abs(e.store.Path(sqlengine.Spill))
	if err != nil {
		return sqlengine.Result{}, err
	}
	inputs := sources{store: e.store}
	read := func(s sqlengine.Source) (string, error) { return inputs.read(ctx, s) }
	query, err := dialect.Translate(request, time.Now(), read)
	if err != nil {
		return sqlengine.Result{}, err
	}
	space, err := newScratch(spill)
	if err != nil {
		return sqlengine.Result{}, fmt.Errorf("make room for the query: %w", err)
	}
	defer space.remove()
	tooSlow := sqlengine.Mistake(fmt.Errorf("the query ran past its time limit of %v", e.limits.Time))
	ctx, cancel := context.WithTimeoutCause(ctx, e.limits.Time, tooSlow)
	defer cancel()
	rows, err := e.execute(ctx, query, inputs.paths, space)
	if err != nil {
		return sqlengine.Result{}, cmp.Or(context.Cause(ctx), err)
	}
	if err := e.publish(ctx, space.result(), request.Output); err != nil {
		return sqlengine.Result{}, fmt.Errorf("save the query's result: %w", err)
	}
	return sqlengine.Result{Done: true, Columns: query.Columns, Rows: rows}, nil
}

func (e *Engine) execute(
	ctx context.Context, query *dialect.Translation, inputs []string, space *scratch,
) (rows int64, err error) {
	connector, err := duck.NewConnector("?autoinstall_known_extensions=false&autoload_known_extensions=false", nil)
	if err != nil {
		return 0, fmt.Errorf("start DuckDB: %w", err)
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return 0, fmt.Errorf("start DuckDB: %w", err)
	}
	defer conn.Close()
	var faults faults
	if err := register(conn, query.Calls, &faults); err != nil {
		return 0, fmt.Errorf("give DuckDB its functions: %w", err)
	}
	if _, err := conn.ExecContext(ctx, e.settings(inputs, space)); err != nil {
		return 0, fmt.Errorf("confine DuckDB: %w", err)
	}
	result, err := conn.ExecContext(ctx, copyStatement(query, space.result()))
	if err := faults.explain(err, e.limits); err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// settings must list the allowed paths before ending external access, and lock last.
func (e *Engine) settings(inputs []string, space *scratch) string {
	return "SET " + strings.Join([]string{
		fmt.Sprintf("memory_limit = '%dB'", e.limits.Memory),
		"temp_directory = " + dialect.QuoteText(filepath.Join(space.dir, "spill")),
		"max_expression_depth = 10000",
		// Its time grows with the square of a query's columns.
		"disabled_optimizers = 'projection_placement'",
		"enable_external_file_cache = false",
		"allowed_directories = " + list([]string{space.dir}),
		"allowed_paths = " + list(inputs),
		"enable_external_access = false",
		"lock_configuration = true",
	}, "; SET ")
}

func list(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = dialect.QuoteText(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// copyStatement writes for speed, since most results are read once.
func copyStatement(query *dialect.Translation, path string) string {
	columns := sqlengine.FileNames(query.Columns)
	for i, name := range columns {
		columns[i] = fmt.Sprintf("c%d AS %s", i, dialect.QuoteName(name))
	}
	const options = "FORMAT parquet, COMPRESSION snappy, WRITE_BLOOM_FILTER false, DICTIONARY_SIZE_LIMIT 1000"
	return fmt.Sprintf("COPY (SELECT %s FROM (%s)) TO %s ("+options+", ROW_GROUP_SIZE %d)",
		strings.Join(columns, ", "), query.SQL, dialect.QuoteText(path), column.BatchRows)
}

func (e *Engine) publish(ctx context.Context, path, key string) error {
	return files.Write(ctx, e.store, key, func(w io.Writer) error {
		result, err := os.Open(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, result)
		return errors.Join(err, result.Close())
	})
}
