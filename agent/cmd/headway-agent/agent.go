package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"time"

	"headway/agent/collect"
	"headway/agent/inventory"
	"headway/agent/push"
	"headway/agent/version"
)

const (
	// attemptTimeout bounds one attempt to collect and send.
	attemptTimeout = 20 * time.Minute
	firstBackoff   = time.Second
	// onceAttempts is how often a single run tries a server that is down or busy.
	onceAttempts = 3
	// failureTimeout bounds telling the server of a failure.
	failureTimeout = 15 * time.Second
	// maxLoggedGaps keeps a narrow role from filling the log.
	maxLoggedGaps = 10
)

// agent collects, pushes and waits.
type agent struct {
	collect func(context.Context) (*collect.Snapshot, error)
	send    func(context.Context, *inventory.Report, *inventory.Inventory) error
	// rest packs what the collector keeps for the next run.
	rest   func()
	log    *slog.Logger
	health health
	// lastDigest and lastUID are those of the last inventory that was collected.
	lastDigest, lastUID string
}

// reading is a report with its inventory not yet encoded.
type reading struct {
	report    *inventory.Report
	inventory *inventory.Inventory
	took      time.Duration
}

func (a *agent) read(ctx context.Context, interval time.Duration) (*reading, error) {
	started := time.Now()
	snapshot, err := a.collect(ctx)
	if err != nil {
		return nil, err
	}
	digest, err := snapshot.Inventory.Digest()
	if err != nil {
		return nil, err
	}
	if digest != a.lastDigest {
		a.logGaps(snapshot.Inventory.Unread)
	}
	a.lastDigest, a.lastUID = digest, snapshot.ClusterUID
	return &reading{inventory: snapshot.Inventory, took: time.Since(started), report: &inventory.Report{
		Format: inventory.Format, ClusterUID: snapshot.ClusterUID, AgentVersion: version.Current, CollectedAt: started.UTC(),
		IntervalSeconds: int(interval.Seconds()), Counters: snapshot.Counters, Calls: snapshot.Calls, Health: snapshot.Health, Digest: digest,
	}}, nil
}

func (a *agent) logGaps(unread []inventory.Unread) {
	for _, gap := range unread[:min(len(unread), maxLoggedGaps)] {
		a.log.Warn("not checked", "section", gap.Section, "cause", gap.Message)
	}
}

func (a *agent) deliver(ctx context.Context, r *reading) error {
	if err := a.send(ctx, r.report, r.inventory); err != nil {
		return fmt.Errorf("send the report: %w", err)
	}
	a.log.Info("reported", "objects", len(r.inventory.Objects), "sources", len(r.inventory.Sources),
		"unread", len(r.inventory.Unread), "took", r.took.Round(time.Millisecond))
	return nil
}

// reportFailure tells the server why it gets no report, so that it does not go on trusting the last one.
// unsent is nil if the cluster could not be read. The server knows of its own refusals.
func (a *agent) reportFailure(ctx context.Context, unsent *reading, failure error) {
	refusal, answered := errors.AsType[*push.Refusal](failure)
	if answered && (refusal.Detail != "" || refusal.RetryAfter > 0) {
		return
	}
	report := &inventory.Report{
		Format: inventory.Format, ClusterUID: a.lastUID, AgentVersion: version.Current, CollectedAt: time.Now().UTC(), Failure: failure.Error(),
	}
	if unsent != nil {
		report.CollectedAt = unsent.report.CollectedAt // So that sending it again makes good the failure.
	}
	ctx, cancel := context.WithTimeout(ctx, failureTimeout)
	defer cancel()
	_ = a.send(ctx, report, nil) // The failure itself is logged.
}

// print writes the very bytes that would be compressed and sent.
func (a *agent) print(ctx context.Context, w io.Writer) error {
	r, err := a.read(ctx, 0)
	if err != nil {
		return err
	}
	if err := r.report.Encode(w, r.inventory); err != nil {
		return err
	}
	_, err = fmt.Fprintln(w)
	return err
}

func (a *agent) reportOnce(ctx context.Context) error {
	r, err := a.read(ctx, 0)
	for failures := 1; r != nil; failures++ {
		err = a.deliver(ctx, r)
		if err == nil || failures == onceAttempts || !push.Temporary(err) || !a.backOff(ctx, err, failures, time.Minute) {
			break
		}
	}
	if err != nil {
		a.reportFailure(ctx, r, err)
	}
	return err
}

// reportEvery reports until ctx ends. While the server is down, it reads the cluster no more
// often than usual.
func (a *agent) reportEvery(ctx context.Context, interval time.Duration) {
	var unsent *reading
	attempt := func() (err error) {
		a.health.expectProgress(attemptTimeout)
		ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
		defer cancel()
		// The server refuses a report that does not name its cluster, so sending it again is no use.
		if unsent == nil || unsent.report.ClusterUID == "" || time.Since(unsent.report.CollectedAt) >= interval {
			if unsent, err = a.read(ctx, interval); err != nil {
				return err
			}
		}
		return a.deliver(ctx, unsent)
	}
	for failures := 0; ctx.Err() == nil; {
		if err := attempt(); err != nil {
			failures++
			a.reportFailure(ctx, unsent, err)
			a.backOff(ctx, err, failures, interval)
			continue
		}
		failures, unsent = 0, nil
		a.health.reported.Store(true)
		a.rest()
		releaseMemory()
		a.sleep(ctx, interval-interval/10+rand.N(interval/5))
	}
}

// backOff waits twice as long after each failure, and no less than the server asked. It reports
// whether ctx is still live.
func (a *agent) backOff(ctx context.Context, err error, failures int, longest time.Duration) bool {
	if ctx.Err() != nil {
		return false
	}
	wait := min(firstBackoff<<min(failures-1, 20), longest)
	if refusal, answered := errors.AsType[*push.Refusal](err); answered {
		wait = max(wait, refusal.RetryAfter)
	}
	// Jitter keeps a fleet that failed together from coming back together.
	wait += rand.N(wait / 2)
	a.log.Error("could not report", "error", err, "retry_in", wait.Round(time.Second))
	return a.sleep(ctx, wait)
}

func (a *agent) sleep(ctx context.Context, wait time.Duration) bool {
	a.health.expectProgress(wait)
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}

// releaseMemory returns a run's buffers to the system. Pooled ones take two collections.
func releaseMemory() {
	runtime.GC()
	debug.FreeOSMemory()
}
