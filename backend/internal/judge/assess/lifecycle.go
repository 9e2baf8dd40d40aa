package assess

import (
	"cmp"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/remedy"
)

// The rules about API versions.
const (
	// RuleAPIVersion is an object that is written through a version that a move loses.
	RuleAPIVersion Rule = "api-version"
	// RuleLostKind is an object of which no version survives a move.
	RuleLostKind Rule = "lost-kind"
	// RuleAPICall is a client that calls a version that a move loses.
	RuleAPICall Rule = "api-call"
)

// lifecycle is what becomes of one kind at one version. Every sort of evidence is judged
// against it, for built-in and custom resources alike.
type lifecycle struct {
	// rule is that of findings about objects.
	rule   Rule
	window kube.Window
	// effect holds for a writer or caller that is certain.
	effect    Effect
	problem   *phrase.Phrase
	reference string
	// changes says what to move to. The first also holds for targets that none names.
	changes []change
	// unserved is set if the running server refuses the version already.
	unserved bool
	// addOn names the add-on that drops the version, if one does.
	addOn string
}

// change is the way off a version, for some targets.
type change struct {
	targets     kube.Set
	replacement string
	step        *phrase.Phrase
	// automatic is set if `headway fix` can make the change today.
	automatic bool
	// waits is set where nothing has to change, as the version is yet to arrive.
	waits bool
	// firstStop is set where the replacement does not last to the target: it is the minor to convert for.
	firstStop kube.Minor
}

// lifecycle returns nil for a version that no target has anything against.
func (ix *index) lifecycle(apiVersion, kind string) *lifecycle {
	return ix.version(apiVersion, kind).lifecycle()
}

func findLifecycle(ix *index, apiVersion, kind string) (life *lifecycle) {
	if api := ix.Catalog.Resolve(apiVersion, kind); api != nil && (api.Resource != "" || ix.api(apiVersion, kind) == nil) {
		life = builtinLifecycle(ix, api)
	} else {
		life = customLifecycle(ix, apiVersion, kind)
	}
	if life == nil || life.effect.reach(ix.Running)&ix.horizon == 0 {
		return nil
	}
	return life
}

func builtinLifecycle(ix *index, api *catalog.API) *lifecycle {
	life := &lifecycle{rule: RuleAPIVersion, window: api.Window(), reference: api.Source}
	works := life.window.Set()
	// Discovery has the last word on the running version: a server can switch versions on and off.
	switch {
	case ix.api(api.APIVersion, api.Kind) != nil:
		works |= kube.Only(ix.Running)
	case ix.unserved(api.APIVersion, api.Kind) && !api.Traceless:
		works &^= kube.Only(ix.Running)
	}
	life.unserved = ix.Running != 0 && !works.Has(ix.Running)
	life.effect = failingOutside(ix, works)
	switch {
	case api.Deprecated == 0:
	case api.Removed == 0:
		life.effect.Notes = kube.From(api.Deprecated)
	default:
		life.effect.Warns = kube.From(api.Deprecated)
	}
	life.problem = phrase.Of("version-fate", api.APIVersion, api.Kind, fate(ix, api, life.unserved))
	life.changes = changesFrom(ix, api, life.effect.reach(ix.Running)&ix.horizon)
	return life
}

// failingOutside is the effect of something that works on those minors alone. An end that lies
// past the newest release is only a plan.
func failingOutside(ix *index, works kube.Set) Effect {
	fails := kube.All &^ works
	if works.Has(ix.Catalog.Newest) {
		planned := fails & kube.From(ix.Catalog.Newest)
		return Effect{Fails: fails &^ planned, MayFail: planned}
	}
	return Effect{Fails: fails}
}

func fate(ix *index, api *catalog.API, unserved bool) *phrase.Phrase {
	var since, until *phrase.Phrase
	if api.Introduced > ix.horizon.First() {
		since = phrase.Of("not-yet-served", api.Introduced)
	}
	switch {
	case unserved && api.Window().Set().Has(ix.Running):
		return phrase.Of("switched-off")
	case api.Removed > ix.Catalog.Newest:
		until = phrase.Of("removal-planned", api.Removed)
	case api.Removed != 0 && api.Removed <= ix.Running:
		until = phrase.Of("was-removed", api.Removed)
	case api.Removed != 0:
		until = phrase.Of("is-removed", api.Removed)
	case api.Deprecated != 0:
		until = phrase.Of("only-deprecated", api.Deprecated)
	}
	// With no running version, an introduction long ago is not worth a word.
	if since != nil && until != nil && ix.Running != 0 {
		return phrase.Of("both-fates", until, since)
	}
	return cmp.Or(until, since)
}

// evidence is one observation of a version in use.
type evidence struct {
	seen *phrase.Phrase
	// reason says why it is believed or, if doubted is set, why it is not.
	reason  *phrase.Phrase
	doubted bool
	mark    string
}

func (e evidence) doubt(reason *phrase.Phrase) evidence {
	e.reason, e.doubted = reason, true
	return e
}

// judged returns the finding for an origin's use of a version, without its remedy.
func judged(subject inventory.Ref, life *lifecycle, from origin, e evidence) draft {
	f := draft{
		Rule: life.rule, Ref: subject, Writer: from.writer, Cause: from.cause,
		problem: life.problem, seen: e.seen, reason: e.reason, Mark: e.mark,
		Reference: life.reference, Window: life.window, Effect: life.effect,
	}
	if e.doubted {
		f.Effect = f.Effect.doubted()
	}
	return f
}

// advise gives a finding the remedy for each of a lifecycle's changes.
func (f *draft) advise(life *lifecycle, fix func(change) remedy.Remedy) {
	for i, c := range life.changes {
		if i == 0 {
			f.fix = fix(c)
		} else {
			f.fixes = append(f.fixes, targetFix{c.targets, fix(c)})
		}
	}
}
