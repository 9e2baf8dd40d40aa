package assess

import (
	"cmp"
	"slices"
	"time"

	"headway/agent/inventory"
	"headway/backend/internal/judge/phrase"
)

const (
	// enoughWatching is for how long calls must have been watched, for silence to show that nobody calls.
	enoughWatching = 24 * time.Hour
	// recheckDelay is the shortest wait for evidence that is about to be enough.
	recheckDelay = 5 * time.Minute
)

// judgeWatch asks whether counters and audit events together have watched for long enough to
// have seen the cluster's readers, which leave no other trace.
func judgeWatch(ix *index, out *collector) {
	if ix.unread(Scope(inventory.SectionCounters)) {
		// The section's own gap says so.
		if hiddenBy(ix, inventory.Unread{Section: inventory.SectionCounters}) != 0 {
			out.lose(Callers)
		}
		return
	}
	counted := ix.CountHistory.spans()
	if len(counted) == 0 {
		return
	}
	// Counters hold for as long as their report does, so they are measured up to their reading.
	watched, read := counted.with(auditedReads(ix)...), counted.end()
	covered := watched.between(read.Add(-callCertainty), read)
	if covered >= enoughWatching || auditSuffices(ix) || coversLife(watched, created(ix), read) {
		return
	}
	if stakes := callStakes(ix); stakes != 0 {
		ix.recheck(enoughWatching - covered)
		out.lose(Scope(inventory.SectionCounters))
		out.lose(Callers)
		out.addGap(gapAt(GapKind(inventory.SectionCounters), "counters/recent", stakes),
			phrase.Of("counters-too-young", ix.CountHistory.Processes[0].Started), phrase.Of("look-again-after", read.Add(enoughWatching-covered)))
	}
}

// judgeLoneAudit asks the same of audit events that have no cluster beside them.
func judgeLoneAudit(ix *index, out *collector) {
	// That a log has ended long ago is for the caller to state, as it hides more.
	if !ix.AuditOnly || ix.Now.Sub(ix.Audited.end()) >= callCertainty {
		return
	}
	audited, reason := auditedReads(ix), phrase.Of("audit-log-too-short")
	if len(audited) == 0 {
		reason = phrase.Of("audit-log-without-reads")
	}
	if stakes := callStakes(ix); stakes != 0 && audited.between(ix.Now.Add(-callCertainty), ix.Now) < enoughWatching {
		out.addGap(gapAt(GapAudit, "audit/recent", stakes), reason, phrase.Of("export-a-day"))
	}
}

// auditedReads is the time for which audit events would show a reader. Some logs hold only writes.
func auditedReads(ix *index) Spans {
	if slices.ContainsFunc(ix.Calls, func(call inventory.Call) bool { return !call.Access().Writes() }) {
		return ix.Audited
	}
	return nil
}

// auditSuffices reports whether audit events can stand in for the counters.
func auditSuffices(ix *index) bool {
	audited := auditedReads(ix)
	if audited.between(ix.Now.Add(-callCertainty), ix.Now) >= enoughWatching {
		// A feed that has stopped uses up its cover bit by bit.
		ix.within(auditPause, latest(audited.end(), ix.Now))
		return ix.within(enoughWatching, audited.end())
	}
	return coversLife(audited, ix.Inventory.Created, ix.Now) && ix.within(auditPause, audited.end())
}

// auditShortfall adds to the counters' error why the audit events cannot stand in for them. It is nil if there are none.
func auditShortfall(ix *index, message string) *phrase.Phrase {
	switch audited := auditedReads(ix); {
	case len(ix.Calls) == 0:
		return nil
	case len(audited) == 0 && len(ix.Audited) > 0:
		return phrase.Of("audit-without-reads", message)
	case len(audited) > 0 && ix.Now.Sub(audited.end()) >= enoughWatching:
		return phrase.Of("audit-ended", message, audited.end())
	}
	return phrase.Of("audit-too-short", message)
}

// coversLife reports whether a cluster has been watched ever since it was made, but for short breaks.
func coversLife(watched Spans, created, end time.Time) bool {
	return len(watched) > 0 && !created.IsZero() && !watched[0].From.After(created) &&
		watched.between(created, end) >= end.Sub(created)-auditPause
}

// created returns when the cluster was made. Where the report does not say, it is the first sign of its life.
func created(ix *index) time.Time {
	if !ix.Inventory.Created.IsZero() {
		return ix.Inventory.Created
	}
	first := ix.CountHistory.spans()[0].From
	for i := range ix.Inventory.Objects {
		for _, writer := range ix.Inventory.Objects[i].Writers {
			if cmp.Or(writer.Time, first).Before(first) {
				first = writer.Time
			}
		}
	}
	return first
}

// recheck has the cluster assessed again once more watching could have changed the answer.
func (ix *index) recheck(after time.Duration) { ix.within(max(after, recheckDelay), ix.Now) }

func latest(x, y time.Time) time.Time {
	if x.After(y) {
		return x
	}
	return y
}
