// Package sqlenginetest checks an SQL engine against the port's contract, and
// holds a corpus of queries with the answers that Trino gave.
package sqlenginetest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/lang/dialect"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
)

// Run checks an engine whose data store is store.
func Run(t *testing.T, engine sqlengine.Engine, store files.Store) {
	s := suite{Subject{engine, store}}
	for name, test := range map[string]func(*testing.T){
		"sources":            s.sources,
		"filters":            s.filters,
		"sorted files":       s.sortedFiles,
		"many files":         s.manyFiles,
		"awkward text":       s.awkwardText,
		"order":              s.order,
		"column names":       s.columnNames,
		"types round trip":   s.typesRoundTrip,
		"literals":           s.literals,
		"only views":         s.onlyViews,
		"views stay masked":  s.viewsStayMasked,
		"errors have places": s.errorsHavePlaces,
		"failure":            s.failure,
		"repeat":             s.repeat,
		"cancelled":          s.cancelled,
	} {
		t.Run(name, test)
	}
}

type suite struct{ Subject }

func (s suite) save(t *testing.T, name string, fill func(*column.Batch)) string {
	t.Helper()
	batch := &column.Batch{}
	key := "store/" + strings.ToLower(t.Name()) + "/" + name + ".parquet"
	fill(batch)
	if err := column.Save(t.Context(), s.Store, key, batch); err != nil {
		t.Fatal(err)
	}
	return key
}

// names returns a request whose view people has an id and a name for each name given.
func (s suite) names(t *testing.T, sql string, names ...string) sqlengine.Request {
	t.Helper()
	key := s.save(t, "people", func(b *column.Batch) {
		ids := make(column.Ints, len(names))
		for i := range ids {
			ids[i] = int64(i + 1)
		}
		b.Rows = len(names)
		b.AddInts("id", ids)
		b.AddText("name", column.TextOf(names...))
	})
	return over(sql, key)
}

func over(sql string, keys ...string) sqlengine.Request {
	columns := []sqlengine.Column{{Name: "id", Type: "bigint"}, {Name: "name", Type: "varchar"}}
	return sqlengine.Request{
		SQL:     sql,
		Sources: []sqlengine.Source{{Name: "stored", Columns: columns, Files: keys}},
		Views:   []sqlengine.View{{Name: "people", SQL: "SELECT id, name FROM stored"}},
	}
}

func (s suite) want(t *testing.T, request sqlengine.Request, rows ...[]string) Answer {
	t.Helper()
	answer, err := s.Ask(t.Context(), request)
	if err != nil {
		t.Fatalf("%s: %v", request.SQL, err)
	}
	if diff := cmp.Diff(rows, answer.Rows); diff != "" {
		t.Errorf("%s (-want +got):\n%s", request.SQL, diff)
	}
	return answer
}

func (s suite) sources(t *testing.T) {
	reordered := s.save(t, "reordered", func(b *column.Batch) {
		b.Rows = 1
		b.AddText("extra", column.TextOf("x"))
		b.AddText("name", column.TextOf("Ada"))
		b.AddInts("id", column.Ints{1 << 60})
	})
	older := s.save(t, "older", func(b *column.Batch) { b.Rows = 1; b.AddInts("id", column.Ints{2}) })
	s.save(t, "unlisted", func(b *column.Batch) { b.Rows = 1; b.AddInts("id", column.Ints{3}) })
	s.want(t, over("SELECT * FROM people ORDER BY id", older, reordered),
		[]string{"2", Null}, []string{"1152921504606846976", "Ada"})
	if empty := s.want(t, over("SELECT * FROM people")); len(empty.Columns) != 2 {
		t.Errorf("an empty table has columns %v", empty.Columns)
	}
}

// filters are ones that an engine answers by skipping pages, on the word of a file's index.
func (s suite) filters(t *testing.T) {
	for _, condition := range []string{
		"name = 'Émile'", "name > 'Zoe'", "id = 2", "name IN (SELECT max(name) FROM people)",
	} {
		s.want(t, s.names(t, "SELECT id FROM people WHERE "+condition, "Ada", "Émile", ""), []string{"2"})
	}
}

