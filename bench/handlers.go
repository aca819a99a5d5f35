package main

import (
	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/shared/config"
)

// handlers takes the jobs that use a feature through the Lambda handlers, as the lambda suite does plain ones.
func (b *bench) handlers() {
	g := &grid{bench: b}
	for _, size := range b.sizes() {
		g.addSize(size)
		t := &trial{folder: b.newHub("wide"), grid: g, size: size}
		t.writePeople(size)
		t.loadsThroughHandlers()
		t.exportsThroughHandlers()
		t.remove(".")
	}
	g.print()
	b.paragraph("Times are those of all of a job's invocations, and memory that of its largest. " +
		"DuckDB stands in for Athena, inside the transform function.")
}

func (t *trial) invoked(step string, h *folder, kind config.Kind, subscription string) {
	waves := h.walk(kind, handler.StartEvent{Subscription: subscription})
	t.grid.add(step, sum(invocations(waves)).cost)
	h.remove("outbound")
}

func (t *trial) loadsThroughHandlers() {
	t.grid.section("Loads through the Lambda handlers")
	load := func(step string, h *folder, source string) { t.invoked(step, h, config.KindSource, source) }
	load("Doctors, each with an address", t.folder, "load")
	t.alone(func(h *folder) { load("With three load rules", h, "load_ruled") })
	t.alone(func(h *folder) { load("With a query that passes every row through", h, "load_queried") })

	directory := t.newHub("directory")
	defer directory.remove(".")
	directory.writeNPPES(t.size)
	load("A directory with the 330 columns of NPPES", directory, "load_directory")

	t.derive(t.folder, "inbound/claims/people.csv", claimant)
	load("A second source, with a fifth of the doctors", t.folder, "load_claims")
	t.shareSites()
	load("A tenth as many organisations", t.folder, "load_sites")
	t.writeLinks(t.size, t.sites())
	load("A parent for every record", t.folder, "load_links")
}

func (t *trial) exportsThroughHandlers() {
	t.grid.section("Exports through the Lambda handlers")
	for _, e := range featuredExports {
		t.invoked(e.step, t.folder, config.KindTarget, e.target)
	}
}
