package ingest

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestASweepWaitsForReportsButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Service
		pause := func() time.Duration {
			began := time.Now()
			s.giveWay(longestPause)
			return time.Since(began)
		}
		assert.Zero(t, pause())
		s.reporting.Add(1)
		assert.Equal(t, longestPause, pause())
		time.AfterFunc(longestPause/4, func() { s.reporting.Add(-1) })
		assert.InDelta(t, longestPause/4, pause(), float64(time.Millisecond))
	})
}
