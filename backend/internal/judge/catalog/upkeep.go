package catalog

import (
	"slices"
	"time"
)

func (l *Line) ended(now time.Time) bool {
	return !l.EndOfLife.IsZero() && !now.Before(l.EndOfLife.AddDate(0, 0, 1))
}

// Ended reports whether a release is past the end of life that its makers state.
func (a *AddOn) Ended(release Release, now time.Time) bool {
	line := a.LineOf(release)
	return line != nil && line.ended(now)
}

// Unmaintained reports whether a release has ended, or has no known end of life while a later one has reached its own.
func (a *AddOn) Unmaintained(release Release, now time.Time) bool {
	if line := a.LineOf(release); line == nil || !line.EndOfLife.IsZero() {
		return a.Ended(release, now)
	}
	return slices.ContainsFunc(a.Releases, func(later Line) bool { return release.Before(later.Release) && later.ended(now) })
}
