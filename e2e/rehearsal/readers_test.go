package rehearsal

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCountersTellASweepFromAReaderUntilTheyAreReset(t *testing.T) {
	t.Parallel()
	m := moves[2]
	cluster, auditLog := startAudited(t, m.from)
	made := time.Now()
	cluster.Apply(t, readersMayRead)
	client := &stage{T: t, move: m, cluster: cluster, name: "client"}
	service := newService(t, cluster, m.to)
	expect := func(want, cause string) {
		t.Helper()
		answer := scanAll(t, cluster, m.to)
		assert.Equal(t, want, answer.Verdict)
		assert.Contains(t, fmt.Sprint(answer.Gaps), cause)
		service.report(t)
		assert.Equal(t, want, service.verdict())
	}
	expect("ready", "")

	require.NoError(t, both(sweep(), sweep())(client))
	expect("unknown", "lists whatever discovery offers")
	assert.Equal(t, "ready", scanAll(t, cluster, m.to, "--audit-log", auditLog).Verdict)
	service.audit(t, auditLog)
	assert.Equal(t, "ready", service.verdict())

	// The audit policy leaves this user out, so the sweep in the log must not pass for it.
	require.NoError(t, both(read("admin", polledAt), read("admin", polledAt))(client))
	expect("blocked", "")

	// A server dates its start up to two seconds early, and this one must not seem as old as the cluster.
	time.Sleep(time.Until(made.Add(3 * time.Second)))
	cluster.Restart(t, m.from)
	answer := scanAll(t, cluster, m.to)
	assert.Equal(t, "unknown", answer.Verdict)
	assert.Contains(t, fmt.Sprint(answer.Gaps), "cover less than a day")
	service.report(t)
	assert.Equal(t, "blocked", service.verdict())
}
