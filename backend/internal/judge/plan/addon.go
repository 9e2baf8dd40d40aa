package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/markup"
	"headway/backend/internal/judge/survey"
)

// Fit is how an add-on's release stands on the target.
type Fit string

// The fits.
const (
	// InRange is inside the range that its makers state, and Untested outside one that is only what they test.
	InRange     Fit = "in-range"
	Untested    Fit = "untested"
	Unsupported Fit = "unsupported"
	// Managed is upgraded by the provider.
	Managed Fit = "managed"
	// NoRange is an add-on whose makers state none, and UnknownFit a release or target that the catalog has none for.
	NoRange    Fit = "no-range"
	UnknownFit Fit = "unknown"
)

// AddOn is an installed add-on as it stands for the target.
type AddOn struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// Release is empty where it could not be told.
	Release string `json:"release"`
	Fit     Fit    `json:"fit" enum:"in-range,untested,unsupported,managed,no-range,unknown"`
	// Range is the Kubernetes versions that its makers state, such as "1.29 to 1.33".
	Range string `json:"range"`
	// Take is the release to be on at the target, where that is another.
	Take     string `json:"take"`
	Retired  string `json:"retired,omitempty"`
	Evidence string `json:"evidence"`
	Source   string `json:"source"`
	// Checked is the date of that source, and EndOfLife the last day on which the release is maintained.
	Checked   string `json:"checked,omitempty"`
	EndOfLife string `json:"endOfLife,omitempty"`
	Links
}

// Links are an add-on's pages about upgrading it.
type Links struct {
	UpgradeGuide string `json:"upgradeGuide,omitempty"`
	ReleaseNotes string `json:"releaseNotes,omitempty"`
}

// AddOnMove is a change of an add-on's release.
type AddOnMove struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	From      string `json:"from"`
	To        string `json:"to"`
	// Required is unset where the old release is merely untested.
	Required bool `json:"required"`
	// After is set where no release covers both ends of the step, so the move comes right after it.
	After bool `json:"after"`

	// Shipped is set where the provider has a release for each minor. To then says so in words.
	Shipped bool `json:"shipped,omitempty"`
	// Stops are the releases that its makers require on the way.
	Stops []string `json:"stops,omitempty"`
	// Charts has the chart's version for each stop and for To, as far as the catalog knows them.
	Charts []ChartVersion `json:"charts,omitempty"`
	// Notes say which versions of its custom resources go away on the way.
	Notes []string `json:"notes,omitempty"`
	Links

	fits kube.Set
	// mayStop is set where releases are skipped, and the makers do not say whether they can be.
	mayStop bool
	// forBasis is set where the old release fits, but nothing vouches for it.
	forBasis bool
	// injected is set for sidecars, which a restart takes straight to their add-on's release.
	injected bool
}

func newMove(installed *survey.Installation, from, to catalog.Release) AddOnMove {
	move := AddOnMove{
		Name: installed.Name, Namespace: installed.Namespace, From: from.String(), To: to.String(),
		Links: Links{installed.UpgradeGuide, installed.ReleaseNotes}, fits: installed.Fits(to), injected: installed.Injected,
	}
	if !move.injected {
		stops, known := installed.StopsBetween(from, to)
		move.Stops, move.mayStop = catalog.Names(stops), !known
		for _, release := range append(stops, to) {
			if chart := installed.ChartOf(release); chart.Known() && len(installed.Charts) > 0 {
				move.Charts = append(move.Charts, ChartVersion{Release: release.String(), Chart: installed.Charts[0], Version: installed.SpellChart(chart, "")})
			}
		}
		for _, drop := range installed.DroppedBetween(from, to) {
			move.Notes = append(move.Notes, markup.Join(" ", fmt.Sprintf("%s drops %s.", cmp.Or(drop.Unserved, drop.Removed),
				markup.Join(" ", strings.Join(drop.APIVersions, " and "), strings.Join(drop.Kinds, ", "))), drop.Note))
		}
	}
	return move
}

// ChartVersion is the first version of a chart that installs a release.
type ChartVersion struct {
	Release string `json:"release"`
	Chart   string `json:"chart"`
	Version string `json:"version"`
}

func (d *Draft) planAddOns(p *Plan) {
	for _, installed := range d.Survey.AddOns {
		view := AddOn{
			Name: installed.Name, Namespace: installed.Namespace, Release: installed.Release.String(), Fit: d.fit(installed),
			Retired: installed.Retired, Evidence: installed.Seen, Source: installed.Source, Checked: installed.Checked.String(),
			Links: Links{installed.UpgradeGuide, installed.ReleaseNotes},
		}
		if line := installed.LineOf(installed.Release); line != nil {
			view.EndOfLife = line.EndOfLife.String()
		}
		if line := installed.Line(installed.Release); line != nil {
			view.Range = line.String()
		}
		if component := d.componentOf(installed); !installed.Managed && !component.Shipped {
			taken := d.moveAddOn(installed, p.Steps)
			if component.Gap != "" {
				taken = cmp.Or(d.moveForBasis(installed, cmp.Or(taken, installed.Release), &p.Steps[len(p.Steps)-1]), taken)
			}
			view.Take = taken.String()
		}
		p.AddOns = append(p.AddOns, view)
	}
}

