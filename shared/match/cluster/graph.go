package cluster

import (
	"cmp"
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/score"
)

// graph clusters one connected component after another, reusing its memory.
type graph struct {
	*solver
	comparer *score.Comparer
	nodes    []node
	sets     Forest
	edges    []edge
	// merges lists the pairs that joined clusters.
	merges []Pair
	// clock counts merges, to tell which verdicts are out of date.
	clock       int32
	joined, row score.Profile
	result      Result
}

// node is a row or an existing entity and, at the root of a set, the whole cluster.
type node struct {
	// leader is the node's own row, and senior the row of its cluster with the best claim to be the root.
	leader, senior int32
	profile        score.Profile
	// size counts the cluster's nodes, and changed is the time of its last merge.
	size, changed int32
	// edges has the positions of the cluster's best edges.
	edges []int32
	// inHub and inDirectory say what stored records the cluster holds, and apart lists those that must not join some.
	inHub, inDirectory bool
	apart              []int64
	// marked is for a walk over a cluster's neighbours, which clears it again.
	marked bool
}

type edge struct {
	Pair
	a, b int32
	// judged is the time of the verdict.
	judged int32
}

func (e *edge) ends() int64 { return int64(min(e.a, e.b))<<32 | int64(max(e.a, e.b)) }

func (e *edge) other(end int32) int32 { return e.a + e.b - end }

// edgesPerCheck is how many edges are handled between looks at whether the job was cancelled.
const edgesPerCheck = 1024

func (g *graph) solve(ctx context.Context, pairs []Pair) error {
	if len(pairs) == 1 && !g.Has(pairs[0].A) && !g.Has(pairs[0].B) {
		g.reportLone(pairs[0])
		return nil
	}
	g.reset()
	for _, pair := range pairs {
		if g.IDs[pair.A] > g.IDs[pair.B] {
			pair.A, pair.B = pair.B, pair.A
		}
		g.edges = append(g.edges, edge{Pair: pair, a: g.node(pair.A), b: g.node(pair.B)})
	}
	for merged := -1; merged < len(g.merges); {
		merged = len(g.merges)
		if err := g.review(ctx); err != nil {
			return err
		}
		if err := g.eachEdge(ctx, g.try); err != nil {
			return err
		}
	}
	g.report()
	return nil
}

func (g *graph) reset() {
	g.nodes = g.nodes[:0]
	g.sets = g.sets[:0]
	g.edges = g.edges[:0]
	g.merges = g.merges[:0]
	g.clock = 1
}

func (g *graph) eachEdge(ctx context.Context, visit func(*edge)) error {
	for i := range g.edges {
		if i%edgesPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		visit(&g.edges[i])
	}
	return nil
}

// node returns a row's node, making it if need be.
func (g *graph) node(row int32) int32 {
	leader := g.Leader(row)
	if g.places[leader] != 0 {
		return g.places[leader] - 1
	}
	place := int32(len(g.nodes))
	g.nodes = slices.Grow(g.nodes, 1)[:place+1]
	g.sets = append(g.sets, place)
	g.places[leader] = place + 1
	n := &g.nodes[place]
	*n = node{
		leader: leader, senior: leader, size: 1, profile: n.profile, edges: n.edges[:0],
		inDirectory: g.InDirectory(leader), inHub: g.Has(leader) && !g.InDirectory(leader),
	}
	if n.inHub && len(g.Apart[g.vid(leader)]) > 0 {
		n.apart = []int64{g.vid(leader)}
	}
	g.Describe(g.Scorer, &n.profile, leader, &g.row, &g.joined)
	if len(g.Others(leader)) > 0 {
		n.changed = g.clock
	}
	return place
}

// review keeps the best ACT and ASK edge between each two clusters, brings its verdict up to date, and puts the best
// first.
func (g *graph) review(ctx context.Context) error {
	for i := range g.edges {
		e := &g.edges[i]
		g.follow(e)
		g.nodes[e.a].edges = g.nodes[e.a].edges[:0]
		g.nodes[e.b].edges = g.nodes[e.b].edges[:0]
	}
	g.edges = slices.DeleteFunc(g.edges, func(e edge) bool { return e.a == e.b })
	g.sortEdges(ctx, func(x, y edge) int {
		if order := cmp.Compare(x.ends(), y.ends()); order != 0 {
			return order
		}
		return g.better(&x.Pair, &y.Pair)
	})
	g.edges = slices.CompactFunc(g.edges, func(x, y edge) bool { return x.Ask == y.Ask && x.ends() == y.ends() })
	if err := g.eachEdge(ctx, g.judge); err != nil {
		return err
	}
	g.sortEdges(ctx, func(x, y edge) int { return g.better(&x.Pair, &y.Pair) })
	for i, e := range g.edges {
		for _, end := range [...]int32{e.a, e.b} {
			if n := &g.nodes[end]; len(n.edges) < mostRivals {
				n.edges = append(n.edges, int32(i))
			}
		}
	}
	return ctx.Err()
}

// sortEdges gives up once the job is cancelled: with all edges taken for equal, a sort soon ends.
func (g *graph) sortEdges(ctx context.Context, order func(x, y edge) int) {
	comparisons, cancelled := 0, false
	slices.SortFunc(g.edges, func(x, y edge) int {
		comparisons++
		if comparisons%edgesPerCheck == 0 {
			cancelled = ctx.Err() != nil
		}
		if cancelled {
			return 0
		}
		return order(x, y)
	})
}

func (g *graph) better(x, y *Pair) int {
	if order := cmp.Or(cmp.Compare(x.tier(), y.tier()), cmp.Compare(y.Verdict.Score, x.Verdict.Score)); order != 0 {
		return order
	}
	byID := cmp.Or(cmp.Compare(g.IDs[x.A], g.IDs[y.A]), cmp.Compare(g.IDs[x.B], g.IDs[y.B]))
	return cmp.Or(byID, cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B))
}

// follow moves an edge's ends to the clusters that they have joined.
func (g *graph) follow(e *edge) {
	e.a = g.sets.Find(e.a)
	e.b = g.sets.Find(e.b)
}

// judge brings an edge's ends and verdict up to date.
func (g *graph) judge(e *edge) {
	g.follow(e)
	a, b := &g.nodes[e.a], &g.nodes[e.b]
	if e.a != e.b && max(a.changed, b.changed) > e.judged {
		e.Pair = e.On(g.comparer.Compare(&a.profile, &b.profile))
		e.judged = g.clock
	}
}

func (g *graph) try(e *edge) {
	g.judge(e)
	a, b := &g.nodes[e.a], &g.nodes[e.b]
	if e.a == e.b || !e.Acts(g.Thresholds) || g.forbidden(a, b) {
		return
	}
	g.Scorer.Join(&g.joined, &a.profile, &b.profile)
	g.prune(e.a)
	g.prune(e.b)
	if g.contested(e, e.a, e.b) || g.contested(e, e.b, e.a) {
		return
	}
	g.clock++
	g.sets[e.b] = e.a
	g.merges = append(g.merges, e.Pair)
	a.profile, g.joined = g.joined, a.profile
	a.changed = g.clock
	a.size += b.size
	a.edges = append(a.edges, b.edges...)
	a.apart = append(a.apart, b.apart...)
	a.inHub = a.inHub || b.inHub
	a.inDirectory = a.inDirectory || b.inDirectory
	if g.senior(b.senior, a.senior) < 0 {
		a.senior = b.senior
	}
}
