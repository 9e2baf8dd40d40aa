package render

import (
	"encoding/gob"
	"errors"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// workerName is the name that a worker is started under.
	workerName = "headway-render"
	exitMemory = 9

	watchEvery = 5 * time.Millisecond
	// workerGCPercent trades memory for time: rendering leaves much garbage and keeps little.
	workerGCPercent = 800
	// mappedPerByte allows for the memory that Go has given back, which stays mapped.
	mappedPerByte = 4
)

// Any program that can start a worker can be one, a test's binary included.
func init() {
	if os.Args[0] == workerName {
		serve()
		os.Exit(0)
	}
}

// worker is the far end of a process.
type worker struct {
	in  *gob.Decoder
	out *gob.Encoder
}

func serve() {
	w := worker{gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)}
	os.Stdout = os.Stderr
	http.DefaultTransport = offline{}
	debug.SetGCPercent(workerGCPercent)
	// The watch needs a thread of its own, also on one core.
	runtime.GOMAXPROCS(2)
	var memory atomic.Uint64
	for {
		var j job
		if w.in.Decode(&j) != nil {
			return
		}
		// Garbage is collected long before it could count against the limit.
		debug.SetMemoryLimit(int64(j.Memory / 2))
		if memory.Swap(j.Memory) == 0 {
			go watch(&memory)
			// The watch stands still while the collector waits for one long copy, so the system refuses a far larger one.
			_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: mappedPerByte * j.Memory, Max: mappedPerByte * j.Memory}) // It fails where the limit is lower already.
		}
		w.say(w.do(j))
	}
}

func (w worker) do(j job) message {
	var result Result
	var err error
	if j.Chart != nil {
		result, err = j.Chart.render(func() { w.say(message{}) })
	} else {
		result.Outputs, err = j.Build.run(w.open)
	}
	if err != nil {
		return message{Done: true, Err: err.Error()}
	}
	return message{Done: true, Result: result}
}

func (w worker) say(m message) {
	if w.out.Encode(m) != nil {
		os.Exit(1)
	}
}

func (w worker) open(path string) (entry Entry) {
	if w.say(message{Open: path}); w.in.Decode(&entry) != nil {
		os.Exit(1)
	}
	return entry
}

// watch ends the worker when it holds too much memory, or when its parent is gone.
func watch(limit *atomic.Uint64) {
	parent := os.Getppid()
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(watchEvery) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > limit.Load() || os.Getppid() != parent {
			os.Exit(exitMemory)
		}
	}
}

// offline stands in for the network: kustomize downloads any path that is a URL.
type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("rendering uses no network")
}