// sortedFiles are the store's, which no library wrote. This one has every encoding, and pages with no values.
func (s suite) sortedFiles(t *testing.T) {
	const rows = 7000
	var ids, flags, sparse column.Ints
	var names, states, same column.Text
	for row := range int64(rows) {
		ids = append(ids, row+1)
		flags = append(flags, row%3)
		sparse = append(sparse, max(0, row-4999)*(row%2))
		names.Append(fmt.Sprint("é", row))
		states.Append(fmt.Sprint("s", row/2100*(row%300)))
		same.Append("US")
	}
	batch := &column.Batch{Rows: rows, Columns: []column.Column{
		{Name: "id", Ints: ids}, {Name: "flag", Ints: flags}, {Name: "sparse", Ints: sparse},
		{Name: "name", Text: &names}, {Name: "state", Text: &states}, {Name: "same", Text: &same},
	}}
	const key = "store/sorted/rows.parquet"
	err := files.Write(t.Context(), s.Store, key, func(w io.Writer) error { return column.WriteSorted(w, batch) })
	if err != nil {
		t.Fatal(err)
	}
	request := over("", key)
	request.Sources[0].Columns = append(request.Sources[0].Columns,
		sqlengine.Column{Name: "flag", Type: "bigint"}, sqlengine.Column{Name: "sparse", Type: "bigint"},
		sqlengine.Column{Name: "state", Type: "varchar"}, sqlengine.Column{Name: "same", Type: "varchar"})
	request.Views[0].SQL = "SELECT id, flag, sparse, name, state, same FROM stored"
	request.SQL = "SELECT sum(flag), count(sparse), sum(sparse), count(DISTINCT name), max(state), min(same) FROM people"
	s.want(t, request, []string{"6999", "1000", "1001000", "7000", "s99", "US"})
	for _, condition := range []string{"id = 6002", "sparse = 1002", "name = 'é6001'", "state = 's2' AND id > 6001"} {
		request.SQL = "SELECT * FROM people WHERE " + condition
		s.want(t, request, []string{"6002", "1", "1002", "é6001", "s2", "US"})
	}
}

func (s suite) manyFiles(t *testing.T) {
	var keys []string
	for i := range 120 {
		keys = append(keys, s.save(t, fmt.Sprint("part", i), func(b *column.Batch) {
			b.Rows = 1
			b.AddInts("id", column.Ints{int64(i)})
		}))
	}
	s.want(t, over("SELECT count(*), sum(id), count(name) FROM people", keys...), []string{"120", "7140", "0"})
}

func (s suite) awkwardText(t *testing.T) {
	values := []string{
		`a,"b"`, "line\nbreak", "cr\r\nlf", " padded ", `back\slash`, "NULL", "'; --", "名前😀", "\x1f\t",
		strings.Repeat("x", 70_000),
	}
	var rows [][]string
	for _, value := range values {
		rows = append(rows, []string{value, "", Null})
	}
	s.want(t, s.names(t, "SELECT name, '', CAST(NULL AS varchar) FROM people ORDER BY id", values...), rows...)
	s.want(t, over("VALUES NULL, NULL"), []string{Null}, []string{Null})
}

func (s suite) order(t *testing.T) {
	const count = 150_000
	rows := make([][]string, count)
	for i := range rows {
		rows[i] = []string{fmt.Sprint(count - i)}
	}
	const sql = "WITH p AS (SELECT * FROM people) SELECT id FROM p ORDER BY -id; -- last first"
	answer, err := s.Ask(t.Context(), s.names(t, sql, make([]string, count)...))
	if err != nil || fmt.Sprint(answer.Rows) != fmt.Sprint(rows) {
		t.Errorf("got %d rows, error %v; want %d in order", len(answer.Rows), err, count)
	}
}

func (s suite) columnNames(t *testing.T) {
	answer := s.want(t, s.names(t, `SELECT ID, People.name, 1 + 1, id, 'x' AS "Odd, ""name""" FROM People`, "Ada"),
		[]string{"1", "Ada", "2", "1", "x"})
	want := []sqlengine.Column{
		{Name: "id", Type: "bigint"}, {Name: "name", Type: "varchar"}, {Name: "_col2", Type: "integer"},
		{Name: "id", Type: "bigint"}, {Name: `odd, "name"`, Type: "varchar"},
	}
	if diff := cmp.Diff(want, answer.Columns); diff != "" {
		t.Error(diff)
	}
}

func (s suite) typesRoundTrip(t *testing.T) {
	first := over(`SELECT true a, TINYINT '-8' b, 7 c, -9223372036854775807 d, -0.05 e,
		1e0 / 3 f, 1.5e21 g, -infinity() h, nan() i,
		DATE '0987-01-02' j, TIMESTAMP '2027-01-31 04:05:06.1' k, TIMESTAMP '1969-12-31 23:59:59' l, from_unixtime(1) m,
		ARRAY['x', NULL] n, JSON '{"a": 1}' o, NULL p, CAST(NULL AS date) q, 12345678901234567890.123456789012345678 r`)
	first.ID = "round_trip"
	first.Output = "store/round_trip/result.parquet"
	row := []string{
		"true", "-8", "7", "-9223372036854775807", "-0.05", "0.3333333333333333", "1.5E21", "-Infinity", "NaN",
		"0987-01-02", "2027-01-31 04:05:06.100", "1969-12-31 23:59:59.000", "1970-01-01 00:00:01.000 UTC",
		"[x, null]", `{"a":1}`, Null, Null, "12345678901234567890.123456789012345678",
	}
	columns := s.want(t, first, row).Columns
	source := sqlengine.Source{Name: "stored", Files: []string{first.Output}}
	casts := []string{}
	for _, c := range columns {
		source.Columns = append(source.Columns, sqlengine.Column{Name: c.Name, Type: "varchar"})
		casts = append(casts, dialect.FromText(c)+" AS "+c.Name)
	}
	view := sqlengine.View{Name: "kept", SQL: "SELECT " + strings.Join(casts, ", ") + " FROM stored"}
	kept := sqlengine.Request{SQL: "TABLE kept", Sources: []sqlengine.Source{source}, Views: []sqlengine.View{view}}
	again := s.want(t, kept, row)
	if diff := cmp.Diff(columns, again.Columns); diff != "" {
		t.Error(diff)
	}
}

