package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/lang/dialect/syntax"
)

// field is a column that expressions can name.
type field struct {
	table, name string
	value
}

// relation is a translated item of FROM.
type relation struct {
	sql    string
	fields []field
	// open names the tables in it whose columns are not all known.
	open []string
}

// block is what the clauses of one SELECT share.
type block struct {
	windows map[string]*syntax.Window
	// keys has the SQL of each GROUP BY expression.
	keys []string
	// ungrouped are the columns used outside any aggregate or key.
	ungrouped               []syntax.Name
	aggregated, inAggregate bool
	// noAggregates and noWindows name the place being read, if it forbids them.
	noAggregates, noWindows string
	// hoisted, inside TRY, collects what DuckDB must compute outside it.
	hoisted *[]value
}

// scope is the names that an expression can see.
type scope struct {
	*block
	relation
	parent *scope
	role   role
	depth  int
}

// role says what a scope's fields are.
type role int

const (
	inputColumns role = iota
	outputNames
	lambdaParameters
	// subqueryEdge has no fields. It lies between a subquery and the expression that holds it.
	subqueryEdge
)

// newScope starts a block, for a place where aggregates are not allowed.
func newScope(parent *scope, from relation, place string) *scope {
	return &scope{block: &block{noAggregates: place, noWindows: place}, relation: from, parent: parent}
}

// nested adds names to the same block.
func (s *scope) nested(role role, names relation) *scope {
	return &scope{block: s.block, relation: names, parent: s, role: role, depth: s.depth + 1}
}

// lookUp finds a column in the nearest scope that has it. table may be empty.
func (a *analyzer) lookUp(s *scope, table string, name syntax.Name) (value, bool) {
	user := s.block
	correlated := false
	for ; s != nil; s = s.parent {
		found := s.matching(table, name.Text)
		switch {
		case len(found) > 1:
			a.fail(name.Pos, "the column name %s is ambiguous; put its table's name before it, or rename one", name.Text)
		case len(found) == 1:
			if correlated && (user.inAggregate || user.noAggregates == "UNNEST") {
				a.refuseLocally(name.Pos, "Athena can seldom run a subquery that aggregates or unnests an outer column; "+
					"use a join, or filter or any_match")
			}
			return a.use(s, found[0].value, name), true
		case len(s.open) > 0 && (table == "" || slices.Contains(s.open, table)):
			return value{at: name.Pos}, true
		}
		correlated = correlated || s.role == subqueryEdge
	}
	return value{}, false
}

// use notes that an expression names a field of s.
func (a *analyzer) use(s *scope, v value, name syntax.Name) value {
	switch {
	case s.role == outputNames && s.inAggregate:
		a.fail(name.Pos, "%s here means the output column, which cannot be aggregated again", name.Text)
	case s.role == inputColumns && !slices.Contains(s.keys, v.sql):
		s.ungrouped = append(s.ungrouped, name)
	}
	v.at = name.Pos
	return v
}

func (r relation) matching(table, name string) []field {
	var found []field
	for i := range r.fields {
		if f := &r.fields[i]; f.name == name && (table == "" || f.table == table) {
			found = append(found, *f)
		}
	}
	return found
}

// visible lists the names of the tables in scope, and of the columns of one or all.
func (s *scope) visible(table string) (tables, columns []string) {
	for ; s != nil; s = s.parent {
		for _, f := range s.fields {
			tables = append(tables, f.table)
			if table == "" || f.table == table {
				columns = append(columns, f.name)
			}
		}
	}
	return tables, columns
}

func (a *analyzer) column(s *scope, c *syntax.Column) value {
	if v, ok := a.lookUp(s, "", c.Name); ok {
		return v
	}
	a.rejectForeign(c.Name)
	_, columns := s.visible("")
	advice := problem.Suggest(c.Text, columns)
	written := a.text[c.Pos:]
	if c.Quoted {
		written, _, _ = strings.Cut(written[1:], `"`)
	} else {
		written = written[:len(c.Text)]
	}
	if written != c.Text && (advice == "" || written == strings.ToUpper(written)) || c.Quoted && advice == "" {
		advice += fmt.Sprintf("; if it is text, put it in single quotes: '%s'", written)
	}
	panic(a.unknownColumn("", c.Name, strings.Replace(advice, "?; if", "? If", 1)))
}

func (a *analyzer) unknownColumn(qualifier string, name syntax.Name, advice string) *syntax.Error {
	fault := syntax.ErrorAt(a.text, name.Pos, "unknown column %s%s%s", qualifier, name.Text, advice)
	fault.UnknownColumn = name.Text
	return fault
}

// qualified resolves a table's column or a row's field.
func (a *analyzer) qualified(s *scope, f *syntax.Field) value {
	if table, ok := f.Of.(*syntax.Column); ok {
		if v, ok := a.lookUp(s, table.Text, f.Name); ok {
			return v
		}
		tables, columns := s.visible(table.Text)
		if len(columns) > 0 {
			panic(a.unknownColumn(table.Text+".", f.Name, problem.Suggest(f.Name.Text, columns)))
		}
		if _, all := s.visible(""); len(s.open) == 0 && !slices.Contains(all, table.Text) {
			a.fail(table.Pos, "no table here is called %s%s", table.Text, problem.Suggest(table.Text, tables))
		}
	}
	of := a.expr(s, f.Of)
	if of.is(opaque) {
		return of
	}
	i := slices.Index(of.fields, f.Name.Text)
	if i < 0 {
		a.fail(f.Name.Pos, "a value of type %s has no field %s", of.Type, f.Name.Text)
	}
	return of.member(i)
}

func (v value) member(i int) value {
	return v.with(v.args[i], fmt.Sprintf("struct_extract(%s, 'f%d')", v.sql, i))
}
