package linkage

import (
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/cluster"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Holds says how far a load may go in taking stored records apart. The zero value holds them all firm.
type Holds struct {
	// Loosest is the hold on a record that nothing else holds more firmly.
	Loosest match.Hold
	// Feeds limits the hold on the records with a key from a subscription, by its code, and Records that on a VID.
	Feeds   map[string]match.Hold
	Records map[int64]match.Hold
}

// of returns the hold on the record of each of some stored rows, which are from a table.
func (h Holds) of(own *master.Table, vids []int64) []match.Hold {
	if h.Loosest == cluster.Firm || len(vids) == 0 {
		return nil
	}
	holds := make([]match.Hold, len(vids))
	from := 0
	for i, vid := range vids {
		if i > 0 && vid == vids[i-1] {
			holds[i] = holds[i-1]
			continue
		}
		for own.Owner[from] != vid {
			from++
		}
		to := from
		for to < own.Rows && own.Owner[to] == vid {
			to++
		}
		holds[i] = h.ofRecord(own, from, to)
	}
	return holds
}

// ofRecord returns the hold on the record that has some of a table's rows.
func (h Holds) ofRecord(own *master.Table, from, to int) match.Hold {
	if to-from == 1 {
		return cluster.Firm
	}
	hold := h.Loosest
	if limit, limited := h.Records[own.Owner[from]]; limited {
		hold = min(hold, limit)
	}
	for row := from; row < to; row++ {
		// Only a steward can say which half an opt-out or a correction was meant for.
		if own.Is(row, master.OptedOut|master.Masked) || own.System.At(row) == record.Steward {
			hold = min(hold, cluster.Watched)
		}
		if !own.Is(row, master.Contributed) || own.System.At(row) == record.Steward {
			continue
		}
		if !own.Is(row, master.Provisional) {
			return cluster.Firm
		}
		if limit, limited := h.Feeds[own.Feed.At(row)]; limited {
			hold = min(hold, limit)
		}
	}
	return hold
}
