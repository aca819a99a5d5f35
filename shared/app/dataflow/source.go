package dataflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/config"
)

func (d *drawing) source(source *config.Source) {
	d.add("Files in inbound folder", "extract", d.joined(d.uploads(source)...)...)
	var mapped []string
	for _, entry := range source.Map {
		mapped = append(mapped, strings.ToLower(entry.From))
	}
	d.queries(source.Queries, mapped)
	if len(source.Map) == 0 {
		return
	}
	d.add("Import", "map", d.imports(source)...)

	hub := Card{ID: "hub", Title: "Master records", Figure: d.matches()}
	hub.Notes = []string{string(cmp.Or(d.run.Mode, source.Mode)) + " mode", "unmatched: " + string(source.Unmatched)}
	if source.Feed == config.FeedFull {
		hub.Notes = append(hub.Notes, "full feed")
	}
	d.add("Match and save", "resolve", d.joined(hub)...)
}

func (d *drawing) uploads(source *config.Source) []Card {
	var cards []Card
	for _, file := range config.Sorted(source.Files) {
		card := Card{
			ID: strings.ToLower(file.Alias), Title: file.Alias, Folder: source.Folder + "/",
			Notes: []string{source.Folder + "/" + file.Name},
		}
		if file.Optional {
			card.Notes = append(card.Notes, "optional")
		}
		var read, rows int64
		for _, input := range d.run.Inputs {
			if strings.EqualFold(input.Alias, file.Alias) {
				read++
				rows += input.Rows
			}
		}
		if read > 0 {
			card.Figure = counted(rows, "row")
		}
		cards = append(cards, card)
	}
	return cards
}

// imports has a card for each object, however many entries of the map fill it.
func (d *drawing) imports(source *config.Source) []Card {
	var cards []Card
	for _, entry := range source.Map {
		if indexOf(cards, entry.Object) < 0 {
			counts := d.run.Objects[entry.Object]
			cards = append(cards, Card{
				ID: entry.Object, Title: entry.Object,
				Figure: d.unlessSaved(figure(tally{counts.Added, "added"}, tally{counts.Updated, "updated"},
					tally{counts.Unchanged, "unchanged"})),
			})
		}
		card := &cards[indexOf(cards, entry.Object)]
		card.From = including(card.From, strings.ToLower(entry.From))
		if entry.Owner != nil {
			card.Notes = including(card.Notes, "of "+entry.Owner.Object)
		} else {
			card.Notes = including(card.Notes, "keyed by "+strings.Join(entry.Key.Columns, ", "))
		}
	}
	return cards
}

func including(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (d *drawing) matches() string {
	var key, act, ask, unmatched int64
	for _, counts := range d.run.Matches {
		key += counts.Key
		act += counts.Act
		ask += counts.Ask
		unmatched += counts.Unmatched
	}
	return d.unlessSaved(figure(
		tally{key, "by key"}, tally{act, "matched"}, tally{ask, "to review"}, tally{unmatched, "unmatched"}))
}

// unlessSaved marks a figure of what a job would have done, if that did not last.
func (d *drawing) unlessSaved(figure string) string {
	if figure != "" && (d.run.Abandoned() || !d.run.Saves()) {
		return figure + " (not saved)"
	}
	return figure
}

func (d *drawing) maintenance(m *config.Maintenance) {
	card := Card{ID: "hub", Title: m.Object, Notes: []string{"duplicates: " + string(m.Action)}, Figure: d.matches()}
	d.add("Match within the hub", "", d.joined(card)...)
}
