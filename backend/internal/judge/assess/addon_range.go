package assess

import (
	"slices"

	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/remedy"
	"headway/backend/internal/judge/survey"
)

func aboutRange(ix *index, f draft, c *survey.Component) draft {
	installed, unapplied := &c.Installation, f.Effect.Unapplied
	f.Rule, f.Effect = RuleAddOn, rangeEffect(ix, installed)
	f.Window, f.problem, f.reason = describeRange(installed)
	failing := installed.Fails(installed.Release)
	if failing&ix.horizon != 0 {
		describeFailures(ix, &f, installed)
	}
	if !installed.Checked.IsZero() {
		f.reason = f.reason.Then(phrase.Of("source-dated", installed.Checked.Time))
	}
	// Where the catalog knows nothing against the release, its gap says so.
	known := knownToBeOutside(installed)
	f.Effect.Unapplied, f.Effect.Warns, f.Effect.Notes = unapplied, f.Effect.Warns&known, f.Effect.Notes&known
	switch {
	case c.Managed && failing&ix.horizon != 0:
		f.Effect.Warns, f.fix = failing, remedy.Remedy{Steps: phrase.Of("ask-provider")}
		return f
	case c.Managed:
		f.reason, f.fix = phrase.Of("provider-upgrades"), remedy.Remedy{Steps: phrase.Of("leave-to-provider")}
		return f
	case c.Shipped:
		f.Effect.Fails, f.Effect.Warns, f.Effect.Notes = kube.All&^installed.Works(installed.Release), 0, known
		f.fix = remedy.Remedy{Steps: phrase.Of("take-providers-release")}
		return f
	}
	if c.Injected {
		f.fix = remedy.Remedy{Steps: restartSidecars(c)}
		return f
	}
	early := unapplied && tooEarly(ix, installed.AddOn, installed.Release)
	if early {
		f.Effect.MayFail |= kube.Only(ix.Running)
		if isBump(ix, installed) {
			f.Effect.Fails |= kube.Only(ix.Running)
		}
	}
	if survey.Idle(installed.Object) {
		f.Effect, f.reason = f.Effect.doubted(), phrase.Of("scaled-to-zero")
	}
	doubtUse(&f, installed.Use())
	f.fix = remedy.Remedy{Steps: phrase.Of("take-working-release", installed.Name)}
	if early {
		if now := ix.Catalog.Nearest(installed.AddOn, installed.Release, kube.Only(ix.Running), true); now.Known() {
			f.fix = remedy.Remedy{Steps: phrase.Of("too-early", installed.Fits(installed.Release).First(), now)}
			return f
		}
	}
	covered := ix.Catalog.Covered(installed.AddOn)
	f.fixEach(f.Effect.reach(ix.Running)&ix.horizon&covered&^kube.From(ix.Catalog.Newest+2), func(target kube.Minor) remedy.Remedy {
		return releaseFor(ix, installed, target)
	})
	// A target past every release is still blocked by a minor on the way that one covers.
	if blocked := f.Effect.Grade(ix.Running).Blocker; blocked.Has(covered.Last()) && ix.Running < covered.Last() && covered.Last() < kube.MaxMinor {
		fix := releaseFor(ix, installed, covered.Last())
		fix.Steps = fix.Steps.Then(phrase.Of("no-later-release", covered.Last()+1, installed.Source))
		f.fixes = append(f.fixes, targetFix{kube.From(covered.Last() + 1), fix})
	}
	if installed.OldestRange() != nil {
		f.fixes = append(f.fixes, targetFix{kube.All &^ covered, remedy.Remedy{Steps: uncoveredSteps(installed)}})
	}
	return f
}

// tooEarly reports whether a release's range starts after the running minor.
func tooEarly(ix *index, addOn *catalog.AddOn, release catalog.Release) bool {
	return ix.Running != 0 && addOn.Claim != catalog.Advisory && ix.Running < addOn.Fits(release).First()
}

// isBump reports whether a change to files is what takes an add-on ahead of the running minor.
func isBump(ix *index, installed *survey.Installation) bool {
	return ix.Deployed != nil && !slices.ContainsFunc(ix.Deployed, func(was Software) bool {
		return was.Name == installed.Name && tooEarly(ix, installed.AddOn, catalog.ParseRelease(was.Version))
	})
}

func restartSidecars(c *survey.Component) *phrase.Phrase {
	return phrase.Of("restart-sidecars", c.SidecarsIn, c.Name)
}

// knownToBeOutside returns the minors that a limit, a failure or a stated range leaves out for a release.
func knownToBeOutside(installed *survey.Installation) kube.Set {
	if installed.Line(installed.Release) == nil && !installed.Predates(installed.Release) {
		return kube.All &^ installed.Works(installed.Release)
	}
	return kube.All &^ installed.FitsAtBest(installed.Release)
}

// describeFailures puts a release's known failures first, and keeps the words about its range where that leaves out more.
func describeFailures(ix *index, f *draft, installed *survey.Installation) {
	works := kube.All &^ installed.Fails(installed.Release)
	outside, rangeReason := knownToBeOutside(installed)&works&ix.horizon, f.reason
	f.Window, f.problem, f.reason = works.Window(), phrase.Of("addon-known-failure", installed.Name, installed.Release, (kube.All&^works).Window()), nil
	for _, failure := range installed.FailuresOf(installed.Release) {
		if failure.Set()&ix.horizon == 0 {
			continue
		}
		f.reason, f.Reference = f.reason.Then(phrase.Of("known-failure", failure.Summary)), failure.Source
		if failure.Before.Known() {
			f.reason = f.reason.Then(phrase.Of("fixed-in", failure.Before))
		}
	}
	if outside != 0 {
		f.Window = (kube.All &^ knownToBeOutside(installed)).Window()
		f.problem, f.reason = phrase.Of("and-out-of-range", f.problem, f.Window), f.reason.Then(rangeReason)
	}
}

