package assess

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/survey"
)

// judgeComponents finds what vouches for each component, and states a gap for the targets that nothing does.
func judgeComponents(ix *index, out *collector) {
	// One release can be installed many times, and has one gap.
	stated := map[string]kube.Set{}
	for _, c := range ix.survey.Components {
		judged := Component{Software: softwareOf(c), Bases: basesOf(ix, c), Gap: componentGapKey(c)}
		libraries := judgeLibraries(ix, out, c, LibraryUse{Component: true})
		failing := judged.Failing
		libraries.weigh(c, &judged.Bases)
		confirmed := judgeTrials(ix, out, c, &judged)
		for minor := range confirmed {
			judged.Failing |= kube.Only(minor)
		}
		out.result.Components = append(out.result.Components, judged)

		gap := Gap{Key: judged.Gap, Kind: GapComponent, Scope: Scope(path.Join(string(GapComponent), c.Name))}
		if c.Object != nil {
			gap.Location = c.Object.Location
		}
		var finding string
		var fails kube.Set
		if c.AddOn != nil {
			finding, fails = judgeAddOn(ix, out, c, failing)
		}
		open := ix.horizon &^ kube.Only(ix.Running) &^ judged.vouched() &^ stated[gap.Key] & renderedFor(c)
		if c.Use() == inventory.SwitchedOff {
			continue
		}
		stated[gap.Key] |= open
		open &^= libraries.stateFaults(ix, out, c, &judged, gap, open&^fails)
		for minor := range (open & judged.Failing &^ failing).Minors() {
			gap.Shown, gap.Hides, gap.Finding, open = kube.Only(minor), kube.Only(minor), confirmed[minor], open&^kube.Only(minor)
			out.result.Gaps = append(out.result.Gaps, out.words.gap(gap, phrase.Of("component-fails", judged.Title()), phrase.Of("take-other-images", c.Name, minor)))
		}
		for _, part := range unvouched(ix, c, &judged, &libraries, open, fails) {
			out.result.Gaps = append(out.result.Gaps, part.state(out, gap, finding))
		}
	}
	judgeClients(ix, out)
}

func basesOf(ix *index, c *survey.Component) (b Bases) {
	if c.Managed || c.Shipped {
		b.Provider = kube.All
	}
	if c.AddOn == nil {
		return b
	}
	b.Maker, b.Client = ix.Catalog.VouchedByMakers(c.AddOn, c.Release), c.VouchedByClient(c.Release)
	b.Failing = kube.All &^ c.Works(c.Release)
	if c.Managed {
		// A limit only says that the provider will bring another release.
		b.Failing = c.Fails(c.Release)
	}
	return b
}

// componentGapKey is the same for one release in every cluster, and differs for any other release.
func componentGapKey(c *survey.Component) string {
	identity := []string{string(GapComponent), c.Name, c.Version}
	if c.AddOn == nil || !c.Release.Known() {
		// Any software may have such a name, and a tag such as latest names no release. Mirrors change the rest of the path.
		image := c.MainImage()
		repository, tag := survey.SplitImage(image)
		identity = append(identity, path.Base(repository), tag)
		if c.Declared != nil {
			identity = append(identity, c.Declared.Version, c.Declared.Digest)
		} else if !c.Release.Known() {
			_, pinned, _ := strings.Cut(image, "@")
			identity = append(identity, cmp.Or(pinned, c.Digests[image]))
		}
	}
	return keyWithTarget(key(identity...), 0)
}

// gapPart is the targets of a component's gap that share their words.
type gapPart struct {
	targets     kube.Set
	reason, fix *phrase.Phrase
	// fails is set where a finding says that the component fails, or is unsupported.
	fails bool
}

// state words the part. finding is the one that says that the component fails, if any does.
func (p *gapPart) state(out *collector, gap Gap, finding string) Gap {
	gap.Shown, gap.Hides, gap.Finding = p.targets, p.targets, ""
	if p.fails {
		gap.Finding = finding
	}
	return out.words.gap(gap, p.reason, p.fix)
}

// unvouched says for each of the targets why nothing vouches for a component, and how to settle that.
func unvouched(ix *index, c *survey.Component, judged *Component, libraries *judgedLibraries, targets, fails kube.Set) []gapPart {
	words := func(target kube.Minor) (reason, fix *phrase.Phrase) {
		reason, fix = libraries.whyNot(ix, c, target)
		return whyUnvouched(ix, c, judged, target).Then(reason), howToVouch(ix, c, judged, target, fix)
	}
	if c.AddOn == nil && !libraries.complete && targets != 0 {
		reason, fix := words(targets.First())
		return []gapPart{{targets: targets, reason: reason, fix: fix}}
	}
	return partsOf(ix, targets, fails, words)
}

