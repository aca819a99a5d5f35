package matchlog

import (
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
)

// party is a record in a line of the log. It is one word, since a log has two for each of a load's rows.
type party int64

const sideBits = 2

func partyOn(side match.Side, id int64) party { return party(id<<sideBits | int64(side)) }

func (p party) side() match.Side { return match.Side(p & (1<<sideBits - 1)) }

// id returns a stored record's VID, an incoming one's number, or the outcome's row of a key that is unmerged.
func (p party) id() int64 { return int64(p >> sideBits) }

// line is a record and what it matched, if anything.
type line struct {
	source, matched party
	kind            lineKind
	// ask is a position in the outcome's Asks. row is the outcome's that the line is for, and has any ACT link.
	ask, row int32
}

type lineKind uint8

const (
	unmatched lineKind = iota
	byKey
	byAct
	byAsk
	byUnmerge
)

func (a analysis) partyOf(row int32) party {
	origin := a.Outcome.Origin(row)
	if origin.Side == match.Freed {
		if _, leaves := a.Unmerged[row]; !leaves {
			origin.Side = match.Hub
		}
	}
	switch origin.Side {
	case match.Incoming:
		return partyOn(origin.Side, int64(a.Outcome.Number(row)))
	case match.Freed:
		return partyOn(origin.Side, int64(row))
	default:
		return partyOn(origin.Side, origin.VID)
	}
}

// originOf returns the VID of a stored party's record and, if the party is a key that leaves it, that key's ID.
func (a analysis) originOf(p party) linkage.Origin {
	if p.side() == match.Freed {
		return a.Outcome.Origin(int32(p.id()))
	}
	return linkage.Origin{Side: p.side(), VID: p.id()}
}

// matchedLines covers the incoming rows, and the stored records that a load merges or asks about. With no feed
// it covers all the hub's records. Each of those may have several rows.
func (a analysis) matchedLines() []line {
	o := a.Outcome
	rows := len(o.Roots)
	wanted := match.Hub
	if a.Feed != nil {
		wanted = match.Incoming
	}
	lines := make([]line, 0, rows+len(o.Asks))
	ask, first := 0, 0
	// linked is the last record to get its ACT line, which a stored one has for two of its rows.
	linked := party(-1)
	for row := range int32(rows) {
		source := a.partyOf(row)
		if row > 0 && source != a.partyOf(row-1) {
			first = len(lines)
		}
		if source.side() == match.Freed {
			left := partyOn(match.Hub, o.Origin(row).VID)
			lines = append(lines, line{source: source, matched: left, kind: byUnmerge, row: row})
		}
		if link, ok := o.Link(row); ok && a.actsOn(source, row) && source != linked {
			if source.side() != match.Freed {
				linked = source
			}
			l := line{source: source, matched: a.partyOf(link.Other), kind: byAct, row: row}
			if source.side() == match.Directory {
				l.source, l.matched = l.matched, l.source
			}
			lines = append(lines, l)
		}
		for ; ask < len(o.Asks) && o.Asks[ask].Row <= row; ask++ {
			other := a.partyOf(o.Asks[ask].Other)
			lines = append(lines, line{source: source, matched: other, kind: byAsk, ask: int32(ask), row: row})
		}
		if last := int(row) == rows-1 || source != a.partyOf(row+1); last && first == len(lines) && source.side() == wanted {
			lines = append(lines, line{source: source, row: row})
		}
	}
	return lines
}

// actsOn reports whether the job acts on a record's ACT match. A load may leave stored records apart.
func (a analysis) actsOn(p party, row int32) bool {
	if a.Feed == nil || p.side() == match.Freed {
		return true
	}
	if p.side() == match.Incoming {
		return !a.Refused[row]
	}
	return p.side() == match.Hub && a.Merges[p.id()] != 0
}

func (a analysis) link(l line) match.Link {
	switch l.kind {
	case byAct:
		link, _ := a.Outcome.Link(l.row)
		return link
	case byAsk:
		return a.Outcome.Asks[l.ask]
	}
	return match.Link{}
}

// mode says where a line's match was found.
func (l line) mode() string {
	loading := l.source.side() == match.Incoming
	switch {
	case l.kind == unmatched:
		return "NA"
	case l.matched.side() == match.Incoming:
		return "Source Deduplication"
	case l.matched.side() == match.Directory && loading:
		return "OpenData Master Link"
	case l.matched.side() == match.Directory:
		return "OpenData Deduplication"
	case loading:
		return "Local Network Link"
	}
	return "Master Deduplication"
}
