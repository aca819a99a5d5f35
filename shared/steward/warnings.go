package steward

import (
	"context"
	"fmt"
	"strings"

	"github.com/tributary-mdm/tributary/shared/lang/nex"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// npiCountry is where an NPI has a check digit. Elsewhere the field holds a national number of some other form.
const npiCountry = "US"

// npiWarnings says why an NPI that a steward gives an entity may be wrong.
func (d Desk) npiWarnings(ctx context.Context, s *master.Snapshot, e *record.Entity, npi string) ([]string, error) {
	if npi == "" || npi == record.Cleared || npi == e.Master.Value(model.NPI) {
		return nil, nil
	}
	var warnings []string
	switch {
	case e.Country() == npiCountry && !nex.IsNPI(npi):
		warnings = append(warnings, fmt.Sprintf("%.40q is not an NPI: one has 10 digits, and the last checks the rest.", npi))
	case !strings.ContainsAny(npi, "0123456789"):
		warnings = append(warnings, fmt.Sprintf("%.40q has no digits, so it is unlikely to be an identifier.", npi))
	}
	// Those with the very identifier come first, and a few are enough to say that it is taken.
	const fewHolders = 5
	view := View{s, record.ShowAll}
	vids, err := search(ctx, view, Query{Text: npi, Object: e.Object.Name}, d.Config.Nicknames)
	if err != nil {
		return nil, err
	}
	vids = pageOf(vids, Page{Limit: fewHolders})
	found, err := view.Summaries(ctx, vids)
	for _, other := range inOrder(found, vids) {
		if other.VID != e.VID && other.MergedInto == 0 && strings.EqualFold(other.NPI, npi) {
			warnings = append(warnings, fmt.Sprintf("%s already has the NPI %s.", other.called(), npi))
		}
	}
	return warnings, err
}

// mergeWarnings says why two records may not be one.
func mergeWarnings(queue *suspect.Queue, a, b *record.Entity) []string {
	warnings := []string{}
	one, other := SummaryOf(a), SummaryOf(b)
	if one.NPI != "" && other.NPI != "" && !strings.EqualFold(one.NPI, other.NPI) {
		warnings = append(warnings,
			fmt.Sprintf("The NPIs differ: %s has %s, and %s has %s.", one.named(), one.NPI, other.named(), other.NPI))
	}
	if queue.AreApart(a.VID, b.VID) {
		warnings = append(warnings, fmt.Sprintf("A steward has said that %s is not %s.", one.called(), other.called()))
	}
	return warnings
}

// named returns what a sentence can call the record.
func (s Summary) named() string {
	if s.Name == "" {
		return "record " + record.VIDText(s.VID)
	}
	return s.Name
}

// called is named with the VID, for a record that the reader may have to look up.
func (s Summary) called() string {
	if s.Name == "" {
		return s.named()
	}
	return fmt.Sprintf("%s (%d)", s.Name, s.VID)
}