// rangeEffect blocks on a hard limit, and on a support range where the move leads away from
// that range and another release covers the minor.
func rangeEffect(ix *index, installed *survey.Installation) Effect {
	fits := installed.Fits(installed.Release)
	effect := Effect{Fails: kube.All &^ installed.Works(installed.Release), Warns: kube.All &^ fits}
	switch {
	case installed.Managed:
		return Effect{Notes: effect.Warns}
	case installed.Claim == catalog.Advisory:
		effect.Warns, effect.Notes = 0, effect.Warns
	case installed.Claim == catalog.Supported && installed.FitsAtBest(installed.Release) != 0:
		effect.Fails |= leaving(ix, installed.FitsAtBest(installed.Release)) & ix.Catalog.Covered(installed.AddOn)
	}
	return effect
}

// leaving returns the minors outside a window that lie further from it than the running one does.
// Being unsupported is not failing, so the running minor is never among them.
func leaving(ix *index, window kube.Set) kube.Set {
	if ix.Running != 0 {
		window |= kube.Only(ix.Running)
	}
	return kube.All &^ kube.Between(window.First(), window.Last())
}

func describeRange(installed *survey.Installation) (window kube.Window, problem, reason *phrase.Phrase) {
	name, release := installed.Name, installed.Release
	works, line := installed.Works(installed.Release), installed.Line(installed.Release)
	switch {
	case line == nil && works != kube.All:
		window = works.Window()
		problem = phrase.Of("addon-fails", name, release, window)
		if installed.Claim != "" {
			problem = phrase.Of("addon-fails-unlisted", name, release, window)
		}
		return window, problem, phrase.Of("hard-limit")
	case installed.Predates(installed.Release) && installed.OldestRange().To != 0:
		oldest := installed.OldestRange()
		return kube.Window{To: oldest.To}, phrase.Of("addon-too-old", name, release, oldest.Release, oldest.To), phrase.Of("older-than-catalog")
	case line == nil:
		return window, nil, nil
	case installed.Claim == catalog.Supported:
		return line.Window, phrase.Of("addon-unsupported", name, release, line.Window), phrase.Of("supported-range")
	}
	return line.Window, phrase.Of("addon-untested", name, release, line.Window), phrase.Of("tested-range")
}

func uncoveredSteps(installed *survey.Installation) *phrase.Phrase {
	if installed.Retired != "" {
		return phrase.Of("no-release-covers").Then(phrase.Quote(installed.Retired))
	}
	ranges := installed.Ranges()
	newest := ranges[len(ranges)-1]
	return phrase.Of("no-known-release", installed.Name, newest.Last(), newest.Window, installed.Source)
}

// releaseFor names the nearest release that covers the target, and if possible the running version too.
func releaseFor(ix *index, installed *survey.Installation, target kube.Minor) remedy.Remedy {
	fits := installed.Fits(installed.Release)
	back := target < fits.First()
	nearest := func(minors kube.Set) catalog.Release {
		if vouched := ix.Catalog.NearestVouchedFor(installed.AddOn, installed.Release, minors, target, back); vouched.Known() {
			return vouched
		}
		return ix.Catalog.Nearest(installed.AddOn, installed.Release, minors, back)
	}
	move := phrase.Code("upgrade-addon")
	if back {
		move = "take-addon-back"
	}
	minors := kube.Only(ix.Running) | kube.Only(target)
	release := nearest(minors)
	steps, check := phrase.Of(move, installed.Name, release, minors), phrase.Of("check-release", installed.Source, target)
	if !release.Known() {
		minors = kube.Only(target)
		release = nearest(minors)
		steps = phrase.Of(move, installed.Name, release, minors).Then(phrase.Of("follow-plan", ix.Running))
	}
	switch {
	case !release.Known():
		return remedy.Remedy{Steps: check}
	case back && target >= ix.Running && ix.Running != 0:
		return remedy.Remedy{Steps: phrase.Of("carry-on", fits.First(), release)}
	}
	steps = steps.Then(route(installed.AddOn, installed.Release, release))
	if maintained := ix.Catalog.MaintainedAfter(installed.AddOn, release, minors); maintained.Known() && !back {
		steps = steps.Then(phrase.Of("or-take-maintained", release, maintained))
	}
	return remedy.Remedy{Replacement: release.String(), Steps: steps.Then(phrase.Quote(installed.Retired))}
}

// route says which releases an upgrade has to pass through, and where to read of it.
func route(addOn *catalog.AddOn, from, to catalog.Release) (steps *phrase.Phrase) {
	stops, known := addOn.StopsBetween(from, to)
	if len(stops) > 0 {
		steps = phrase.Of("by-way-of", catalog.Names(stops))
	} else if !known {
		steps = phrase.Of("may-need-stops")
	}
	return steps.Then(links(addOn))
}

func links(addOn *catalog.AddOn) (steps *phrase.Phrase) {
	if addOn.UpgradeGuide != "" {
		steps = phrase.Of("upgrade-guide", addOn.UpgradeGuide)
	}
	if addOn.ReleaseNotes != "" {
		steps = steps.Then(phrase.Of("release-notes", addOn.ReleaseNotes))
	}
	return steps
}
