package query

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

const (
	// CopiesRoot is the data store's folder for the files that analysts may read.
	CopiesRoot = "catalog/copies/"
	// unusedCopiesKey holds an unusedCopies.
	unusedCopiesKey = "catalog/unused-copies.json"
	// copyGrace is how long a copy outlasts the last view of it, for the queries that had begun.
	copyGrace = time.Hour
)

// copier makes the copies of a snapshot's stored tables.
type copier struct {
	data        files.Store
	stored      map[string]bool
	concealment string
	// visible gives the protection of each entity that a masking target may read, by VID.
	visible func() (map[string]record.Protection, error)
}

func newCopier(ctx context.Context, snapshot *master.Snapshot) (*copier, error) {
	c := &copier{data: snapshot.Store().Data, stored: map[string]bool{}}
	stored, listErr := c.data.List(ctx, CopiesRoot)
	protected, protectedErr := snapshot.Protected(ctx)
	erased, erasedErr := snapshot.Erased(ctx)
	if err := errors.Join(listErr, protectedErr, erasedErr); err != nil {
		return nil, err
	}
	for _, file := range stored {
		c.stored[file.Key] = true
	}
	hash := sha256.New()
	fmt.Fprintln(hash, snapshot.MaskedFields)
	for _, p := range protected {
		fmt.Fprintln(hash, p.VID, p.Own|p.Inherited)
	}
	for _, entity := range snapshot.Entities() {
		fmt.Fprintln(hash, erased.Revision(entity.Name))
	}
	c.concealment = fmt.Sprintf("%.16x", hash.Sum(nil))
	c.visible = sync.OnceValues(func() (map[string]record.Protection, error) { return visibleEntities(ctx, snapshot) })
	return c, nil
}

func visibleEntities(ctx context.Context, snapshot *master.Snapshot) (map[string]record.Protection, error) {
	visible := map[string]record.Protection{}
	for _, r := range snapshot.AllRanges() {
		chunk, err := snapshot.Read(ctx, r, master.Selection{})
		if err != nil {
			return nil, err
		}
		t := chunk.Entity()
		for _, row := range t.Where(master.Master) {
			if protection := t.Protection(int(row)); !protection.Has(record.Withhold) {
				visible[record.VIDText(t.Owner[row])] = protection
			}
		}
	}
	return visible, nil
}

// ofTable returns copies of a table's files, with its late mask applied if it has one.
func (c *copier) ofTable(ctx context.Context, r *relation) ([]string, error) {
	var copies []string
	for _, file := range r.visible.Files {
		origin := file
		if r.mask != nil {
			origin += c.concealment
		}
		key := fmt.Sprintf("%s%.16x.parquet", CopiesRoot, sha256.Sum256([]byte(origin)))
		copies = append(copies, key)
		if c.stored[key] {
			continue
		}
		keep, err := c.filterOf(r.mask)
		if err != nil {
			return nil, err
		}
		if _, err := column.CopyRows(ctx, c.data, file, key, keep); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// filterOf does to stored rows what a late mask's SQL does, except that it masks every key of a masked record.
func (c *copier) filterOf(mask *lateMask) (func(column.Row) bool, error) {
	if mask == nil {
		return func(column.Row) bool { return true }, nil
	}
	visible, err := c.visible()
	return func(row column.Row) bool {
		protection, present := visible[row.Text(mask.vid)]
		if protection.Has(record.Mask) {
			for _, name := range mask.columns {
				row.Set(name, record.MaskText)
			}
			for _, name := range mask.keys {
				row.Set(name, record.MaskText)
			}
		}
		return present
	}, err
}

// unusedCopies says since when no view has read each of some copies.
type unusedCopies struct {
	Concealment string               `json:"concealment"`
	Since       map[string]time.Time `json:"since"`
}

// DeleteOtherCopies follows the publishing of the catalog. It deletes the copies that have been unused
// for an hour, or all unused ones if they may show someone who has since been protected or erased.
func (c Catalog) DeleteOtherCopies(ctx context.Context, data files.Store, now time.Time) error {
	var before unusedCopies
	text, err := files.ReadBytes(ctx, data, unusedCopiesKey)
	if err == nil {
		err = json.Unmarshal(text, &before)
	}
	if err != nil && !errors.Is(err, files.ErrNotFound) {
		return err
	}
	used := map[string]bool{}
	for _, source := range c.Sources {
		for _, key := range source.Files {
			used[key] = true
		}
	}
	stored, err := data.List(ctx, CopiesRoot)
	if err != nil {
		return err
	}
	unused := unusedCopies{Concealment: c.concealment, Since: map[string]time.Time{}}
	for _, file := range stored {
		since, known := before.Since[file.Key]
		if !known {
			since = now
		}
		switch {
		case used[file.Key]:
		case before.Concealment == c.concealment && now.Sub(since) < copyGrace:
			unused.Since[file.Key] = since
		default:
			if err := data.Delete(ctx, file.Key); err != nil {
				return err
			}
		}
	}
	if text, err = json.Marshal(unused); err != nil {
		return err
	}
	return files.WriteBytes(ctx, data, unusedCopiesKey, text)
}
