// Package table keeps a hub's custom (__ct) and lookup (__t) tables. A table is
// immutable Parquet files and one state item, so replacing it is atomic.
package table

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

// Root is the data store's folder for tables and for queries' csv outputs.
const Root = "tables/"

const (
	formatVersion = 1
	tableKind     = "table"
	// rememberedTokens is far more replacements than fit between two tries of a stage.
	rememberedTokens = 32
)

// Table is a named set of rows.
type Table struct {
	Format int `json:"format"`
	// Name is in lower case, with its suffix.
	Name        string             `json:"name"`
	Description string             `json:"description,omitempty"`
	Folder      string             `json:"folder,omitempty"`
	Columns     []sqlengine.Column `json:"columns"`
	Contents
	// Masked is the same query's result with opt-outs masked, if that differs.
	Masked *Contents `json:"masked,omitempty"`
	// Loaded tables come from a file. Their stored columns are numbered, since a
	// file's own names may not suit Glue, and their blanks stand for NULL.
	Loaded bool `json:"loaded,omitempty"`
	// LeftOut says where the file had totals or notes. It is not stored.
	LeftOut []string  `json:"-"`
	Origin  Origin    `json:"origin"`
	Updated time.Time `json:"updated"`
	// Token is unique to these contents, and Earlier holds the latest ones before it.
	Token   string   `json:"token"`
	Earlier []string `json:"earlier,omitempty"`
	// Before is the table that Origin's job added to, in case that job's work does not last.
	Before *Table `json:"before,omitempty"`
}

// Contents is a table's rows.
type Contents struct {
	// Files are keys of Parquet files in the data store.
	Files []string `json:"files"`
	Rows  int64    `json:"rows"`
	// Concealed has an entry for each entity whose records may be among the
	// rows. It says whose were concealed when the rows were made.
	Concealed map[string]OptOuts `json:"concealed,omitempty"`
}

// Origin says what filled a table: a job's query, or a person.
type Origin struct {
	Subscription string `json:"subscription,omitempty"`
	Job          int64  `json:"job,omitempty"`
	Query        string `json:"query,omitempty"`
	SQL          string `json:"sql,omitempty"`
	Actor        string `json:"actor,omitempty"`
}

// Personal reports whether the table may hold masked fields of the hub's records.
func (t *Table) Personal() bool {
	for _, concealed := range t.Concealed {
		if !concealed.Nameless {
			return true
		}
	}
	return false
}

// AllContents returns the rows of the table, of its masked copy, and of what it was Before.
func (t *Table) AllContents() []*Contents {
	all := []*Contents{&t.Contents}
	if t.Masked != nil {
		all = append(all, t.Masked)
	}
	if t.Before != nil {
		all = append(all, t.Before.AllContents()...)
	}
	return all
}

// SaveContents stores a table whose files have been rewritten. It returns ErrChanged if the table has been replaced.
func (t *Table) SaveContents(ctx context.Context, store state.Store) error {
	_, err := state.Update(ctx, store, keyOf(t.Name), func(stored *Table) error {
		if stored.Token != t.Token {
			return ErrChanged
		}
		*stored = *t
		return nil
	})
	return err
}

// StoredName returns the name that a column has in the table's files.
func (t *Table) StoredName(column int) string {
	if t.Loaded {
		return fmt.Sprint("c", column)
	}
	return t.Columns[column].Name
}

// IsName reports whether a name has the suffix of a custom or lookup table.
func IsName(name string) bool {
	return strings.HasSuffix(name, config.CustomSuffix) || strings.HasSuffix(name, config.LookupSuffix)
}

func keyOf(name string) state.Key { return state.Key{Kind: tableKind, ID: strings.ToLower(name)} }

// List returns every table, in name order.
func List(ctx context.Context, store state.Store) ([]*Table, error) {
	tables, err := state.LoadAll[*Table](ctx, store, state.Range{Kind: tableKind})
	for _, t := range tables {
		err = errors.Join(err, t.checkFormat())
	}
	return tables, err
}

