package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/shared/steward"
)

const (
	// askedRows is how many of a hub's rows are looked up. They are spread evenly over it.
	askedRows = 1000
	// leastSpacing keeps them few in a small hub, so that a trial run is short.
	leastSpacing = 100
	callers      = 16
)

// lookups times POST /api/match and the lookup function, at a tenth of the size and at the whole.
func (b *bench) lookups() {
	// Each caller keeps its connection, as a CRM's client would.
	http.DefaultClient.Transport = &http.Transport{MaxIdleConnsPerHost: callers}
	served := [][]string{{
		"Rows", "Median, one caller", "Server's peak memory",
		"A second, 16 callers during a load", "Their 99th percentile",
	}}
	cold := [][]string{{"Rows", "Wall", "CPU", "Peak memory", "Read", "Requests"}}
	for _, size := range []int{b.rows / 10, b.rows} {
		h := b.newHub("plain")
		h.writePeople(size)
		h.run("load")
		asked := h.lookupsOf(size)
		answer, used := invoke[steward.Answer](h, handler.LookupFunction, asked[0])
		expect(len(answer.Matches) > 0, "the function did not find a row of the hub")
		cold = append(cold, []string{
			count(size), seconds(used.Wall), seconds(used.CPU), mebibytes(used.Peak), mebibytes(used.Read),
			fmt.Sprint(used.Gets + used.StateReads),
		})
		served = append(served, append([]string{count(size)}, h.serveLookups(asked)...))
		h.remove(".")
	}
	b.table("Lookups over HTTP", served)
	b.table("The lookup function's first call", cold)
}

// lookupsOf returns lookups of some of the rows that writePeople wrote, without their NPIs.
func (h *folder) lookupsOf(size int) (asked []steward.Lookup) {
	row := header
	for cells := range h.feed(withLater(size)).HCPs() {
		if row != header && row < size && row%max(leastSpacing, size/askedRows) == 0 {
			asked = append(asked, steward.Lookup{Fields: map[string]string{
				"primary_country__v": "US", "first_name__v": cells[first], "middle_name__v": cells[middle],
				"last_name__v": cells[last], "email_1__v": cells[email], "phone_1__v": cells[phone],
				"addresses__v.address_line_1__v": cells[street], "addresses__v.locality__v": cells[city],
				"addresses__v.postal_code__v": cells[postal],
			}})
		}
		row++
	}
	return asked
}

func (h *folder) serveLookups(asked []steward.Lookup) []string {
	bodies := make([]string, len(asked))
	for i, lookup := range asked {
		bodies[i] = string(must(json.Marshal(lookup)))
	}
	s := h.serve()
	var alone []float64
	var together []float64
	var took time.Duration
	func() {
		defer s.stop()
		for _, body := range bodies {
			alone = append(alone, s.call("/match", body).Wall)
		}
		h.upload("people_changes.csv", "crm")
		began := time.Now()
		together = s.lookUpDuring(bodies, func() { h.run("load") })
		took = time.Since(began)
	}()
	return []string{
		milliseconds(percentile(alone, 50)), mebibytes(peakOf(s.process.ProcessState)),
		fmt.Sprintf("%.0f", float64(len(together))/took.Seconds()), milliseconds(percentile(together, 99)),
	}
}

// lookUpDuring has all the callers ask for as long as some work lasts, and returns the seconds of each lookup.
func (s *server) lookUpDuring(bodies []string, work func()) []float64 {
	var group errgroup.Group
	var done atomic.Bool
	waits := make([][]float64, callers)
	for caller := range waits {
		group.Go(func() (err error) {
			defer catch(&err)
			for i := caller; waits[caller] == nil || !done.Load(); i += callers {
				waits[caller] = append(waits[caller], s.call("/match", bodies[i%len(bodies)]).Wall)
			}
			return nil
		})
	}
	group.Go(func() (err error) {
		defer catch(&err)
		defer done.Store(true)
		work()
		return nil
	})
	check(group.Wait())
	return slices.Concat(waits...)
}

func percentile(values []float64, percent int) float64 {
	return slices.Sorted(slices.Values(values))[len(values)*percent/100]
}

func milliseconds(seconds float64) string { return fmt.Sprintf("%.2f ms", 1000*seconds) }