// partsOf groups targets by their words.
func partsOf(ix *index, targets, fails kube.Set, words func(kube.Minor) (reason, fix *phrase.Phrase)) (parts []gapPart) {
	for targets != 0 {
		target := targets.First()
		alike := kube.Only(target)
		if target > ix.Catalog.Newest+1 {
			alike = targets & fails // Only a finding tells these apart.
			if !fails.Has(target) {
				alike = targets &^ fails
			}
		}
		targets &^= alike
		part := gapPart{targets: alike, fails: fails.Has(target)}
		part.reason, part.fix = words(target)
		i := slices.IndexFunc(parts, func(other gapPart) bool {
			return other.fails == part.fails && other.fix.Equal(part.fix) && other.reason.Equal(part.reason)
		})
		if i < 0 {
			parts = append(parts, part)
		} else {
			parts[i].targets |= alike
		}
	}
	return parts
}

var componentReasons = map[survey.Reason]*phrase.Phrase{
	survey.ClusterRights: phrase.Of("has-cluster-rights"), survey.BacksWebhook: phrase.Of("backs-webhook"), survey.BacksAPI: phrase.Of("backs-api"),
	survey.BacksCSI: phrase.Of("backs-csi"), survey.NodeAgent: phrase.Of("is-node-agent"),
}

func titleOf(c *survey.Component, judged *Component) *phrase.Phrase {
	if c.Namespace != "" {
		return phrase.Of("in-namespace", judged.Title(), c.Namespace)
	}
	return phrase.Quote(judged.Title())
}

func whyUnvouched(ix *index, c *survey.Component, judged *Component, target kube.Minor) *phrase.Phrase {
	title := titleOf(c, judged)
	if c.AddOn == nil {
		reason := phrase.Of("component-uncatalogued", title).Then(phrase.Quote(c.Seen))
		for _, why := range c.Why {
			reason = reason.Then(componentReasons[why])
		}
		return reason
	}
	line := c.LineOf(c.Release)
	switch {
	case judged.Failing.Has(target):
		return phrase.Of("component-fails", title)
	case !c.Release.Known() && c.Declared != nil:
		return phrase.Of("component-version-open", title).Then(phrase.Quote(c.Seen))
	case !c.Release.Known():
		return phrase.Of("component-release-unknown", title).Then(phrase.Quote(c.Seen))
	case line == nil:
		return phrase.Of("component-unlisted", title, cmp.Or(c.Checked.String(), ix.Catalog.Date))
	case c.Line(c.Release) != nil && !line.Set().Has(target):
		return phrase.Of("component-out-of-range", title, line.Window)
	case line.ClientGo.Known() && (c.Claim == "" || line.Ranged()):
		return phrase.Of("component-client-old", title, line.ClientMinor())
	case line.Ranged():
		return phrase.Of("component-predates-target", title)
	}
	return phrase.Of("component-no-range", title)
}

// howToVouch lists the ways to settle a gap, best first. byLibrary is the way to the client basis, if there is one.
func howToVouch(ix *index, c *survey.Component, judged *Component, target kube.Minor, byLibrary *phrase.Phrase) (ways *phrase.Phrase) {
	switch {
	case c.AddOn == nil:
	case !c.Release.Known() && c.Declared != nil && c.Declared.Kind == inventory.DeclaresRelease:
		ways = phrase.Of("pin-release")
	case !c.Release.Known() && c.Declared != nil && c.Declared.Kind == inventory.DeclaresChart && survey.IsExact(c.Declared.Version):
		ways = phrase.Of("fetch-it")
	case !c.Release.Known() && c.Declared != nil:
		ways = phrase.Of("pin-version")
	case !c.Release.Known():
		ways = phrase.Of("name-release")
	case c.Injected:
		ways = restartSidecars(c)
	default:
		if release := ix.Catalog.NearestVouched(c.AddOn, c.Release, ix.Running, target); release.Known() && !c.Managed {
			ways = phrase.Of("take-vouched", c.Name, release).Then(route(c.AddOn, c.Release, release))
		} else if c.Retired != "" {
			ways = phrase.Quote(c.Retired)
		} else {
			ways = phrase.Of("look-for-release", cmp.Or(c.ReleaseNotes, c.Source))
		}
	}
	switch {
	case judged.Failing.Has(target):
		return ways
	case judged.Idle:
		ways = phrase.Of("remove-if-unused").Then(ways)
	}
	if ways = ways.Then(byLibrary); ways == nil {
		return phrase.Of("vouch")
	}
	return ways.Then(phrase.Of("or-vouch"))
}
