package extract

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
	"github.com/tributary-mdm/tributary/shared/load/upload"
)

// checkSuperseded refuses to pass over an upload whose keys the newer one mostly
// lacks. The two are then parts of one feed, or one of them does not belong here.
func (e *extraction) checkSuperseded(
	ctx context.Context, superseded []upload.Superseded, keys *readings[keySet],
) (finished bool, err error) {
	for _, old := range superseded {
		kept := keys.of(old.By)
		err := e.readKeys(ctx, old.By, mapping.KeyColumns(e.run.Source(), old.Alias), kept)
		if err != nil || !kept.Finished {
			return false, err
		}
		dropped := keys.of(old.Upload)
		err = e.readKeys(ctx, old.Upload, kept.Gathered.Columns, dropped)
		if problem.ClassOf(err) == problem.Transient || ctx.Err() != nil {
			return false, errors.Join(err, ctx.Err())
		}
		// A broken upload is often the very one that the newer replaces. Its keys count as far as they can be read.
		dropped.Finished = dropped.Finished || err != nil
		if !dropped.Finished {
			return false, nil
		}
		if err := dropped.Gathered.checkMostlyIn(&kept.Gathered); err != nil {
			return false, fmt.Errorf("this full feed would read %s and pass over %s, but %w. "+
				"If they are parts of one feed, set parts: true on the file %s; "+
				"if not, use `tributary upload skip %s %[2]q`",
				old.By.Name(), old.Name(), err, old.Alias, e.run.Source().Name)
		}
		dropped.Gathered = keySet{}
	}
	return true, nil
}

// mostSampled is how many of an upload's keys are kept. It gives the share that another lacks to a few in a thousand.
const mostSampled = 1 << 17

// keySet is the distinct keys of an upload or, if they are many, a sample.
type keySet struct {
	Columns []string
	// Hashes are in order. They are those whose first Halvings bits are zero.
	Hashes   []uint64
	Halvings int
}

func (e *extraction) readKeys(ctx context.Context, u upload.Upload, columns []string, into *reading[keySet]) error {
	keys := &into.Gathered
	defer keys.settle()
	return into.advance(ctx, e, u, func(r *feed.Reader) error {
		if keys.Columns == nil {
			keys.Columns = columns
		}
		return r.Chunks(func(chunk feed.Chunk) error {
			keys.add(chunk.Good)
			return ctx.Err()
		})
	})
}

// settle sorts the hashes, and halves the sample until it is small enough.
func (s *keySet) settle() {
	slices.Sort(s.Hashes)
	s.Hashes = slices.Compact(s.Hashes)
	for len(s.Hashes) > mostSampled {
		s.Halvings++
		s.Hashes = slices.DeleteFunc(s.Hashes, func(hash uint64) bool { return !s.samples(hash) })
	}
}

func (s *keySet) samples(hash uint64) bool { return bits.LeadingZeros64(hash) >= s.Halvings }

func (s *keySet) add(rows *column.Batch) {
	absent := func(name string) bool { return !slices.Contains(rows.Names(), name) }
	if len(s.Hashes) == 0 && (len(s.Columns) == 0 || slices.ContainsFunc(s.Columns, absent)) {
		s.Columns = []string{mostVaried(rows)}
	}
	parts := make([]*column.Text, len(s.Columns))
	for i, name := range s.Columns {
		parts[i] = feed.TrimColumn(rows.Text(name))
	}
	keys := parsed.JoinKey(parts, rows.Rows)
	for row := range rows.Rows {
		if hash := xxh3.HashString(keys.At(row)); keys.At(row) != "" && s.samples(hash) {
			s.Hashes = append(s.Hashes, hash)
		}
	}
	if len(s.Hashes) > 2*mostSampled {
		s.settle()
	}
}

// mostVaried returns the first column with the most distinct values, which stands in for a key that a query makes.
func mostVaried(rows *column.Batch) (name string) {
	most := 0
	for _, c := range rows.Columns {
		distinct := map[string]bool{}
		for row := range rows.Rows {
			distinct[c.Text.At(row)] = true
		}
		if len(distinct) > most {
			most = len(distinct)
			name = c.Name
		}
	}
	return name
}

// checkMostlyIn says how many of the keys another set lacks, if that is over half.
func (s *keySet) checkMostlyIn(other *keySet) error {
	var compared, lacked int
	for _, hash := range s.Hashes {
		if !other.samples(hash) {
			break
		}
		compared++
		if _, found := slices.BinarySearch(other.Hashes, hash); !found {
			lacked++
		}
	}
	switch {
	case 2*lacked <= compared:
		return nil
	case s.Halvings+other.Halvings > 0:
		return fmt.Errorf("lacks %d of a sample of %d of that upload's keys", lacked, compared)
	}
	return fmt.Errorf("lacks %d of that upload's %d keys", lacked, compared)
}
