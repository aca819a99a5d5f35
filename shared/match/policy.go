package match

import (
	"fmt"
	"slices"
	"sync"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/rule"
	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/match/table"
	"github.com/tributary-mdm/tributary/shared/model"
)

// noFilter stands in for a position in a policy's filters.
const noFilter = -1

// maxRules limits one country's rules, and its ranked filters.
const maxRules = 250

// policy is the compiled settings of one country. Fields are known by position.
type policy struct {
	fields  []Field
	columns []table.Field
	// scored lists the scorer's fields. Unless it learns, that is just the NPI, as a guard.
	scored     []score.Field
	learns     bool
	thresholds score.Thresholds
	// groups are the data groups that are always used. If chooses is set, training adds more.
	groups        []block.Group
	chooses       bool
	untrained     []block.Group
	untrainedOnce sync.Once
	rules         []policyRule

	filters []*config.Selector
	filter  int
	ranks   []rank
}

type policyRule struct {
	rule.Rule
	filter       int
	featureNames []string
}

type rank struct {
	name   string
	filter int
}

// compiler builds a policy, and keeps the first error.
type compiler struct {
	*policy
	cfg    *config.Config
	object *model.Object
	err    error
}

// newPolicy compiles settings, which are nil for the built-in ones.
func newPolicy(cfg *config.Config, object *model.Object, settings *config.MatchSettings) (*policy, error) {
	c := compiler{policy: &policy{filter: noFilter}, cfg: cfg, object: object}
	if settings == nil {
		if object.Name != model.HCP && object.Name != model.HCO {
			return c.policy, nil
		}
		settings = &config.MatchSettings{}
	}
	if max(len(settings.Rules), len(settings.RankedFilters)) > maxRules {
		return nil, problem.Usagef("match settings of %s have more than %d rules or ranked filters", object.Name, maxRules)
	}
	c.filter = c.addFilter(settings.Filter, noFilter)
	for _, ranked := range settings.RankedFilters {
		c.ranks = append(c.ranks, rank{ranked.Name, c.addFilter(ranked.Where, noFilter)})
	}
	for _, configured := range settings.Rules {
		c.addRule(configured, settings.Features)
	}
	c.addScorer(settings)
	for _, paths := range settings.DataGroups {
		var group block.Group
		for _, path := range paths {
			group = append(group, block.Term{Field: c.column(path), Part: block.Whole})
		}
		c.groups = append(c.groups, group)
	}
	if len(settings.DataGroups) == 0 && c.err == nil {
		c.addEssentialGroups()
	}
	return c.policy, c.err
}

// column returns a field's position, adding it if it is new.
func (c *compiler) column(path string) int {
	holder, found, ok := c.cfg.Model().Path(c.object, path)
	if !ok {
		c.err = fmt.Errorf("match settings of %s: unknown field %q", c.object.Name, path)
		return 0
	}
	field := newField(holder, found)
	if at := slices.Index(c.fields, field); at >= 0 {
		return at
	}
	column := table.Field{Name: field.Name, Kind: field.meaning().kind, Multi: field.Multi, Dictionary: len(c.fields)}
	if holder != c.object {
		column.Child = holder.Name
	}
	if name := field.meaning().dictionary; name != "" {
		if at := slices.IndexFunc(c.fields, func(f Field) bool { return f.meaning().dictionary == name }); at >= 0 {
			column.Dictionary = at
		}
	}
	c.fields = append(c.fields, field)
	c.columns = append(c.columns, column)
	return len(c.fields) - 1
}

func (c *compiler) addFilter(filter config.Filter, otherwise int) int {
	if filter == nil {
		return otherwise
	}
	selector, err := c.cfg.Selector(c.object, filter)
	if err != nil {
		c.err = fmt.Errorf("match filter of %s: %w", c.object.Name, err)
	}
	c.filters = append(c.filters, selector)
	return len(c.filters) - 1
}

