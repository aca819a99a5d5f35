package propose

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/model"
)

// fileAlias is what the map calls the file.
const fileAlias = "ROWS"

// document is YAML that is written by hand, to keep its order and comments.
type document struct{ strings.Builder }

// line writes a line at a depth of indentation.
func (d *document) line(depth int, format string, args ...any) {
	fmt.Fprintf(d, strings.Repeat("  ", depth)+format+"\n", args...)
}

func (p *proposer) render() string {
	d := &document{}
	p.renderSystem(d)
	d.line(0, "sources:")
	d.line(1, "%s:", p.source())
	d.line(2, "system: %s", scalar(p.system))
	d.line(2, "mode: test # Change to save once a run looks right.")
	if p.layout.Distinct {
		d.line(2, "dedupe: false # Two IDs are never one provider.")
	}
	if p.layout.Screened {
		p.renderWideMatch(d)
	}
	p.renderFile(d)
	d.line(2, "map:")
	for _, e := range p.entities {
		e.render(d)
	}
	renderRules(d, p.rules)
	p.renderLeftovers(d)
	return d.String()
}

func (p *proposer) renderSystem(d *document) {
	exists := p.cfg.Systems[p.system] != nil
	if exists && len(p.aliases) == 0 {
		return
	}
	system := &document{}
	system.line(0, "systems:")
	if len(p.aliases) == 0 {
		system.line(1, "%s: {}", scalar(p.system))
	} else {
		system.line(1, "%s:", scalar(p.system))
		system.line(2, "aliases:")
	}
	for _, codeType := range slices.Sorted(maps.Keys(p.aliases)) {
		system.line(3, "%s:", scalar(codeType))
		for _, code := range slices.Sorted(maps.Keys(p.aliases[codeType])) {
			system.line(4, "%s: %s", scalar(code), list(p.aliases[codeType][code]))
		}
	}
	for line := range strings.Lines(system.String()) {
		if exists {
			d.WriteString("# ")
		}
		d.WriteString(line)
	}
	d.line(0, "")
}

func (p *proposer) renderWideMatch(d *document) {
	d.line(2, "match: # So that screening also lists a name that nothing else confirms.")
	for _, e := range p.entities {
		d.line(3, "%s: {default: {learn: {ask_namesakes: true}}}", e.object.Name)
	}
}

func (p *proposer) renderFile(d *document) {
	escape := strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`)
	d.line(2, "files:")
	d.line(3, "%s:", fileAlias)
	d.line(4, "name: %s", scalar(escape.Replace(p.stem)+"*"))
	if p.upload.Encoding != "" {
		d.line(4, "encoding: %s", scalar(p.upload.Encoding))
	}
	if p.upload.Sheet != "" {
		d.line(4, "sheet: %s", scalar(p.upload.Sheet))
	}
	if p.headless {
		d.line(4, "header: false")
	}
	if p.renamed {
		var headers []string
		for _, c := range p.columns {
			headers = append(headers, c.header)
		}
		d.line(4, "columns: %s", list(headers))
	}
}

func (e *entity) render(d *document) {
	key := scalar(e.key.Columns[0])
	if e.key.Hash {
		key = fmt.Sprintf("{value: %s, hash: true}", list(e.key.Columns))
	}
	e.renderStart(d, e.object)
	d.line(4, "key: %s", key)
	renderFields(d, e.fields)
	if e.defaultCountry != "" {
		d.line(4, "defaults: {%s: %s}", model.PrimaryCountry, e.defaultCountry)
	}
	for _, c := range e.children {
		e.renderStart(d, c.object)
		d.line(4, "owner: {object: %s, key: %s}", e.object.Name, key)
		renderFields(d, c.fields)
	}
}

// renderStart begins a map entry that reads the entity's rows.
func (e *entity) renderStart(d *document, object *model.Object) {
	d.line(3, "- object: %s", object.Name)
	d.line(4, "from: %s", fileAlias)
	if len(e.when) > 0 {
		d.line(4, "when: %s", scalar(strings.Join(e.when, " && ")))
	}
}

func renderFields(d *document, fields []binding) {
	if len(fields) > 0 {
		d.line(4, "fields:")
	}
	for _, b := range fields {
		d.line(5, "%s: %s", b.field, scalar(b.column.header))
	}
}

func renderRules(d *document, rules []config.LoadRule) {
	if len(rules) > 0 {
		d.line(2, "rules:")
	}
	for _, r := range rules {
		if r.RejectIf != "" {
			d.line(3, "- {object: %s, reject_if: %s, message: %s}", r.Object, scalar(r.RejectIf), scalar(r.Message))
		} else {
			d.line(3, "- {object: %s, field: %s, value: %s}", r.Object, r.Field, scalar(r.Value))
		}
	}
}

var isBareWord = whole(`[A-Za-z]\w*`).MatchString

// scalar leaves only plain words bare. Go's escapes are all valid in YAML.
func scalar(text string) string {
	if isBareWord(text) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}

func list(texts []string) string {
	var items []string
	for _, text := range texts {
		items = append(items, scalar(text))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
