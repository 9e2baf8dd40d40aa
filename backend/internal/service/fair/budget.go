package fair

import (
	"context"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/google/uuid"
)

// The sizes up to which work runs beside many others, and beside one other. Larger work runs alone in its lane.
const (
	SmallBytes  = 2 << 20
	MediumBytes = 16 << 20
)

// Budget bounds the memory of all work on reports and inventories. Work queues with work of about
// its size, so the largest report holds up no ordinary one.
type Budget struct{ lanes []lane }

type lane struct {
	upTo int64
	gate *Gate
}

// NewBudget returns one for a replica. Its places leave half of the database connections to others.
func NewBudget() *Budget {
	return &Budget{[]lane{{SmallBytes, NewImpatientGate(8, 4)}, {MediumBytes, NewImpatientGate(2, 1)}, {math.MaxInt64, NewImpatientGate(1, 1)}}}
}

// held is what the context of running work carries.
type held struct {
	upTo int64
	turn *Turn
}

type heldKey struct{}

// Run runs work on size bytes of unpacked text once there is room. Work may call Run again with its
// context when it learns that it is larger, as long as it holds no database connection.
func (b *Budget) Run(ctx context.Context, org uuid.UUID, size int64, work func(context.Context) error) error {
	if outer, nested := ctx.Value(heldKey{}).(held); nested {
		if size <= outer.upTo {
			defer raiseLimit(size)()
			return work(ctx)
		}
		outer.turn.StepAside()
	}
	lane := b.lanes[slices.IndexFunc(b.lanes, func(l lane) bool { return size <= l.upTo })]
	turn, err := lane.gate.Enter(ctx, org)
	if err != nil {
		return err
	}
	defer turn.End()
	defer raiseLimit(size)()
	return work(context.WithValue(ctx, heldKey{}, held{lane.upTo, turn}))
}

const (
	// gcPercent is high because little outlives a request: the collector would run for every report.
	gcPercent = 1000
	// softLimit keeps garbage from taking the process past 1 GiB. It is enough for work of up to fitsSoftLimit.
	softLimit     = 768 << 20
	fitsSoftLimit = 48 << 20
	// memoryPerByte is about what each further byte of an inventory takes while it is assessed.
	memoryPerByte = 5
)

// ceiling is GOMEMLIMIT.
var ceiling = debug.SetMemoryLimit(-1)

// TuneCollector sets Go's collector for a server. It leaves GOGC to the operator, and lets GOMEMLIMIT lower the limit.
func TuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	debug.SetMemoryLimit(min(ceiling, softLimit))
	runtime.MemProfileRate = 0 // Nothing reads the samples.
}

// raiseLimit keeps the collector from running without pause during the largest work, of which there is one at a time.
func raiseLimit(size int64) (restore func()) {
	if size <= fitsSoftLimit {
		return func() {}
	}
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(max(before, min(ceiling, softLimit+memoryPerByte*(size-fitsSoftLimit))))
	return func() { debug.SetMemoryLimit(before) }
}
