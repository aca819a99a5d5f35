package mapping

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
)

// survey is what some of an input's rows show of how all its rows must be read.
type survey struct {
	// Keys is by column.
	Keys map[string]keySpelling
	// Clues has some for each of the plan's typedFields.
	Clues [][]feed.Clue
}

// surveys are by the inputs' positions.
type surveys map[int]*survey

// keySpelling says whether a column's keys are all like 17.0, which is how some tools save whole numbers.
type keySpelling struct {
	// Plain is set once a key is not. Example describes the first that is.
	Plain   bool
	Example string
}

// findings are what the survey of a whole feed has found.
type findings struct {
	Inputs surveys
	// HasRenamedKeys is true if some key's rows spell several names.
	HasRenamedKeys bool
}

// survey reads the feed once before it is mapped. It settles how dates and numbers are spelt, and finds shared keys.
func (mp *mapper) survey(ctx context.Context, m *Mapped) error {
	surveyed, err := job.Collect(ctx, mp.steps, len(mp.parts), func(part int) (surveys, error) {
		return mp.surveyPart(ctx, m, part)
	})
	if err != nil {
		return err
	}
	renamed, err := job.Collect(ctx, mp.steps, mp.keyParts(), func(part int) (int, error) {
		return mp.findRenamedKeys(ctx, part)
	})
	if err != nil {
		return err
	}
	found, err := job.Once(ctx, mp.steps, func() (findings, error) { return mp.sumUp(ctx, surveyed, renamed) })
	if err != nil {
		return err
	}
	for _, input := range slices.Sorted(maps.Keys(found.Inputs)) {
		if err := mp.plans[input].decideSpellings(found.Inputs[input]); err != nil {
			return err
		}
	}
	if err := mp.steps.Discard(ctx, nameHashes.Name); err != nil || !found.HasRenamedKeys {
		return err
	}
	return mp.findSharedKeys(ctx, m)
}

func (mp *mapper) surveyPart(ctx context.Context, m *Mapped, part int) (surveys, error) {
	chunks := mp.parts[part].chunks()
	each := make([]*survey, len(chunks))
	names := make([]namedKeys, len(chunks))
	err := parallel.Each(ctx, len(chunks), func(ctx context.Context, n int) error {
		chunk := m.Chunks[chunks[n]]
		p := mp.plans[chunk.Input]
		raw, err := mp.run.Staging.GetColumns(ctx, chunk.Batch, p.surveyedColumns())
		if err == nil {
			each[n] = p.survey(raw)
			names[n] = p.hashNames(raw)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	all := surveys{}
	for n, s := range each {
		all.add(mp.plans[m.Chunks[chunks[n]].Input], s)
	}
	return all, nameHashes.SendEach(ctx, mp.steps, part, mp.keyParts(), func(to int) []namedKeys {
		return shareOf(names, to, mp.keyParts())
	})
}

func (mp *mapper) sumUp(
	ctx context.Context, surveyed *job.Results[surveys], renamed *job.Results[int],
) (findings, error) {
	found := findings{Inputs: surveys{}}
	parts, err := surveyed.All(ctx)
	if err != nil {
		return found, err
	}
	for _, part := range parts {
		for input, s := range part {
			found.Inputs.add(mp.plans[input], s)
		}
	}
	counts, err := renamed.All(ctx)
	found.HasRenamedKeys = slices.ContainsFunc(counts, func(count int) bool { return count > 0 })
	return found, err
}

// add adds the survey of an input's next rows.
func (all surveys) add(p *plan, next *survey) {
	typed := p.typedFields()
	if all[p.index] == nil {
		all[p.index] = &survey{Keys: map[string]keySpelling{}, Clues: make([][]feed.Clue, len(typed))}
	}
	s := all[p.index]
	for name, keys := range next.Keys {
		s.Keys[name] = keySpelling{s.Keys[name].Plain || keys.Plain, cmp.Or(s.Keys[name].Example, keys.Example)}
	}
	for i, f := range typed {
		s.Clues[i] = f.spelling.Clues(feed.CluesAsColumn(slices.Concat(s.Clues[i], next.Clues[i])))
	}
}

// typedFields are those that have a column of dates or numbers.
func (p *plan) typedFields() (typed []*fieldPlan) {
	for _, e := range p.entries {
		for _, f := range e.fields {
			if f.spelling != nil {
				typed = append(typed, f)
			}
		}
	}
	return typed
}

func (p *plan) keyColumns() (names []string) {
	for _, e := range p.entries {
		names = slices.Concat(names, e.keys[ownKey], e.keys[ownerKey], e.keys[parentKey])
	}
	return names
}

func (p *plan) surveyedColumns() []string {
	names := append(p.keyColumns(), parsed.LineColumn)
	for _, f := range p.typedFields() {
		names = append(names, f.column)
	}
	for _, e := range p.namedEntities() {
		names = append(names, e.nameColumns()...)
	}
	return names
}

func (p *plan) survey(raw *column.Batch) *survey {
	s := &survey{Keys: map[string]keySpelling{}}
	for _, name := range p.keyColumns() {
		s.Keys[name] = spellingOfKeys(raw, name)
	}
	for _, f := range p.typedFields() {
		values, lines := f.fromFile.singleValues(feed.TrimColumn(raw.Text(f.column)), raw.Ints(parsed.LineColumn))
		s.Clues = append(s.Clues, f.spelling.Clues(values, lines))
	}
	return s
}

func spellingOfKeys(raw *column.Batch, name string) (found keySpelling) {
	keys := raw.Text(name)
	for row := 0; row < raw.Rows && !found.Plain; row++ {
		switch key := feed.Trim(keys.At(row)); {
		case key == "" || parsed.IsPlaceholder(key):
		case !hasNeedlessPoint(key):
			found.Plain = true
		case found.Example == "":
			found.Example = fmt.Sprintf("line %d: every key ends in .0, as %s does", parsed.Line(raw, row), feed.Excerpt(key))
		}
	}
	return found
}

func hasNeedlessPoint(key string) bool {
	whole, ok := strings.CutSuffix(key, ".0")
	return ok && strings.Trim(whole, "0123456789") == ""
}

// decideSpellings settles how each column of dates or numbers is spelt. It refuses keys that were saved as numbers,
// which would miss their records and add them again. A declared decimal mark vouches for those.
func (p *plan) decideSpellings(s *survey) error {
	for _, name := range p.keyColumns() {
		if keys := s.Keys[name]; !keys.Plain && keys.Example != "" && p.file.Decimal == "" {
			return fmt.Errorf(`%s, column %s, %s, so the column seems to have been saved as numbers; `+
				`save it as text or, if these are the real keys, set the file's decimal option to "."`,
				p.input.Name, p.headers[name], keys.Example)
		}
	}
	for i, f := range p.typedFields() {
		if err := f.spelling.Decide(s.Clues[i]); err != nil {
			return fmt.Errorf("%s, column %s, %w", p.input.Name, p.headers[f.column], err)
		}
	}
	return nil
}