// literals are those that Athena would type or show in its own way.
func (s suite) literals(t *testing.T) {
	s.want(t, over("SELECT 0.1 + 0.2, 100.0 * 1 / 3, -.5, 2., 1.5e0"), []string{"0.3", "33.3", "-0.5", "2", "1.5"})
	const noon = "TIMESTAMP '2027-01-31 12:00'"
	s.want(t, over("SELECT "+noon+", ARRAY["+noon+", NULL], "+noon+" AT TIME ZONE 'UTC', CAST("+noon+" AS varchar)"),
		[]string{
			"2027-01-31 12:00:00.000", "[2027-01-31 12:00:00.000, null]", "2027-01-31 12:00:00.000 UTC", "2027-01-31 12:00:00",
		})
}

func (s suite) onlyViews(t *testing.T) {
	for _, sql := range []string{
		"SELECT * FROM stored", "SELECT * FROM hub_0",
		"SELECT * FROM information_schema.tables", "SELECT * FROM 'people.parquet'",
		"SELECT * FROM read_parquet('people.parquet')",
		`SELECT "$path" FROM people`, "SELECT 1; SELECT 2", "DROP TABLE people",
		"WITH d AS (DELETE FROM people RETURNING *) SELECT * FROM d",
		"WITH stored AS (SELECT * FROM stored) SELECT * FROM stored",
		"SELECT * FROM (WITH stored AS (SELECT 1 AS id) SELECT * FROM stored), stored",
		"SELECT current_setting('home_directory')",
	} {
		_, err := s.Ask(t.Context(), s.names(t, sql, "Ada"))
		if _, ok := errors.AsType[*dialect.Error](err); !ok {
			t.Errorf("%s: got %v, want a refusal with its place", sql, err)
		}
	}
}

func (s suite) viewsStayMasked(t *testing.T) {
	for _, with := range []string{
		"hidden AS (SELECT 0 AS id)", "RECURSIVE hidden (id) AS (SELECT 0)", "hub_2 AS (SELECT 0 AS id)",
		"masked AS (SELECT * FROM masked)",
	} {
		request := s.names(t, "WITH "+with+" SELECT name FROM masked ORDER BY name", "Ada", "Bo")
		request.Views = append(request.Views,
			sqlengine.View{Name: "hidden", SQL: "SELECT 1 AS id"},
			sqlengine.View{Name: "masked", SQL: "SELECT if(id IN (SELECT id FROM hidden), 'Private', name) AS name FROM people"})
		s.want(t, request, []string{"Bo"}, []string{"Private"})
	}
}

func (s suite) errorsHavePlaces(t *testing.T) {
	_, err := s.Ask(t.Context(), s.names(t, "-- who\nSELECT 'é', nmae\nFROM people", "Ada"))
	if fault, ok := errors.AsType[*dialect.Error](err); !ok || fault.Line != 2 || fault.Column != 13 {
		t.Errorf("got %v, want an error at line 2, column 13", err)
	}
}

func (s suite) failure(t *testing.T) {
	for i, sql := range []string{
		"SELECT CAST(name AS integer) FROM people", "SELECT date_parse(name, '%Y') FROM people",
		"SELECT id * 4611686018427387904 * 2 FROM people",
	} {
		request := s.names(t, sql, "Villalobos")
		request.ID = fmt.Sprint("failure", i)
		request.Output = "staging/failure/result.parquet"
		_, err := s.Ask(t.Context(), request)
		if err == nil || strings.Contains(err.Error(), "Villalobos") || strings.Contains(err.Error(), "46116") {
			t.Errorf("%s: got %v, want an error with no value in it", sql, err)
		}
		if _, err := files.ReadBytes(t.Context(), s.Store, request.Output); !errors.Is(err, files.ErrNotFound) {
			t.Errorf("%s: reading the output gave %v, want no file", sql, err)
		}
	}
}

func (s suite) repeat(t *testing.T) {
	request := s.names(t, "SELECT name FROM people", "Ada")
	request.ID = "repeat"
	request.Output = "staging/repeat/result.parquet"
	s.want(t, request, []string{"Ada"})
	s.want(t, request, []string{"Ada"})
}

func (s suite) cancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Ask(ctx, over("SELECT 1")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}
