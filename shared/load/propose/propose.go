// Package propose drafts a source subscription from a sample file, for a person to check and finish.
//
// Each column is first given a role: by a known layout, by the words of its header, or by its values. The roles
// then decide which rows are people and which are organisations, and their keys, fields and countries.
package propose

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/reference"
)

// Proposal is a source subscription for one file, with its system.
type Proposal struct {
	// System is named after the file, and Source is load_<System>.
	System, Source string
	// YAML defines both.
	YAML string
	// Notes say what was recognised, and what was only guessed.
	Notes []string
	// TrialRows is a CSV file of some of the file's rows, which the source would read under TrialName.
	TrialName string
	TrialRows []byte
}

// proposer holds what has been found out about a file.
type proposer struct {
	*sample
	cfg    *config.Config
	upload Upload
	// stem is the part of the file's name that later uploads will share.
	stem   string
	system string
	// layout is empty for a file of no known kind.
	layout   layout
	uses     uses
	entities []*entity
	aliases  config.SystemAliases
	rules    []config.LoadRule
	notes    []string

	translators map[string]*reference.Translator
}

// Source reads the start of a file and proposes how a hub could load it.
func Source(upload Upload, cfg *config.Config) (*Proposal, error) {
	s, err := readSample(upload)
	var notes []string
	if _, undecoded := errors.AsType[*feed.EncodingError](err); undecoded && upload.Encoding == "" {
		upload.Encoding = guessEncoding(upload)
		notes = append(notes, "The file is not UTF-8. "+upload.Encoding+" is guessed from the language of the header.")
		s, err = readSample(upload)
	}
	if err != nil {
		return nil, err
	}
	p := &proposer{
		sample: s, cfg: cfg, upload: upload, stem: stemOf(upload.Name), notes: notes,
		aliases: config.SystemAliases{}, translators: map[string]*reference.Translator{},
	}
	p.system = systemFor(p.stem)
	if err := p.findRoles(); err != nil {
		return nil, err
	}
	if err := p.findEntities(); err != nil {
		return nil, err
	}
	p.rules = slices.Clone(p.layout.Rules)
	for _, e := range p.entities {
		p.complete(e)
	}
	p.noteGuesses()
	return &Proposal{
		System: p.system, Source: p.source(), YAML: p.render(), Notes: p.notes,
		TrialName: p.stem + "trial.csv", TrialRows: p.trialRows(),
	}, nil
}

func (p *proposer) source() string { return "load_" + p.system }

// stemOf drops a file's extensions, and the date or number that varies from upload to upload.
func stemOf(file string) string {
	stem := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(file), ".gz"), ".zip")
	stem = strings.TrimSuffix(stem, path.Ext(stem))
	stem = editionMarks.ReplaceAllString(stem, "$1")
	return strings.TrimRight(fromYearOn.ReplaceAllString(stem, "$1"), "0123456789-_. (")
}

// editionMarks finds what people and browsers add to the name of a file's next copy: v2, (1), final.
var editionMarks = regexp.MustCompile(`^(.+?)([ _.-]+(v\d+|final|copy|snappy)| ?\((\d+|final)\))+$`)

// fromYearOn finds the year that follows a name's first words, and the rest of the name.
var fromYearOn = regexp.MustCompile(`^(\D+)\d{4}.*`)

func systemFor(stem string) string {
	system := plainName(stem)
	if system == "" || system == path.Base(config.LogsFolder) {
		return "feed"
	}
	return system
}

// plainName makes a name of lower-case letters, digits and underscores that begins with a letter. It may be empty.
func plainName(text string) string {
	// This leaves room for prefixes and suffixes within the limit on names.
	const longest = 60
	name := strings.TrimSuffix(config.CodeOf(fold(text)), model.CustomSuffix)
	name = strings.TrimLeft(name, "0123456789_")
	return name[:min(len(name), longest)]
}

func (p *proposer) findRoles() error {
	if known := findLayout(p.sample); known != nil {
		if known.Refusal != "" {
			return problem.Usagef("%s looks like %s, and %s", p.upload.Name, known.Name, known.Refusal)
		}
		p.layout = *known
		p.note("The file has the layout of %s.", known.Name)
		p.notes = append(p.notes, known.Notes...)
		p.usesByLayout()
	}
	hasName := p.uses.has(lastName, corporateName)
	if p.layout.Name != "" && !p.layout.Guess && hasName {
		return nil
	}
	if p.headless {
		p.note("The first row looks like a record, so the file is taken to have no header.")
	} else {
		p.usesByHeader()
	}
	p.usesByValues()
	p.settleNames()
	p.settleAddresses()
	return nil
}

func (p *proposer) findEntities() error {
	p.entities = p.split()
	if custom := p.customEntity(); custom != nil && !p.uses.has(lastName, firstName) {
		p.entities = []*entity{custom}
	}
	named := func(e *entity) bool {
		name := p.mainName(e)
		return name == nil || len(name.filledRows(e.rows)) > 0
	}
	if len(p.entities) == 0 || len(p.rows) > 0 && !slices.ContainsFunc(p.entities, named) {
		return problem.Usagef("no column of %s seems to hold names of people or organisations, so its records would "+
			"have none; head such a column Last Name, Full Name or Organisation, and try again", p.upload.Name)
	}
	return nil
}

// note adds a sentence to the proposal's notes, once.
func (p *proposer) note(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !slices.Contains(p.notes, text) {
		p.notes = append(p.notes, text)
	}
}

// quoted names a column in a note.
func quoted(c *sampleColumn) string { return fmt.Sprintf("%q", c.header) }

func (p *proposer) noteGuesses() {
	for _, u := range p.uses {
		if u.byValues && u.role != identifier && p.isLoaded(u.sampleColumn) {
			p.note("%s is taken for %s because of its values.", quoted(u.sampleColumn), u.role)
		}
	}
	for _, u := range slices.Concat(p.uses.all(secondSurname), p.uses.all(surnamePrefix)) {
		if !p.isLoaded(u.sampleColumn) {
			p.note("%s is part of the surname, but is not loaded. An inbound query can join the parts.",
				quoted(u.sampleColumn))
		}
	}
	if p.renamed && !p.headless {
		p.note("The header repeats a name or has an unusable one, so the source names the columns itself.")
	}
	if len(p.aliases) > 0 && p.cfg.Systems[p.system] != nil {
		p.note("The hub already has the system %s. Add the aliases in the comment to it.", p.system)
	}
}

// trialRows writes some rows of each entity as a file that the proposed source can read.
func (p *proposer) trialRows() []byte {
	// This many show whether rows are commonly rejected, and load in a moment.
	const rowsPerEntity = 50
	// A byte-order mark overrides the source's encoding.
	text := bytes.NewBufferString("\ufeff")
	w := csv.NewWriter(text)
	cells := make([]string, len(p.columns))
	for i, c := range p.columns {
		cells[i] = c.header
	}
	// Writing to memory cannot fail.
	if !p.headless {
		_ = w.Write(cells)
	}
	var rows []int
	for _, e := range p.entities {
		rows = append(rows, spread(e.rows, rowsPerEntity)...)
	}
	slices.Sort(rows)
	for _, row := range slices.Compact(rows) {
		for i, c := range p.columns {
			cells[i] = c.at(row)
		}
		_ = w.Write(cells)
	}
	w.Flush()
	return text.Bytes()
}
