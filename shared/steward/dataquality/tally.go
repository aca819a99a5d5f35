package dataquality

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/lang/nex"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// tally is the counts of one range, by object.
type tally struct {
	// Those who are withheld or masked are counted apart, since a reader's figures leave them out.
	open, protected map[string]*Object
	npis            []npiHolder
}

// npiHolder is a live entity with a valid NPI.
type npiHolder struct {
	npi, vid  int64
	protected bool
}

// parts returns the counts that make up someone's figures.
func (t *tally) parts(withProtected bool) []map[string]*Object {
	if withProtected {
		return []map[string]*Object{t.open, t.protected}
	}
	return []map[string]*Object{t.open}
}

func tallyOf(chunk *master.Chunk) *tally {
	t := &tally{open: map[string]*Object{}, protected: map[string]*Object{}}
	for _, table := range chunk.Tables {
		rows := countedRows(chunk, table)
		if table == chunk.Entity() {
			t.npis = npiHolders(table, rows)
		}
		var protected []row
		for _, r := range rows {
			if r.protected {
				protected = append(protected, r)
			}
		}
		t.protected[table.Object.Name] = count(table, protected)
		t.open[table.Object.Name] = count(table, slices.DeleteFunc(rows, func(r row) bool { return r.protected }))
	}
	return t
}

func npiHolders(table *master.Table, rows []row) (holders []npiHolder) {
	field, ok := table.Object.Field(model.NPI)
	if !ok {
		return nil
	}
	for _, r := range rows {
		if value := table.Fields[field.Index].At(r.index); r.isMaster && nex.IsNPI(value) {
			npi, _ := strconv.ParseInt(value, 10, 64) // An NPI is ten digits.
			holders = append(holders, npiHolder{npi, table.Owner[r.index], r.protected})
		}
	}
	return holders
}

// count goes through some rows a column at a time, and passes over the columns that are blank throughout.
func count(table *master.Table, rows []row) *Object {
	counted := newObject(table.Object)
	// Each row adds to the master values' counts, to its system's, or to both.
	addsTo := make([][2]*Counts, len(rows))
	for i, r := range rows {
		if r.isMaster {
			addsTo[i][0] = &counted.Counts
			counted.Records++
		}
		if r.isSource {
			addsTo[i][1] = counted.source(table.System.At(r.index), table.Object)
			addsTo[i][1].Records++
		}
		if r.isDuplicate {
			counted.Duplicates.Resolved++
		}
		if r.isPending {
			counted.UnresolvedParents++
		}
	}
	var check validator
	for position, field := range measuredFields(table.Object) {
		values := table.Fields[field.Index]
		for i := 0; values != nil && i < len(rows); i++ {
			if value := values.At(rows[i].index); value != "" {
				countValue(addsTo[i], position, check.isValid(field, value, rows[i].country))
			}
		}
	}
	return counted
}

func countValue(addsTo [2]*Counts, field int, valid bool) {
	for _, counts := range addsTo {
		if counts == nil {
			continue
		}
		counts.Fields[field].Filled++
		if !valid {
			counts.Fields[field].Invalid++
		}
	}
}

func (o *Object) source(system string, object *model.Object) *Counts {
	counts := o.Sources[system]
	if counts == nil {
		counts = newCounts(object)
		o.Sources[strings.Clone(system)] = counts
	}
	return counts
}
