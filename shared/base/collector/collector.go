// Package collector suits Go's garbage collector to column batches.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

const (
	// growthPercent is how much the heap may grow between collections. Batches hold no pointers, so collections
	// are cheap: beside Go's 100, this takes about a tenth less memory in much the same time.
	growthPercent = 50
	// leastGrowth is how many bytes a small heap may grow by all the same. At growthPercent alone a short
	// command collects dozens of times, which is a third of its work.
	leastGrowth = 48 << 20
	// mostPercent applies while the heap is tiny. The first collection then comes at 32 MiB.
	mostPercent = 800
	// smallHeapLimit holds a heap that grows quickly while a high percentage is still in force.
	smallHeapLimit = 4 * leastGrowth
	// memoryShare is the part of the container's or machine's memory near which collections come sooner.
	// The rest is for DuckDB, which Go does not count, and for other programs.
	memoryShare = 0.75
)

var available = memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)

// Memory returns how many bytes the container or the machine has, or 0 if that is unknown.
func Memory() int64 {
	bytes, _ := available()
	return int64(bytes)
}

// Tune sets how often the collector runs. GOGC and GOMEMLIMIT in the environment take precedence.
func Tune() {
	// Where the size of memory is unknown, the percentage alone applies.
	_, _ = memlimit.Set(memlimit.WithProvider(available), memlimit.WithRatio(memoryShare))
	if os.Getenv("GOGC") == "" {
		// A negative limit only asks for the present one.
		followHeap(settings{limit: debug.SetMemoryLimit(-1)})
	}
}

// settings are the percentage in force, and the memory limit of a large heap.
type settings struct {
	percent int
	limit   int64
}

// followHeap sets the percentage that suits the live heap, and does so again after a later collection.
func followHeap(current settings) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := int(min(mostPercent, max(growthPercent, 100*leastGrowth/max(1, live[0].Value.Uint64()))))
	if percent != current.percent {
		limit := current.limit
		if percent > growthPercent {
			limit = min(limit, smallHeapLimit)
		}
		debug.SetMemoryLimit(limit)
		debug.SetGCPercent(percent)
	}
	// Nothing refers to this pointer, so a collection frees it.
	runtime.AddCleanup(new(*byte), followHeap, settings{percent, current.limit})
}
