package query

import (
	"context"
	"errors"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/lang/dialect"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/store/views"
)

// Catalog is the tables whose files outlast a query, and so can be offered to
// analysts in Athena: the model's objects, and the custom and lookup tables.
type Catalog struct {
	Tables  []dialect.Table
	Sources []sqlengine.Source
	Views   []sqlengine.View

	// concealment changes whenever someone is newly protected or erased. It is empty if that is yet to be decided.
	concealment string
}

// CatalogOf returns a snapshot's tables and the current stored ones, as a masking
// target reads them. It leaves out the tables that such a target would refuse. If
// the snapshot's protection is yet to be decided, that is all of them.
//
// Athena reads a view's files with the analyst's own permissions, so the sources
// are copies under CopiesRoot that hold no more than the views show.
func CatalogOf(ctx context.Context, snapshot *master.Snapshot) (Catalog, error) {
	if snapshot.ProtectionStale() {
		return Catalog{}, nil
	}
	store := snapshot.Store()
	ports := job.Ports{Data: store.Data, State: store.State}
	reader := &table.Reader{Ports: ports, Privacy: record.MaskOptOuts, Snapshot: snapshot}
	copies, err := newCopier(ctx, snapshot)
	if err != nil {
		return Catalog{}, err
	}
	concealed, err := snapshot.Concealed(ctx, CopiesRoot, copies.stored)
	if err != nil {
		return Catalog{}, err
	}
	s := &scope{reader: reader}
	c := Catalog{Tables: objectTables(store.Config), concealment: copies.concealment}
	c.Sources, c.Views = views.Of(concealed, reader.Privacy)
	stored, err := table.List(ctx, store.State)
	if err != nil {
		return Catalog{}, err
	}
	for _, t := range stored {
		r, err := s.concealed(ctx, t)
		if errors.Is(err, table.ErrExposed) {
			continue
		}
		if err != nil {
			return Catalog{}, err
		}
		source, view := r.define(t.Name)
		if source.Files, err = copies.ofTable(ctx, r); err != nil {
			return Catalog{}, err
		}
		c.Tables = append(c.Tables, dialect.Table{Name: t.Name, Columns: t.Columns})
		c.Sources = append(c.Sources, source)
		c.Views = append(c.Views, view)
	}
	return c, nil
}
