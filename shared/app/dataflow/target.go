package dataflow

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/config"
)

func (d *drawing) target(target *config.Target) {
	extracts := d.extracts(target)
	title := "Extract from the hub"
	if target.IdentityCloud != nil {
		title = "Extract from Identity Cloud"
	}
	d.add(title, "", d.joined(extracts...)...)
	var sent []string
	for _, card := range extracts {
		sent = append(sent, card.ID)
	}
	d.queries(target.Queries, sent)

	output := d.joined(d.output(target))[0]
	// A query with no csv adds nothing to the package.
	output.From = slices.DeleteFunc(output.From, func(id string) bool { return strings.HasPrefix(id, "query ") })
	d.add("Generate files", "package", output)
	if to := target.Deliver; to != nil {
		notes := []string{"s3://" + to.Bucket + "/" + to.Prefix, "as " + to.Credential}
		card := Card{ID: "bucket", Title: to.Bucket, Notes: notes}
		d.add("Export to cloud storage", "deliver", d.joined(card)...)
	}
}

func (d *drawing) extracts(target *config.Target) []Card {
	var cards []Card
	add := func(name string, notes ...string) {
		card := Card{ID: strings.ToLower(name), Title: name, Notes: []string{strings.Join(notes, ", ")}}
		if counts, ran := d.run.Objects[name]; ran {
			card.Figure = counted(counts.Exported, "row")
			if d.run.Abandoned() {
				card.Figure += " (not counted as sent)"
			}
		}
		cards = append(cards, card)
	}
	switch target.Type {
	case config.TargetDCR:
		add("Change requests", "for "+target.System)
	case config.TargetProfile:
		for _, entity := range target.Entities {
			add(entity.Type, counted(int64(len(entity.Attributes)), "attribute"))
		}
	case config.TargetData:
		for _, export := range d.cfg.Exports(target) {
			notes := []string{counted(int64(len(export.Fields)), "field")}
			if export.Where != nil {
				notes = append(notes, "filtered")
			}
			add(export.Object.Name, notes...)
		}
	}
	return cards
}

func (d *drawing) output(target *config.Target) Card {
	card := Card{ID: "package", Title: "Package", Folder: target.Folder + "/", Notes: []string{target.Folder + "/"}}
	if target.Type != config.TargetProfile {
		bundle := cmp.Or(string(target.Package.Compression), "plain files")
		card.Notes = append(card.Notes, fmt.Sprintf("%s extract, %s", target.Extract, bundle),
			fmt.Sprintf("delimiter %q", string(target.Format.Delimiter)))
	}
	if written := len(d.run.Files); written == 1 {
		card.Figure = path.Base(d.run.Files[0])
	} else if written > 1 {
		card.Figure = counted(int64(written), "file")
	}
	return card
}
