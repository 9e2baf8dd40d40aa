package catalog

import (
	"slices"
	"time"

	"headway/backend/internal/judge/kube"
)

// offer is one of an add-on's Candidates, with what advice asks of it for every target.
type offer struct {
	// last ends the release's line, and is what a rollback takes.
	release, last Release
	fits, vouched kube.Set
	// to ends its stated range, unless that is open.
	to kube.Minor
	// unmaintained is as of the catalog's date.
	unmaintained bool
}

// offersOf works them out once for each of the catalog's add-ons.
func (c *Catalog) offersOf(a *AddOn) (offers []offer) {
	if known, found := c.offers.Load(a); found {
		return known.([]offer)
	}
	date, _ := time.Parse(time.DateOnly, c.Date) // Without one, nothing has ended.
	for _, release := range a.Candidates() {
		o := offer{release: release, last: release, fits: a.Fits(release), vouched: c.Vouched(a, release), unmaintained: a.Unmaintained(release, date)}
		if line := a.LineOf(release); line != nil && line.Through.Known() {
			o.last = line.Through
		}
		if line := a.Line(release); line != nil {
			o.to = line.To
		}
		offers = append(offers, o)
	}
	if c.AddOn(a.Name) == a {
		c.offers.Store(a, offers)
	}
	return offers
}

// MaintainedAfter returns the first maintained release that fits all of the minors, in place of an offered one that has
// ended. It is unknown if that one has not, or if there is none.
func (c *Catalog) MaintainedAfter(a *AddOn, offered Release, minors kube.Set) Release {
	offers := c.offersOf(a)
	if !slices.ContainsFunc(offers, func(o offer) bool { return o.unmaintained && o.release == offered }) {
		return Release{}
	}
	return nearest(offers, offered, false, func(o *offer) bool { return !o.unmaintained && o.fits&minors == minors })
}

func nearest(offers []offer, installed Release, rollback bool, suits func(*offer) bool) (found Release) {
	for i := range offers {
		switch o := &offers[i]; {
		case !suits(o):
		case !rollback && installed.Before(o.release):
			return o.release
		case rollback && o.last.Before(installed):
			found = o.last
		}
	}
	return found
}
