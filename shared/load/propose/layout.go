package propose

import (
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/tributary-mdm/tributary/shared/config"
)

// layout is an entry of data/layouts.yaml: a kind of file that many hubs load.
type layout struct {
	Name string `yaml:"name"`
	// Signs are sets of headers, any one of which shows the layout.
	Signs [][]string `yaml:"signs"`
	// Positions names the columns of a file with no header, and Patterns says what some of them must hold.
	Positions []string          `yaml:"positions"`
	Patterns  map[string]string `yaml:"patterns"`
	// Refusal says why such a file cannot be a source by itself.
	Refusal string `yaml:"refusal"`

	// Country is that of all the records, whatever their addresses.
	Country string `yaml:"country"`
	// Columns gives the headers that a role has had, the best first.
	Columns map[role][]string `yaml:"columns"`
	// Guess has the other columns judged by their headers, as in any file.
	Guess bool `yaml:"guess"`
	// People are the values of the kind that mark a person.
	People []string `yaml:"people"`
	// Needs is the kind or the ID, if rows that lack it are no records.
	Needs role `yaml:"needs"`
	// Distinct says that two IDs are never one person.
	Distinct bool `yaml:"distinct"`
	// Screened says that the file is for screening, where a missed match costs more than a wrong one.
	Screened bool                 `yaml:"screened"`
	Aliases  config.SystemAliases `yaml:"aliases"`
	Rules    []config.LoadRule    `yaml:"rules"`
	Notes    []string             `yaml:"notes"`
}

var layouts = sync.OnceValue(func() []layout { return readData[[]layout]("layouts.yaml") })

// findLayout returns the first layout that fits a file, or nil.
func findLayout(s *sample) *layout {
	for i, l := range layouts() {
		if s.headless && l.fitsValues(s) || !s.headless && l.fitsHeader(s) {
			return &layouts()[i]
		}
	}
	return nil
}

func (l layout) fitsHeader(s *sample) bool {
	lacks := func(header string) bool { return s.column(header) == nil }
	return slices.ContainsFunc(l.Signs, func(headers []string) bool { return !slices.ContainsFunc(headers, lacks) })
}

func (l layout) fitsValues(s *sample) bool {
	if len(l.Positions) != len(s.columns) {
		return false
	}
	for name, pattern := range l.Patterns {
		c := s.columns[slices.Index(l.Positions, name)]
		if !c.mostly(whole(pattern).MatchString) {
			return false
		}
	}
	return true
}

// whole compiles a pattern that must match all of a value.
func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

// column returns the column with a header, however it is cased and spaced, or nil.
func (s *sample) column(header string) *sampleColumn {
	header = squash(header)
	for _, c := range s.columns {
		if squash(c.header) == header {
			return c
		}
	}
	return nil
}

// usesByLayout gives the columns of a known layout their roles.
func (p *proposer) usesByLayout() {
	for i, name := range p.layout.Positions {
		p.columns[i].header = name
	}
	for _, r := range slices.Sorted(maps.Keys(p.layout.Columns)) {
		for i, header := range p.layout.Columns[r] {
			if c := p.column(header); c != nil {
				p.uses = append(p.uses, use{sampleColumn: c, role: r, rank: layoutRank + i})
			}
		}
	}
}
