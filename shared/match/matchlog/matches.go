package matchlog

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// linesPerPart is how many lines a worker formats at a time.
const linesPerPart = 8192

// usualLineBytes saves most parts from growing as they are formatted.
const usualLineBytes = 384

// sheet is the layout of a match analysis.
type sheet struct {
	analysis
	country match.Field
	values  []valueColumn
	// fields are all that the columns show.
	fields []match.Field
	// shares name the parts of a score, and are empty if nothing was scored.
	shares []string
	// groups has the fields of each data group.
	groups [][]string
}

type valueColumn struct {
	side  config.LogSide
	field match.Field
}

// newSheet takes nil for the groups of a job that compared nothing.
func (a analysis) newSheet(groups [][]string) *sheet {
	s := &sheet{analysis: a, groups: groups}
	field := func(path string) match.Field {
		object, f, _ := a.Run.Config.Model().Path(a.Linker.Object, path)
		return match.Field{Object: object, Field: f, Path: path}
	}
	s.country = field(model.PrimaryCountry)
	s.fields = []match.Field{s.country}
	for _, f := range a.Linker.Matcher.Fields() {
		if f.Path != model.PrimaryCountry {
			s.add(config.SideSource, f)
			s.add(config.SideMatch, f)
			s.shares = append(s.shares, f.Path)
		}
	}
	for _, extra := range a.Run.Config.LogColumns(a.Properties, a.Linker.Object) {
		s.add(extra.Side, field(extra.Field))
	}
	s.shares = append(s.shares, match.PriorShare, match.NamesakeShare, match.ClusterShare)
	if groups == nil {
		s.shares = nil
	}
	return s
}

func (s *sheet) add(side config.LogSide, f match.Field) {
	if !slices.ContainsFunc(s.values, func(c valueColumn) bool { return c.side == side && c.field.Field == f.Field }) {
		s.values = append(s.values, valueColumn{side, f})
	}
	if !slices.ContainsFunc(s.fields, func(other match.Field) bool { return other.Field == f.Field }) {
		s.fields = append(s.fields, f)
	}
}

func (s *sheet) header() []string {
	names := []string{
		"Rule Name", "Features", "Advice", "Match filters in use", "Rank Group", "Mode",
		"Source Archive", "Source Type", "Source Value", "Source Item Type", "Source Country",
		"Match ID", "Numeric Match ID", "Instance", "Match Country",
	}
	for _, c := range s.values {
		names = append(names, string(c.side)+" "+c.field.Path)
	}
	names = append(names, "Score")
	for _, share := range s.shares {
		names = append(names, "Score: "+share)
	}
	for _, g := range s.groups {
		names = append(names, "Data Group: "+groupName(g))
	}
	return names
}

// format returns the text of some lines.
func (s *sheet) format(ctx context.Context, lines []line, values *values) (*column.Text, error) {
	all := column.NewText(len(lines), len(lines)*usualLineBytes)
	parts := slices.Collect(slices.Chunk(lines, linesPerPart))
	return all, parallel.InOrder(ctx, len(parts), func(_ context.Context, i int) (*column.Text, error) {
		text := column.NewText(len(parts[i]), len(parts[i])*usualLineBytes)
		var cells []string
		for _, l := range parts[i] {
			var matched rowValues
			if l.kind != unmatched {
				matched = s.valuesOf(l.matched, values)
			}
			cells = s.appendCells(cells[:0], l, s.valuesOf(l.source, values), matched)
			text.Data = forPeople.AppendRow(text.Data, cells...)
			text.EndValue()
		}
		return text, nil
	}, func(text *column.Text) error {
		all.AppendRange(text, 0, text.Len())
		return nil
	})
}

func (s *sheet) appendCells(cells []string, l line, source, matched rowValues) []string {
	link := s.link(l)
	rule, advice, filtered := link.Rule, string(link.Advice), "No"
	switch l.kind {
	case unmatched:
		rule, advice = "NA", "Unmatched"
	case byKey:
		rule, advice = "Key Match", string(config.Act)
	case byUnmerge:
		rule, advice = match.ScorerRule, "Unmerged"
	}
	if link.Filtered {
		filtered = "Yes"
	}
	cells = append(cells, rule, strings.Join(link.Features, "~"), advice, filtered, link.Rank, l.mode())

	system, key := "", record.Key{}
	if l.source.side() == match.Incoming {
		system, key = s.Feed.System, *source.key
	}
	if l.source.side() == match.Freed {
		key = s.Unmerged[int32(l.source.id())]
		system = key.Source
	}
	cells = append(cells, s.number(l.source), system, key.Value, key.Item, source.value(s.country))
	if l.kind == unmatched {
		cells = append(cells, "", "", "", "")
	} else {
		number := s.number(l.matched)
		cells = append(cells, l.matched.instance()+":"+number, number, l.matched.instance(), matched.value(s.country))
	}
	for _, c := range s.values {
		if c.side == config.SideSource {
			cells = append(cells, source.value(c.field))
		} else {
			cells = append(cells, matched.value(c.field))
		}
	}
	return s.appendEvidence(cells, l, link)
}

// appendEvidence appends the score, its shares, and the data groups' marks.
func (s *sheet) appendEvidence(cells []string, l line, link match.Link) []string {
	first := len(cells)
	cells = append(cells, make([]string, 1+len(s.shares)+len(s.groups))...)
	if l.kind != byAct && l.kind != byAsk {
		return cells
	}
	if link.Scored {
		cells[first] = bits(link.Score)
		for _, share := range s.Outcome.ExplainLink(link) {
			if at := slices.Index(s.shares, share.Field); at >= 0 {
				cells[first+1+at] = bits(share.Score)
			}
		}
	}
	for i, mark := range s.Outcome.Marks(link) {
		cells[first+1+len(s.shares)+i] = string(mark)
	}
	return cells
}

func bits(score match.Score) string { return strconv.FormatFloat(float64(score)/10, 'f', 1, 64) }

// number returns a VID, or an incoming record's temporary ID.
func (a analysis) number(p party) string {
	if p.side() == match.Incoming {
		return strconv.FormatInt(p.id()+1, 10)
	}
	return strconv.FormatInt(a.originOf(p).VID, 10)
}

func (p party) instance() string {
	return [...]string{
		match.Incoming: "feed", match.Hub: "hub", match.Directory: "directory", match.Freed: "unmerged",
	}[p.side()]
}
