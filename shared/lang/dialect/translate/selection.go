package translate

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/lang/dialect/syntax"
)

// maxColumns bounds a query's memory, and stops stars from doubling its width without end.
const maxColumns = 10_000

func (a *analyzer) selection(q *syntax.Select, order []syntax.SortKey, outer *scope) Table {
	s := newScope(outer, relation{}, "WHERE")
	clauses := ""
	if q.From != nil {
		s.relation = a.relation(q.From, outer, outer)
		clauses = " FROM " + s.sql
	}
	s.windows = q.Windows
	if q.Where != nil {
		clauses += " WHERE " + a.condition(s, q.Where, "WHERE")
	}
	clauses += a.groupBy(s, q)
	s.ungrouped = nil
	s.noAggregates = ""
	s.noWindows = ""
	output := a.items(s, q.Items)
	if q.Having != nil {
		s.noWindows = "HAVING"
		clauses += " HAVING " + a.condition(s, q.Having, "HAVING")
		s.noWindows = ""
	}
	clauses += a.orderBy(s.nested(outputNames, output), output, order, q.Distinct)
	if (s.aggregated || q.GroupBy != nil || q.Having != nil) && len(s.ungrouped) > 0 && !slices.Contains(s.keys, "") {
		a.fail(s.ungrouped[0].Pos, "%s must be in GROUP BY, or inside an aggregate such as max", s.ungrouped[0].Text)
	}
	result := output.table()
	result.SQL = "SELECT "
	if q.Distinct {
		result.SQL += "DISTINCT "
	}
	result.SQL += selectList(output.values()) + clauses
	return result
}

func (r relation) values() []value {
	values := make([]value, len(r.fields))
	for i, f := range r.fields {
		values[i] = f.value
	}
	return values
}

// table describes the relation's columns.
func (r relation) table() Table {
	table := Table{Open: len(r.open) > 0}
	for _, f := range r.fields {
		table.Columns = append(table.Columns, Column{f.name, f.Type, f.at})
	}
	return table
}

func (a *analyzer) condition(s *scope, e syntax.Expr, place string) string {
	return a.expect(a.expr(s, e), boolean.plain(), place).sql
}

func (a *analyzer) items(s *scope, items []syntax.Item) relation {
	var output relation
	for _, item := range items {
		if item.Expr == nil {
			a.star(s, item, &output)
			continue
		}
		f := field{name: cmp.Or(item.Alias, nameOf(item.Expr)), value: a.expr(s, item.Expr)}
		f.at = item.Pos
		output.fields = append(output.fields, f)
		a.checkWidth(item, output)
	}
	return output
}

func (a *analyzer) checkWidth(last syntax.Item, output relation) {
	if len(output.fields) > maxColumns {
		a.fail(last.Pos, "this makes more than %d columns", maxColumns)
	}
}

// nameOf returns the last part of a name, or "" for any other expression.
func nameOf(e syntax.Expr) string {
	if column, ok := e.(*syntax.Column); ok {
		return column.Text
	}
	if member, ok := e.(*syntax.Field); ok && nameOf(member.Of) != "" {
		return member.Name.Text
	}
	return ""
}

func (a *analyzer) star(s *scope, item syntax.Item, output *relation) {
	found := len(s.open) > 0 && (item.Table == "" || slices.Contains(s.open, item.Table))
	if found {
		output.open = []string{""}
	}
	for _, f := range s.fields {
		if item.Table != "" && f.table != item.Table {
			continue
		}
		found = true
		f.table = ""
		f.at = item.Pos
		output.fields = append(output.fields, f)
		a.countWork(item.Pos, f.sql)
		if !slices.Contains(s.keys, f.sql) {
			s.ungrouped = append(s.ungrouped, syntax.Name{Pos: item.Pos, Text: f.name})
		}
	}
	a.checkWidth(item, *output)
	if tables, _ := s.visible(""); !found {
		a.fail(item.Pos, "no table in FROM gives these columns%s", problem.Suggest(item.Table, tables))
	}
}