func (d *Draft) componentOf(installed *survey.Installation) answer.Component {
	for i := range d.Components {
		if c := &d.Components[i]; c.Name == installed.Name && c.Namespace == installed.Namespace && c.Evidence == installed.Seen {
			return *c
		}
	}
	return answer.Component{}
}

// moveForBasis adds a move to the last step if nothing vouches for the release that the others end on, and returns the release taken.
func (d *Draft) moveForBasis(installed *survey.Installation, release catalog.Release, last *Step) (next catalog.Release) {
	if !release.Known() || d.Catalog.Vouched(installed.AddOn, release).Has(d.Target) {
		return next
	}
	if next = d.Catalog.NearestVouched(installed.AddOn, release, last.From, d.Target); next.Known() {
		move := newMove(installed, release, next)
		move.forBasis, move.After = true, last.From != 0 && !move.fits.Has(last.From)
		last.AddOns = append(last.AddOns, move)
	}
	return next
}

// planShipped has each step followed by the provider's release of what it ships and does not move.
func (d *Draft) planShipped(steps []Step) {
	for _, c := range d.Components {
		from := cmp.Or(c.Version, "its present release")
		for i := 0; c.Shipped && !c.Managed && i < len(steps) && d.Running != d.Target; i++ {
			to := "the provider's release for " + steps[i].To.String()
			steps[i].AddOns = append(steps[i].AddOns, AddOnMove{Name: c.Name, Namespace: c.Namespace, From: from, To: to, Required: true, After: true, Shipped: true})
			from = to
		}
	}
}

func (d *Draft) fit(installed *survey.Installation) Fit {
	switch {
	case installed.Managed:
		return Managed
	case !installed.Works(installed.Release).Has(d.Target):
		return Unsupported
	case installed.Claim == "":
		return NoRange
	case installed.Fits(installed.Release).Has(d.Target):
		return InRange
	case installed.Line(installed.Release) == nil && !outOfReach(installed.AddOn, installed.Release, d.Target):
		return UnknownFit
	case installed.Claim != catalog.Supported:
		return Untested
	case d.Catalog.Covered(installed.AddOn).Has(d.Target):
		return Unsupported
	}
	return UnknownFit
}

// outOfReach reports whether a release is too old to be listed, and even the oldest listed one does not reach a minor.
func outOfReach(addOn *catalog.AddOn, release catalog.Release, minor kube.Minor) bool {
	return addOn.Predates(release) && !addOn.FitsAtBest(release).Has(minor)
}

// moveAddOn adds as few moves to the steps as keep the add-on in range, and returns the last release taken.
func (d *Draft) moveAddOn(installed *survey.Installation, steps []Step) (taken catalog.Release) {
	release := installed.Release
	for i := range steps {
		step := &steps[i]
		works := installed.Works(release).Has(step.To)
		unranged := installed.Claim == catalog.Advisory || installed.Line(release) == nil && !outOfReach(installed.AddOn, release, step.To)
		if installed.Fits(release).Has(step.To) || works && unranged {
			continue
		}
		next, after := d.nextRelease(installed.AddOn, release, steps[i:])
		if !next.Known() {
			// A finding speaks for the installed release, but none for one that the plan takes.
			if taken.Known() && installed.Fits(release).Has(step.From) {
				step.Warnings = append(step.Warnings, outgrown(installed, release, step.To))
			}
			continue
		}
		move := newMove(installed, release, next)
		move.Required, move.After = !works || installed.Claim == catalog.Supported, after
		step.AddOns = append(step.AddOns, move)
		release, taken = next, next
	}
	return taken
}

func outgrown(installed *survey.Installation, release catalog.Release, minor kube.Minor) Task {
	cause := assess.Cause{Kind: assess.CauseAddOn, Name: installed.Name, Version: installed.Release.String()}
	return Task{
		Cause: cause, CauseKey: cause.Key(), Findings: 1,
		Subjects: []string{subject(inventory.Ref{Kind: "AddOn", Namespace: installed.Namespace, Name: installed.Name})},
		Summary:  fmt.Sprintf("%s %s does not cover %s, and the catalog knows no release that does", installed.Name, release, minor),
		Fix:      cmp.Or(installed.Retired, "See "+installed.Source+" for others."),
	}
}

// nextRelease returns the release that covers the most of the steps ahead, if possible from before
// the first. It drops no custom resource version sooner than it must, since the fix for that comes in a later step.
func (d *Draft) nextRelease(addOn *catalog.AddOn, release catalog.Release, ahead []Step) (next catalog.Release, after bool) {
	for _, start := range []kube.Minor{ahead[0].From, ahead[0].To} {
		least := d.Catalog.Nearest(addOn, release, kube.Only(start)|kube.Only(ahead[0].To), d.rollback())
		for _, last := range slices.Backward(ahead) {
			ends := kube.Only(start) | kube.Only(last.To)
			for _, next = range []catalog.Release{d.Catalog.NearestVouchedFor(addOn, release, ends, last.To, d.rollback()), d.Catalog.Nearest(addOn, release, ends, d.rollback())} {
				if next.Known() && !addOn.DropsBetween(least, next) {
					return next, start != ahead[0].From
				}
			}
		}
	}
	return next, false
}
