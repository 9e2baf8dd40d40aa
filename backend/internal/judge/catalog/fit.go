package catalog

import (
	"slices"

	"headway/backend/internal/judge/kube"
)

// Works returns the minors that no hard limit and no known failure rules out for a release.
func (a *AddOn) Works(release Release) kube.Set {
	works := kube.All
	for _, limit := range a.Limits {
		if limit.concerns(release) {
			works &= limit.Set()
		}
	}
	return works &^ a.Fails(release)
}

// Fails returns the minors on which a release is known to fail.
func (a *AddOn) Fails(release Release) (fails kube.Set) {
	for i := range a.Failures {
		if a.Failures[i].concerns(release) {
			fails |= a.Failures[i].Set()
		}
	}
	return fails
}

// FailuresOf returns the known failures of a release.
func (a *AddOn) FailuresOf(release Release) []Failure {
	return slices.DeleteFunc(slices.Clone(a.Failures), func(failure Failure) bool { return !failure.concerns(release) })
}

// Fits returns the minors that a release works on and states in its range, if its makers state ranges.
func (a *AddOn) Fits(release Release) kube.Set {
	if a.Claim == "" {
		return a.Works(release)
	}
	if line := a.Line(release); line != nil {
		return line.Set() & a.Works(release)
	}
	return 0
}

// Predates reports whether a release is older than all that have a stated range.
func (a *AddOn) Predates(release Release) bool {
	oldest := a.OldestRange()
	return release.Known() && oldest != nil && release.Before(oldest.Release)
}

// FitsAtBest is Fits, except that a release older than all listed ones reaches as far as the oldest of them.
func (a *AddOn) FitsAtBest(release Release) kube.Set {
	if a.Predates(release) {
		return kube.Window{To: a.OldestRange().To}.Set() & a.Works(release)
	}
	return a.Fits(release)
}

// Candidates returns the releases that advice can name, oldest first: the start of each line, and each that ends a failure.
func (a *AddOn) Candidates() []Release {
	var releases []Release
	for _, line := range a.Releases {
		releases = append(releases, line.Release)
	}
	for _, failure := range a.Failures {
		if failure.Before.Known() {
			releases = append(releases, failure.Before)
		}
	}
	slices.SortFunc(releases, Release.Compare)
	return releases
}

// Covered returns the minors that some release fits. An open range reaches no further than a later release's closed one.
func (c *Catalog) Covered(a *AddOn) kube.Set {
	var open, closed kube.Set
	for _, o := range c.offersOf(a) {
		if o.to != 0 {
			open, closed = open&^kube.From(o.to+1), closed|o.fits
		} else {
			open |= o.fits
		}
	}
	return open | closed
}

// Nearest returns the release closest to installed that fits all of the minors: a later
// one for an upgrade, an earlier one for a rollback. It is unknown if there is none.
func (c *Catalog) Nearest(a *AddOn, installed Release, minors kube.Set, rollback bool) Release {
	return nearest(c.offersOf(a), installed, rollback, func(o *offer) bool { return o.fits&minors == minors })
}

// NearestVouchedFor is Nearest among the releases that have a basis for a target.
func (c *Catalog) NearestVouchedFor(a *AddOn, installed Release, minors kube.Set, target kube.Minor, rollback bool) Release {
	return nearest(c.offersOf(a), installed, rollback, func(o *offer) bool { return o.fits&minors == minors && o.vouched.Has(target) })
}

// NearestVouched returns the release to take so that a target has a basis: if possible, one that fits the running version too.
func (c *Catalog) NearestVouched(a *AddOn, installed Release, running, target kube.Minor) Release {
	rollback := target < a.Fits(installed).First()
	if release := c.NearestVouchedFor(a, installed, kube.Only(running), target, rollback); release.Known() {
		return release
	}
	return c.NearestVouchedFor(a, installed, 0, target, rollback)
}

// Vouched returns the minors for which a release has a basis in the catalog.
func (c *Catalog) Vouched(a *AddOn, release Release) kube.Set {
	return (c.VouchedByMakers(a, release) | a.VouchedByClient(release)) &^ c.clientFails(a, release)
}

// VouchedByMakers returns the minors that the stated range of a release covers. An open range covers only
// those that existed when the release was made.
func (c *Catalog) VouchedByMakers(a *AddOn, release Release) kube.Set {
	line := a.Line(release)
	switch {
	case line == nil:
		return 0
	case line.To == 0 && !line.Date.IsZero():
		return a.Fits(release) &^ kube.From(c.NewestOn(line.Date)+1)
	}
	return a.Fits(release)
}

// VouchedByClient returns the minors that the client-go in a release was made for, and the one after, since
// it ignores fields that it does not know.
func (a *AddOn) VouchedByClient(release Release) kube.Set {
	line := a.LineOf(release)
	if line == nil || !line.ClientGo.Known() {
		return 0
	}
	return a.Unbounded(release) &^ kube.From(line.ClientMinor()+2)
}

// Unbounded returns the minors for which a client library can vouch for a release: where the makers state
// no upper bound, and before an advisory range, which is only the newest minors that they test.
func (a *AddOn) Unbounded(release Release) (unbounded kube.Set) {
	line := a.LineOf(release)
	if line == nil {
		// A release that is newer than the catalog is taken to leave its range open, if the last one did.
		if last := len(a.Releases) - 1; last >= 0 && a.Releases[last].Ranged() && a.Releases[last].To == 0 && a.Releases[last].Last().Before(release) {
			return a.Releases[last].Set() & a.Works(release)
		}
		return a.Fits(release)
	}
	if line.To == 0 {
		unbounded = a.Fits(release)
	}
	if a.Claim == Advisory && line.From != 0 {
		unbounded |= a.Works(release) &^ kube.From(line.From)
	}
	return unbounded
}

// ClientMinor returns the Kubernetes minor that the line's client-go was made for. That has to be known.
func (l *Line) ClientMinor() kube.Minor {
	return kube.Minor(min(l.ClientGo.minor(), uint64(kube.MaxMinor)))
}

// Names returns releases as text.
func Names(releases []Release) (names []string) {
	for _, release := range releases {
		names = append(names, release.String())
	}
	return names
}

// StopsBetween returns the releases that the makers require between two others. known is false
// where there are lines in between, and the makers do not say whether those can be skipped.
func (a *AddOn) StopsBetween(from, to Release) (stops []Release, known bool) {
	between := func(r Release) bool { return from.Before(r) && r.Before(to) && !r.sameLine(from) && !r.sameLine(to) }
	for i := 0; i < len(a.Releases) && (a.Skips == SkipsNone || a.Skips == SkipsWithinMajor); i++ {
		if r := a.Releases[i].Release; between(r) && (a.Skips == SkipsNone || !r.sameMajor(from) && !r.sameMajor(to)) {
			stops = append(stops, r)
		}
	}
	if a.Skips == SkipsWithinMajor {
		stops = slices.CompactFunc(stops, Release.sameMajor)
	}
	stops = append(stops, slices.DeleteFunc(slices.Clone(a.Stops), func(stop Release) bool { return !between(stop) })...)
	slices.SortFunc(stops, Release.Compare)
	return slices.CompactFunc(stops, Release.sameLine), a.Skips != "" || !from.Skips(to)
}
