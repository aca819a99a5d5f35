package master

import (
	"context"
	"errors"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// List names an attachment that commits mostly add rows to. Its newest rows are in a second, small file,
// so that adding one does not write the others again.
type List string

func (l List) recent() string { return "recent-" + string(l) }

// In reports whether a snapshot has the list, even with no rows.
func (l List) In(s *Snapshot) bool {
	_, has := s.Attachments[string(l)]
	return has
}

// Read returns the list's rows, oldest first, in batches that the caller must not change.
func (l List) Read(ctx context.Context, s *Snapshot) ([]*column.Batch, error) {
	older, olderErr := s.sharedBatch(ctx, string(l))
	recent, recentErr := s.sharedBatch(ctx, l.recent())
	return []*column.Batch{older, recent}, errors.Join(olderErr, recentErr)
}

// Append adds rows to the list.
func (l List) Append(ctx context.Context, d *Draft, rows *column.Batch) error {
	batches, err := l.Read(ctx, d.Snapshot)
	if err != nil {
		return err
	}
	older, recent := batches[0], appended(batches[1], rows)
	// Adding one row at a time then writes the fewest rows in all.
	if recent.Rows*recent.Rows < 2*older.Rows {
		return d.AttachBatch(ctx, l.recent(), recent)
	}
	return l.Replace(ctx, d, appended(older, recent))
}

// appended joins two batches, with the later one's columns. One that the earlier lacks is blank there.
func appended(earlier, later *column.Batch) *column.Batch {
	aligned := &column.Batch{Rows: earlier.Rows}
	for _, name := range later.Names() {
		c, _ := earlier.Find(name)
		c.Name = name
		aligned.Columns = append(aligned.Columns, c)
	}
	return column.Concat(aligned, later)
}

// Replace gives the list other rows.
func (l List) Replace(ctx context.Context, d *Draft, rows *column.Batch) error {
	delete(d.Attachments, l.recent())
	return d.AttachBatch(ctx, string(l), rows)
}

type keptBatch struct{ *column.Batch }

func (b keptBatch) Memory() int64 { return int64(b.Size()) }

func (s *Snapshot) sharedBatch(ctx context.Context, name string) (*column.Batch, error) {
	kept, err := FromFile(s, s.Attachments[name], "rows", func() (keptBatch, error) {
		batch, err := s.AttachedBatch(ctx, name)
		return keptBatch{batch}, err
	})
	return kept.Batch, err
}
