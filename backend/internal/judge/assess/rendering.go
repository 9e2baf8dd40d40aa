package assess

import (
	"slices"

	"headway/agent/inventory"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/survey"
)

// rendering is how a finding's object came out of a chart or an overlay. It is zero for any other.
type rendering struct {
	// absent holds the minors for which its chart renders it otherwise, or not at all.
	absent kube.Set
	via    string
	use    inventory.Use
}

func renderingOf(object *inventory.Object) rendering {
	r := rendering{via: object.Via, use: object.Use}
	if object.Minors != 0 {
		r.absent = kube.All &^ kube.Set(object.Minors)
	}
	return r
}

// narrow keeps a finding to the minors on which its object is deployed.
func (r rendering) narrow(f *draft, running kube.Minor) {
	e := &f.Effect
	e.Fails, e.MayFail, e.Warns, e.Notes = e.Fails&^r.absent, e.MayFail&^r.absent, e.Warns&^r.absent, e.Notes&^r.absent
	if r.use != inventory.Used && !slices.Contains(aboutAVersion, f.Rule) {
		f.Effect = Effect{} // Only its type is known.
	}
	// A custom resource's version seldom fails for certain, since that depends on its add-on's release.
	fails := e.Fails | e.MayFail
	if f.Rule == RuleCustomVersion {
		fails |= e.Warns
	}
	switch r.use {
	case inventory.SwitchedOff:
		f.Effect, f.reason = Effect{Notes: Effect{Fails: fails, Unapplied: true}.Grade(running).Blocker, Unapplied: true}, phrase.Of("template-off")
	case inventory.MaybeUsed:
		f.Effect, f.reason = Effect{MayFail: fails, Unapplied: true}, phrase.Of("template-maybe-used")
	case inventory.Used:
		if r.via != "" {
			f.seen = f.seen.Then(phrase.Of("rendered-via", r.via))
		}
	}
}

// renderedFor returns the minors on which a component is deployed.
func renderedFor(c *survey.Component) kube.Set {
	if len(c.Workloads) == 0 {
		return kube.All
	}
	absent := kube.All
	for _, workload := range c.Workloads {
		absent &= renderingOf(workload).absent
	}
	return kube.All &^ absent
}