func (c *compiler) addRule(configured *config.MatchRule, features map[string]*config.Feature) {
	r := policyRule{Rule: rule.Rule{Name: configured.Name, Advice: configured.Advice}, featureNames: configured.Features}
	r.filter = c.addFilter(configured.Filter, c.filter)
	for _, name := range configured.Features {
		feature := &rule.Feature{Feature: features[name], Name: name}
		for _, path := range feature.Fields {
			feature.Columns = append(feature.Columns, c.column(path))
		}
		r.Features = append(r.Features, feature)
	}
	c.rules = append(c.rules, r)
}

func (c *compiler) addScorer(settings *config.MatchSettings) {
	var paths []string
	if settings.Learn != nil && len(settings.Learn.Fields) > 0 {
		paths = settings.Learn.Fields
	} else if settings.Learn != nil || len(settings.Rules) == 0 {
		paths = defaultPaths(c.cfg.Model(), c.object)
	}
	for _, path := range paths {
		if column := c.column(path); c.err == nil {
			c.scored = append(c.scored, score.Field{Column: column, Role: c.fields[column].meaning().role})
		}
	}
	c.learns = len(c.scored) > 0
	act, ask := settings.Learn.Thresholds()
	c.thresholds = score.Thresholds{ActFrom: score.OfBits(act), AskFrom: score.OfBits(ask)}
	c.thresholds.AskNamesakes = settings.Learn != nil && settings.Learn.AskNamesakes
	if _, has := c.object.Field(model.NPI); has && c.scoredAs(score.NPI) < 0 {
		c.scored = append(c.scored, score.Field{Column: c.column(model.NPI), Role: score.NPI, NotEvidence: true})
	}
}

// sniffs reports whether the role of some field must be found from its values.
func (p *policy) sniffs() bool {
	return slices.ContainsFunc(p.scored, func(f score.Field) bool { return f.Role == score.Unknown })
}

// scoredAs returns the column of the first field that is evidence in a role, or -1.
func (p *policy) scoredAs(role score.Role) int {
	for _, field := range p.scored {
		if field.Role == role && !field.NotEvidence {
			return field.Column
		}
	}
	return -1
}

// addEssentialGroups gives each rule a data group, and the scorer the NPI and the full name.
func (c *compiler) addEssentialGroups() {
	for _, r := range c.rules {
		for _, group := range groupsFor(&r.Rule) {
			c.addGroup(group)
		}
	}
	c.chooses = c.learns
	npi := c.scoredAs(score.NPI)
	byNPI := func(g block.Group) bool { return len(g) == 1 && g[0].Field == npi }
	if npi >= 0 && !slices.ContainsFunc(c.groups, byNPI) {
		c.addGroup(block.Group{{Field: npi, Part: block.Plain}})
	}
	if given, family := c.scoredAs(score.Given), c.scoredAs(score.Family); given >= 0 && family >= 0 {
		first, second := min(given, family), max(given, family)
		c.addGroup(block.Group{{Field: first, Part: block.Plain}, {Field: second, Part: block.Plain}})
	}
}

func (c *compiler) addGroup(group block.Group) {
	if !slices.ContainsFunc(c.groups, func(other block.Group) bool { return slices.Equal(group, other) }) {
		c.groups = append(c.groups, group)
	}
}

// groupsFor returns data groups that find a rule's matches: the fields that must
// be equal or, if there are none, each field in turn.
func groupsFor(r *rule.Rule) []block.Group {
	var required block.Group
	var each []block.Group
	for _, feature := range r.Features {
		for _, column := range feature.Columns {
			switch {
			case feature.Compare != config.CompareEqual:
				each = append(each, block.Group{{Field: column, Part: block.Start}}, block.Group{{Field: column, Part: block.End}})
			case feature.Nulls == config.NullsStrict:
				required = append(required, block.Term{Field: column, Part: block.Whole})
			default:
				each = append(each, block.Group{{Field: column, Part: block.Whole}})
			}
		}
	}
	if len(required) > 0 {
		return []block.Group{required}
	}
	return each
}
