package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/lang/dialect"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/store/views"
)

// lateMask applies today's opt-outs to a stored table as it is read. That is
// safe only for a plain copy of an object's columns that says whose each row is.
// A snapshot is one, and could never be filled again.
type lateMask struct {
	// vid is the stored column of each row's entity.
	vid string
	// present and masked select the VIDs that the reader may see, and those of them to mask.
	present, masked []string
	// columns are those that copy a masked field, and keys those that copy a key's value.
	columns, keys []string
}

// stored returns a custom or lookup table as the scope's reader may see it.
func (s *scope) stored(ctx context.Context, name string) (*relation, error) {
	t, err := table.Get(ctx, s.reader.Ports.State, name)
	if err != nil {
		return nil, err
	}
	return s.concealed(ctx, t)
}

// concealed returns a stored table's rows that the reader may see, or table.ErrExposed.
func (s *scope) concealed(ctx context.Context, t *table.Table) (*relation, error) {
	visible, err := s.reader.Contents(ctx, t)
	if errors.Is(err, table.ErrExposed) {
		if mask := s.lateMask(t); mask != nil {
			return &relation{Table: t, visible: &t.Contents, mask: mask}, nil
		}
	}
	return &relation{Table: t, visible: visible}, err
}

// lateMask returns nil unless the table is such a copy.
func (s *scope) lateMask(t *table.Table) *lateMask {
	parsed, err := dialect.Parse(t.Origin.SQL)
	if err != nil {
		return nil
	}
	copied, plain := parsed.Copies()
	object, known := s.config().Model().Object(copied.Table)
	if !plain || !known {
		return nil
	}
	mask := &lateMask{}
	whose := model.EntityVID
	if object.Kind == model.Entity {
		whose = model.VID
	}
	for _, column := range t.Columns {
		switch field, ok := object.Field(copied.Origin(column.Name)); {
		case !ok:
			return nil
		case field.Name == whose:
			mask.vid = column.Name
		case field.Masked:
			mask.columns = append(mask.columns, column.Name)
		case field.Name == model.KeyValue:
			mask.keys = append(mask.keys, column.Name)
		}
	}
	if mask.vid == "" {
		return nil
	}
	for _, name := range s.ownersOf(object) {
		mask.present = append(mask.present, fmt.Sprintf("SELECT %s FROM %s", model.VID, name))
		if s.masks() {
			entity, _ := s.config().Model().Object(name)
			mask.masked = append(mask.masked, views.MaskedVIDs(s.reader.Snapshot, entity))
		}
	}
	return mask
}

func (m *lateMask) among(selects []string) string {
	return dialect.QuoteName(m.vid) + " IN (" + strings.Join(selects, " UNION ALL ") + ")"
}

// value returns a column's SQL with the mask applied. Only text can hold the mask's words.
func (m *lateMask) value(column sqlengine.Column, sql string) string {
	if m == nil || m.masked == nil {
		return sql
	}
	hidden := m.among(m.masked)
	switch {
	case slices.Contains(m.keys, column.Name):
		// The keys that stay are those that the table of keys still shows.
		hidden += fmt.Sprintf(" AND %s NOT IN (SELECT %s FROM %s)", sql, model.KeyValue, model.CustomKey)
	case !slices.Contains(m.columns, column.Name):
		return sql
	}
	replacement := "NULL"
	if column.Type == varchar {
		replacement = "'" + record.MaskText + "'"
	}
	return "CASE WHEN " + hidden + " THEN " + replacement + " ELSE " + sql + " END"
}

// where leaves out the records that the object tables leave out.
func (m *lateMask) where() string {
	if m == nil {
		return ""
	}
	return " WHERE " + m.among(m.present)
}
