// Package render turns master records into the rows that a target exports. It
// selects them, masks them, applies rules and aliases, and fingerprints the
// result, one VID range at a time.
//
// layout.go decides a package's files and their columns, selection.go their
// rows, and values.go what each cell holds.
package render

import (
	"context"
	"strconv"
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/lang/nex"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Options are the parts of a rendering that vary from job to job.
type Options struct {
	Now     time.Time
	Lookups *nex.Lookups
	// Named entities count as passing the filters. Pulled entities are the
	// parents and merge winners of those that pass. Both are sorted.
	Named, Pulled []int64
}

// Renderer renders one snapshot for one target. It is safe for concurrent use.
type Renderer struct {
	*Layout
	snapshot *master.Snapshot
	options  Options
}

// NewRenderer returns the layout's renderer for a snapshot.
func (l *Layout) NewRenderer(snapshot *master.Snapshot, options Options) *Renderer {
	return &Renderer{Layout: l, snapshot: snapshot, options: options}
}

// Scope narrows a range, as in master.Selection.
type Scope struct {
	ChangedAfter int64
	VIDs         []int64
}

// Records is what became of a range's entities.
type Records struct {
	// Entities has every entity that was read, selected or not, in VID order.
	Entities []Entity
	// Pages has the rows of each sheet that has any.
	Pages []*Page

	// relationships are those of selected entities that lead to their parents.
	relationships []tableRows
}

// Page is one range's rows of a sheet, in order of Owner.
type Page struct {
	Sheet *Sheet
	// Batch has the sheet's columns, with their final values. VIDs may be integers.
	Batch *column.Batch
	// Owner is each row's entity, and VID its own record.
	Owner, VID column.Ints
}

// Take returns the given rows, which rise.
func (p *Page) Take(rows []int32) *Page {
	if len(rows) == p.Batch.Rows {
		return p
	}
	return &Page{Sheet: p.Sheet, Batch: p.Batch.Take(rows), Owner: p.Owner.Take(rows), VID: p.VID.Take(rows)}
}

// Text returns the page's batch with its VIDs as text.
func (p *Page) Text() *column.Batch {
	b := &column.Batch{Rows: p.Batch.Rows}
	for _, c := range p.Batch.Columns {
		if c.Ints != nil {
			c.Text = &column.Text{}
		}
		for _, vid := range c.Ints {
			c.Text.Data = strconv.AppendInt(c.Text.Data, vid, 10)
			c.Text.EndValue()
		}
		b.AddText(c.Name, c.Text)
	}
	return b
}

// tableRows is some rows of a table.
type tableRows struct {
	*master.Table
	rows []int32
}

// Memory returns about how many bytes it takes to read, render and encode the largest of some ranges.
func Memory(ranges []master.Range) int64 {
	const copies = 3
	var largest int64
	for _, r := range ranges {
		largest = max(largest, r.Memory())
	}
	return copies * largest
}

// Read renders a range.
func (r *Renderer) Read(ctx context.Context, within master.Range, scope Scope) (*Records, error) {
	return r.read(ctx, within, scope, true)
}

// Select is Read without Pages, and reads only the columns that selection needs.
func (r *Renderer) Select(ctx context.Context, within master.Range, scope Scope) (*Records, error) {
	// Only rendering shows which records have an unmapped code.
	return r.read(ctx, within, scope, r.Target.UnmappedCodes.Action == config.UnmappedSkip)
}

func (r *Renderer) read(ctx context.Context, within master.Range, scope Scope, pages bool) (*Records, error) {
	if !r.Covers(within.Object) {
		return &Records{}, nil
	}
	selection := r.selecting.selection(scope)
	if pages {
		selection = r.rendering.selection(scope)
	}
	chunk, err := r.snapshot.Read(ctx, within, selection)
	if err != nil {
		return nil, err
	}
	w := &walk{Renderer: r, chunk: chunk, pages: pages, leftOut: map[int64]bool{}}
	return &w.Records, w.run()
}

// walk takes a chunk from its entities, through their children, to their keys.
type walk struct {
	*Renderer
	Records
	chunk *master.Chunk
	// pages is set if the rows are to be rendered, and not only selected.
	pages bool
	// selected lists the entities that are exported, and leftOut their children that are not.
	selected []int64
	leftOut  map[int64]bool
}

func (w *walk) run() error {
	own := w.chunk.Entity()
	rows, err := w.addPages(tableRows{own, w.judge()})
	if err != nil {
		return err
	}
	w.keepOnly(rows)
	for _, children := range w.chunk.Tables[1:] {
		if rows, err = w.addPages(tableRows{children, w.childRows(children)}); err != nil {
			return err
		}
		// An entity that is not listed has no filter, and would pull in every parent.
		if children.Object.ParentVID != nil && (w.sheets[own.Object.Name] != nil || w.sheets[children.Object.Name] != nil) {
			w.relationships = append(w.relationships, tableRows{children, rows})
		}
	}
	if !w.pages || w.sheets[model.CustomKey] == nil {
		return nil
	}
	keys := w.snapshot.KeyTable(w.chunk)
	_, err = w.addPages(tableRows{keys, w.keyRows(keys)})
	return err
}

// addPages renders master rows and their source view, and returns the rows that
// were not skipped.
func (w *walk) addPages(masters tableRows) ([]int32, error) {
	sheet := w.sheets[masters.Object.Name]
	if !w.pages || sheet == nil {
		return masters.rows, nil
	}
	kept, err := w.addPage(sheet, masters)
	if err == nil && sheet.sourceView != nil {
		_, err = w.addPage(sheet.sourceView, tableRows{masters.Table, w.sourceRows(masters.Table, kept)})
	}
	return kept, err
}

func (w *walk) addPage(sheet *Sheet, from tableRows) ([]int32, error) {
	if len(from.rows) == 0 {
		return nil, nil
	}
	page, unmapped, err := w.renderPage(sheet, from)
	if err != nil {
		return nil, err
	}
	kept := from.rows
	if unmapped != nil {
		var mapped []int32
		kept = nil
		for i, row := range from.rows {
			if !unmapped[i] {
				mapped = append(mapped, int32(i))
				kept = append(kept, row)
			} else if !sheet.SourceView {
				w.leftOut[page.VID[i]] = true
			}
		}
		page = page.Take(mapped)
	}
	if len(kept) > 0 {
		w.Pages = append(w.Pages, page)
	}
	return kept, nil
}