// Get returns a table. If there is none, its error wraps state.ErrNotFound and
// offers the nearest name.
func Get(ctx context.Context, store state.Store, name string) (*Table, error) {
	t, _, err := state.Load[*Table](ctx, store, keyOf(name))
	if errors.Is(err, state.ErrNotFound) {
		return nil, notFound(ctx, store, name)
	} else if err != nil {
		return nil, err
	}
	return t, t.checkFormat()
}

func notFound(ctx context.Context, store state.Store, name string) error {
	tables, err := List(ctx, store)
	if err != nil {
		return err
	}
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.Name
	}
	return fmt.Errorf("table %s %w: a query or `tributary table load` must make it first%s", name,
		state.ErrNotFound, problem.Suggest(name, names))
}

func (t *Table) checkFormat() error {
	if t.Format > formatVersion {
		return fmt.Errorf("table %s has format version %d, "+
			"and this build of Tributary reads up to %d: upgrade Tributary", t.Name, t.Format, formatVersion)
	}
	return nil
}

// Replacement is one atomic change to some tables.
type Replacement struct {
	// Tables share one Token.
	Tables []*Table
	// Read gives the Token of each table that the new ones were made from. One
	// that is being replaced must still have it, or another's rows would be lost.
	Read map[string]string
	// Accumulated names the tables that remember what they were Before.
	Accumulated []string
	// Began is when a command, which no sweep knows of, began to write their files.
	Began time.Time
	// Guards must hold too.
	Guards []state.Change
}

// ErrChanged reports that a table changed after its replacement was made from it.
var ErrChanged = errors.New("the table was changed by another job")

// Apply makes the replacement, unless it has been made already. It returns
// state.ErrConflict if a guard fails.
func (r Replacement) Apply(ctx context.Context, store state.Store) error {
	for {
		changes, err := r.changes(ctx, store)
		if err != nil || changes == nil {
			return err
		}
		if err := store.Apply(ctx, append(changes, r.Guards...)...); !errors.Is(err, state.ErrConflict) {
			return err
		}
		if len(r.Guards) > 0 {
			if err := store.Apply(ctx, r.Guards...); err != nil {
				return err
			}
		}
	}
}

func (r Replacement) changes(ctx context.Context, store state.Store) ([]state.Change, error) {
	var changes []state.Change
	for _, t := range r.Tables {
		old, version, err := state.LoadOrZero[Table](ctx, store, keyOf(t.Name))
		if err != nil {
			return nil, err
		}
		next := *t
		next.Format = formatVersion
		if version != state.Absent {
			next.Earlier = append([]string{old.Token}, old.Earlier[:min(len(old.Earlier), rememberedTokens)]...)
		}
		if slices.Contains(next.Earlier, t.Token) {
			return nil, nil
		}
		if token, read := r.Read[t.Name]; read && token != old.Token {
			return nil, ErrChanged
		}
		if version != state.Absent && slices.Contains(r.Accumulated, keyOf(t.Name).ID) {
			next.Before = old.before(t.Origin.Job)
		}
		put, putErr := state.Saving(keyOf(t.Name), next, version)
		retired, retireErr := old.retire(t.Updated)
		if err := errors.Join(old.checkFormat(), putErr, retireErr); err != nil {
			return nil, err
		}
		changes = append(append(changes, put), retired...)
	}
	if r.Began.IsZero() {
		return changes, nil
	}
	check, err := unswept(ctx, store, r.Began)
	return append(changes, check), err
}

// before returns the table as a job found it.
func (t Table) before(job int64) *Table {
	if t.Origin.Job == job {
		return t.Before
	}
	t.Before, t.Earlier = nil, nil
	return &t
}

// Drop removes a table. Its files stay until no running query can need them.
func Drop(ctx context.Context, store state.Store, name string, now time.Time) error {
	for {
		old, version, err := state.Load[Table](ctx, store, keyOf(name))
		if errors.Is(err, state.ErrNotFound) {
			return notFound(ctx, store, name)
		}
		retired, retireErr := old.retire(now)
		if err := errors.Join(err, retireErr); err != nil {
			return err
		}
		drop := state.Change{Action: state.Delete, Key: keyOf(name), Expect: version}
		err = store.Apply(ctx, append(retired, drop)...)
		if !errors.Is(err, state.ErrConflict) {
			return err
		}
	}
}