// ordinal returns the index of the output that a whole number stands for in
// GROUP BY or ORDER BY, or -1 if e is something else.
func (a *analyzer) ordinal(e syntax.Expr, outputs relation) int {
	literal, ok := e.(*syntax.Literal)
	if !ok || literal.Type != "number" || len(outputs.open) > 0 {
		return -1
	}
	n, err := strconv.Atoi(literal.Text)
	if err != nil {
		return -1
	}
	if n < 1 || n > len(outputs.fields) {
		a.fail(e.At(), "there is no output column %d", n)
	}
	return n - 1
}

func (a *analyzer) groupBy(s *scope, q *syntax.Select) string {
	if q.GroupBy == nil {
		return ""
	}
	s.noAggregates = "GROUP BY"
	s.noWindows = "GROUP BY"
	key := func(e syntax.Expr) string {
		v := a.groupKey(s, q.Items, e)
		if v.is(opaque) {
			v.sql = ""
		}
		s.keys = append(s.keys, v.sql)
		return v.sql
	}
	return " GROUP BY " + commas(q.GroupBy, func(g syntax.Grouping) string {
		if g.Kind == "" && len(g.Sets[0]) > 0 {
			return commas(g.Sets[0], key)
		}
		sets := commas(g.Sets, func(set []syntax.Expr) string {
			if slices.ContainsFunc(set, func(e syntax.Expr) bool { return nameOf(e) == "" }) {
				a.fail(set[0].At(), "%s takes only column names; compute other values in a subquery", g.Kind)
			}
			return "(" + commas(set, key) + ")"
		})
		if g.Kind == "" {
			return sets
		}
		return g.Kind + " (" + sets + ")"
	})
}

// groupKey translates an item of GROUP BY, which may be an output's position.
func (a *analyzer) groupKey(s *scope, items []syntax.Item, e syntax.Expr) value {
	var outputs relation
	computed := map[int]syntax.Expr{}
	for _, item := range items {
		if item.Expr == nil {
			a.star(s, item, &outputs)
			continue
		}
		computed[len(outputs.fields)] = item.Expr
		outputs.fields = append(outputs.fields, field{name: item.Alias})
	}
	if column, ok := e.(*syntax.Column); ok && len(outputs.matching("", column.Text)) > 0 {
		if _, known := a.lookUp(s, "", column.Name); !known {
			const advice = "repeat its expression, or give its position"
			a.fail(column.Pos, "GROUP BY cannot use the output name %s; %s", column.Text, advice)
		}
	}
	switch i := a.ordinal(e, outputs); {
	case len(outputs.open) > 0:
		return a.expr(s, e).with(Type{}, "")
	case i < 0:
		return a.expr(s, e)
	case computed[i] != nil:
		return a.expr(s, computed[i])
	default:
		return outputs.fields[i].value
	}
}

// orderBy translates a query's ORDER BY, which may name its outputs.
func (a *analyzer) orderBy(s *scope, output relation, keys []syntax.SortKey, distinct bool) string {
	return sortClause(keys, func(e syntax.Expr) string {
		i := a.ordinal(e, output)
		if i < 0 {
			v := a.sortable(a.expr(s, e))
			i = slices.IndexFunc(output.fields, func(f field) bool { return f.sql == v.sql })
			if i < 0 {
				if distinct && len(output.open) == 0 && !v.is(opaque) {
					a.fail(e.At(), "with SELECT DISTINCT, ORDER BY can use only the output columns")
				}
				return v.sql
			}
		}
		a.sortable(output.fields[i].value)
		return strconv.Itoa(i + 1)
	})
}

func (a *analyzer) sortable(v value) value {
	if v.holds(json, mapping) {
		a.fail(v.at, "values of type %s have no order", v.Type)
	}
	return v
}

func sortClause(keys []syntax.SortKey, translate func(syntax.Expr) string) string {
	if keys == nil {
		return ""
	}
	return " ORDER BY " + commas(keys, func(key syntax.SortKey) string {
		sql := translate(key.Expr)
		if key.Descending {
			sql += " DESC"
		}
		if key.NullsFirst {
			return sql + " NULLS FIRST"
		}
		return sql + " NULLS LAST"
	})
}
