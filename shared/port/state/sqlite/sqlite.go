// Package sqlite keeps a hub's state in one SQLite file, which any number of
// processes may use at once.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"sync"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

const (
	// primaryCode masks an extended result code down to its kind.
	primaryCode = 0xff
	// pastEveryID sorts after any text, since UTF-8 never has this byte.
	pastEveryID = "\xff"
)

// Store is a state.Store.
type Store struct {
	db   *sql.DB
	path string
	// writing spares this process's writers SQLite's sleeping and polling.
	writing sync.Mutex
	wrote   bool
}

// Close closes the file. A store that wrote first empties the write-ahead log,
// which keeps replaced values for as long as another process has the file open.
func (s *Store) Close() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.wrote {
		// If others are busy, a later close does it.
		_, _ = s.db.Exec("PRAGMA busy_timeout = 1000; PRAGMA wal_checkpoint(TRUNCATE)")
	}
	return s.db.Close()
}

// explain names the file, and marks a wait that timed out as passing.
func (s *Store) explain(err error) error {
	if err == nil || errors.Is(err, state.ErrConflict) {
		return err
	}
	cause, ok := errors.AsType[*driver.Error](err)
	switch {
	case !ok:
	case cause.Code()&primaryCode == codes.SQLITE_BUSY:
		err = problem.Mark(problem.Transient, err)
	case systemError(cause) != nil:
		err = fmt.Errorf("%w: %w", systemError(cause), err)
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

// Get implements state.Store.
func (s *Store) Get(ctx context.Context, key state.Key) (state.Item, error) {
	item := state.Item{Key: key}
	const query = "SELECT version, value FROM items WHERE kind = ? AND id = ?"
	err := s.db.QueryRowContext(ctx, query, key.Kind, key.ID).Scan(&item.Version, &item.Value)
	if errors.Is(err, sql.ErrNoRows) {
		return state.Item{}, state.ErrNotFound
	}
	return item, s.explain(err)
}

// List implements state.Store.
func (s *Store) List(ctx context.Context, r state.Range) ([]state.Item, error) {
	const inRange = "SELECT id, version, value FROM items WHERE kind = ? AND id >= ? AND id < ? AND id <> ? ORDER BY id "
	query := inRange + "LIMIT ?"
	low, high := max(r.Prefix, r.After), r.Prefix+pastEveryID
	if r.Descending {
		query = inRange + "DESC LIMIT ?"
		low = r.Prefix
		if r.After != "" {
			high = min(high, r.After)
		}
	}
	if r.Limit == 0 {
		r.Limit = math.MaxInt
	}
	rows, err := s.db.QueryContext(ctx, query, r.Kind, low, high, r.After, r.Limit)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	var items []state.Item
	for rows.Next() {
		item := state.Item{Key: state.Key{Kind: r.Kind}}
		if err := rows.Scan(&item.ID, &item.Version, &item.Value); err != nil {
			return nil, s.explain(err)
		}
		items = append(items, item)
	}
	return items, s.explain(rows.Err())
}

// Apply implements state.Store.
func (s *Store) Apply(ctx context.Context, changes ...state.Change) error {
	if err := errors.Join(state.CheckChanges(changes), ctx.Err()); err != nil {
		return err
	}
	// A transaction is brief, and one that is not interrupted has a known outcome.
	ctx = context.WithoutCancel(ctx)
	s.writing.Lock()
	defer s.writing.Unlock()
	s.wrote = true
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer conn.Close()
	// A later commit's sync covers the whole log, and so the commits before it too.
	durability := "PRAGMA synchronous = FULL"
	if state.IsProgress(ctx) {
		durability = "PRAGMA synchronous = NORMAL"
	}
	if _, err := conn.ExecContext(ctx, durability); err != nil {
		return s.explain(err)
	}
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return s.explain(err)
	}
	for _, change := range changes {
		if err := apply(ctx, tx, change); err != nil {
			return s.explain(errors.Join(err, tx.Rollback()))
		}
	}
	return s.explain(tx.Commit())
}

func apply(ctx context.Context, tx *sql.Tx, c state.Change) error {
	version := state.Absent
	const query = "SELECT version FROM items WHERE kind = ? AND id = ?"
	err := tx.QueryRowContext(ctx, query, c.Key.Kind, c.Key.ID).Scan(&version)
	switch {
	case err != nil && !errors.Is(err, sql.ErrNoRows):
		return err
	case c.Expect != state.AnyVersion && c.Expect != version:
		return fmt.Errorf("state item %s/%s: %w", c.Key.Kind, c.Key.ID, state.ErrConflict)
	case c.Action == state.Put:
		const put = "INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?)"
		_, err = tx.ExecContext(ctx, put, c.Key.Kind, c.Key.ID, version+1, c.Value)
	case c.Action == state.Delete:
		_, err = tx.ExecContext(ctx, "DELETE FROM items WHERE kind = ? AND id = ?", c.Key.Kind, c.Key.ID)
	default:
		return nil
	}
	return err
}
