package collect

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// A run keeps little and discards much, so collecting garbage early lowers its peak.
	gcPercent = 35
	// smallHeap is how far the heap may grow in any case. Below it, early collections would only cost time.
	smallHeap = 24 << 20
	// runtimeMinHeap is the heap that Go allows at 100 percent, however little is live.
	runtimeMinHeap = 4 << 20
)

// PaceGC sets the garbage collector, from now on, as suits a process that collects.
var PaceGC = sync.OnceFunc(paceNextGC)

func paceNextGC() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(gcPercent, int(100*smallHeap/max(runtimeMinHeap, live[0].Value.Uint64()))-100))
	// Nothing refers to this object, so the next collection frees it.
	runtime.AddCleanup(new(*byte), func(struct{}) { paceNextGC() }, struct{}{})
}
