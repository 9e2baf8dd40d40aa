package main

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/agent/collect"
	"headway/agent/inventory"
	"headway/agent/push"
)

// rig is an agent whose server gives the answers in turn, and then accepts everything.
type rig struct {
	agent
	collections int
	sent        []time.Time
	failures    []inventory.Report
}

func newRig(answers ...error) *rig {
	r := &rig{}
	r.log, r.rest = slog.New(slog.DiscardHandler), func() {}
	r.collect = func(context.Context) (*collect.Snapshot, error) {
		r.collections++
		return &collect.Snapshot{ClusterUID: "uid", Inventory: &inventory.Inventory{}}, nil
	}
	r.send = func(_ context.Context, report *inventory.Report, _ *inventory.Inventory) error {
		if report.Failure != "" {
			r.failures = append(r.failures, *report)
			return nil
		}
		if r.sent = append(r.sent, time.Now()); len(r.sent) <= len(answers) {
			return answers[len(r.sent)-1]
		}
		return nil
	}
	return r
}

var errDown = errors.New("connection refused")

func TestBacksOffAndThenKeepsToItsInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(errDown, errDown, errDown, &push.Refusal{Status: http.StatusTooManyRequests, RetryAfter: time.Minute})
		ctx, cancel := context.WithTimeout(t.Context(), 150*time.Minute)
		defer cancel()
		r.reportEvery(ctx, time.Hour)

		least := []time.Duration{time.Second, 2 * time.Second, 4 * time.Second, time.Minute, 54 * time.Minute, 54 * time.Minute}
		require.Len(t, r.sent, len(least)+1)
		for i, wait := range least {
			assert.WithinRange(t, r.sent[i+1], r.sent[i].Add(wait), r.sent[i].Add(wait*3/2))
		}
		assert.Equal(t, 3, r.collections, "a retry does not read the cluster again")
		assert.True(t, r.health.reported.Load())
	})
}

func TestReadsAgainIfItDidNotLearnWhichClusterItIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(&push.Refusal{Status: http.StatusConflict})
		named := r.collect
		r.collect = func(ctx context.Context) (*collect.Snapshot, error) {
			snapshot, err := named(ctx)
			if r.collections == 1 {
				snapshot.ClusterUID = ""
			}
			return snapshot, err
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		r.reportEvery(ctx, time.Hour)
		assert.Equal(t, 2, r.collections)
	})
}

func TestTellsTheServerWhyItGetsNoReport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(&push.Refusal{Status: http.StatusRequestEntityTooLarge}, &push.Refusal{Status: http.StatusConflict, Detail: "in Headway's words"})
		require.Error(t, r.reportOnce(t.Context()))
		require.Error(t, r.reportOnce(t.Context()))
		require.Len(t, r.failures, 1, "only a proxy's refusal is news to the server")
		assert.Contains(t, r.failures[0].Failure, "413")

		r.collect = func(context.Context) (*collect.Snapshot, error) { return nil, errors.New("refused the login") }
		ctx, cancel := context.WithTimeout(t.Context(), time.Second/2)
		defer cancel()
		r.reportEvery(ctx, time.Hour)
		require.Len(t, r.failures, 2)
		assert.Equal(t, []string{"uid", "refused the login"}, []string{r.failures[1].ClusterUID, r.failures[1].Failure})
	})
}

func TestAScriptsOwnVersionVariableIsNotAFlag(t *testing.T) {
	t.Setenv("HEADWAY_VERSION", "1.2.3")
	cmd := command()
	cmd.SetArgs([]string{"--interval=0s"})
	assert.ErrorContains(t, cmd.Execute(), "--interval must be at least 1s")
}

func TestStaysLiveWhileTheServerIsDownButNotWhileStuck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, stuckFrom, release := newRig(), time.Now().Add(24*time.Hour), make(chan struct{})
		defer close(release)
		r.send = func(context.Context, *inventory.Report, *inventory.Inventory) error {
			if time.Now().After(stuckFrom) {
				<-release
			}
			return errDown
		}
		go r.reportEvery(t.Context(), time.Hour)
		time.Sleep(24 * time.Hour)
		assert.True(t, r.health.live())
		assert.False(t, r.health.reported.Load())
		time.Sleep(3 * time.Hour)
		assert.False(t, r.health.live())
	})
}

func TestOnceRetriesOnlyWhatMayPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		busy, refused := &push.Refusal{Status: http.StatusServiceUnavailable}, &push.Refusal{Status: http.StatusUnauthorized}
		assert.NoError(t, newRig(errDown, busy).reportOnce(t.Context()))
		assert.ErrorIs(t, newRig(errDown, busy, errDown).reportOnce(t.Context()), errDown)
		assert.ErrorIs(t, newRig(refused).reportOnce(t.Context()), refused)
	})
}
