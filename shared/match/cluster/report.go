package cluster

// MaxSuspects is how many possible matches are listed for one cluster.
const MaxSuspects = 50

// report adds the finished component to the result.
func (g *graph) report() {
	for place := range g.nodes {
		g.roots[g.nodes[place].leader] = g.nodes[g.sets.Find(int32(place))].senior
	}
	g.reportSuspects()
	g.reportLinks()
}

// reportLone settles two new rows that match no others, as most do, without reading their values.
func (g *graph) reportLone(pair Pair) {
	pair.A, pair.B = max(pair.A, pair.B), min(pair.A, pair.B)
	switch {
	case pair.Acts(g.Thresholds):
		g.roots[pair.A] = pair.B
		g.result.Links = append(g.result.Links, pair)
	case pair.Asks(g.Thresholds):
		pair.Ask = true
		g.result.Suspects = append(g.result.Suspects, pair)
	}
}

func (g *graph) reportSuspects() {
	asked, listed := map[int64]bool{}, map[int32]int{}
	for _, e := range g.edges {
		a, b := &g.nodes[e.a], &g.nodes[e.b]
		if !e.Asks(g.Thresholds) || g.forbidden(a, b) || g.InDirectory(e.A) || g.InDirectory(e.B) || asked[e.ends()] {
			continue
		}
		newer := e.a
		if g.senior(a.senior, b.senior) < 0 {
			e.A, e.B = e.B, e.A
			newer = e.b
		}
		if listed[newer] < MaxSuspects {
			listed[newer]++
			asked[e.ends()] = true
			e.Ask = true
			g.result.Suspects = append(g.result.Suspects, e.Pair)
		}
	}
}

// unlinked counts a node's merges that have no direction yet, and sums their positions.
type unlinked struct{ count, sum int32 }

// reportLinks turns each merge to point towards its cluster's root. The merges form trees, so a node with one merge
// left is a leaf, and that merge is its own link.
func (g *graph) reportLinks() {
	place := func(row int32) int32 { return g.places[g.Leader(row)] - 1 }
	left := make([]unlinked, len(g.nodes))
	note := func(merge, step int32) {
		for _, row := range [...]int32{g.merges[merge].A, g.merges[merge].B} {
			left[place(row)].count += step
			left[place(row)].sum += step * merge
		}
	}
	for merge := range int32(len(g.merges)) {
		note(merge, 1)
	}
	for leaf := range int32(len(g.nodes)) {
		for left[leaf].count == 1 && g.roots[g.nodes[leaf].leader] != g.nodes[leaf].leader {
			link := g.merges[left[leaf].sum]
			note(left[leaf].sum, -1)
			if place(link.A) != leaf {
				link.A, link.B = link.B, link.A
			}
			g.result.Links = append(g.result.Links, link)
			leaf = place(link.B)
		}
	}
}
