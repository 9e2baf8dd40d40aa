package assess

import (
	"cmp"

	"headway/agent/inventory"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/remedy"
)

// lostKind returns the lifecycle of an object's kind if some move leaves no version of it.
func (ix *index) lostKind(object inventory.Ref) *lifecycle {
	return ix.version(object.APIVersion, object.Kind).lost()
}

func findLostKind(ix *index, apiVersion, kind string) *lifecycle {
	api := ix.Catalog.API(apiVersion, kind)
	if api == nil {
		return nil
	}
	var served, offered kube.Set
	for _, v := range api.Versions {
		offered |= v.Window().Set()
		if !v.OptIn || v.APIVersion == api.APIVersion || ix.api(v.APIVersion, api.Kind) != nil {
			served |= v.Window().Set()
		}
	}
	effect := failingOutside(ix, served|kube.Only(ix.Running))
	if api.OptIn {
		// Whoever switched this version on can switch on the next.
		effect.Fails, effect.MayFail = effect.Fails&^offered, effect.MayFail|effect.Fails&offered
	}
	if effect.reach(ix.Running)&ix.horizon == 0 {
		return nil
	}
	window := served.Window()
	return &lifecycle{
		rule: RuleLostKind, window: window, effect: effect, reference: api.Source,
		problem: phrase.Of("kind-lost", api.Kind, window),
		changes: []change{{step: cmp.Or(phrase.Quote(api.Instead), phrase.Of("delete-object"))}},
	}
}

func judgeExistence(ix *index, out *collector, object *inventory.Object, lost *lifecycle) {
	from := ix.originOf(object)
	f := judged(object.Ref, lost, from, evidence{
		seen:   phrase.Of("object-exists"),
		reason: phrase.Of("kind-not-served"),
	})
	f.Location, f.Owner = object.Location, ix.owner(object, from.source, object.Namespace)
	f.Scopes = []Scope{ix.objectScope(object.Ref)}
	f.fix = remedy.Remedy{Steps: lost.changes[0].step, Commands: []remedy.Command{remedy.Delete(liveObject(ix, object.Ref))}}
	out.add(f)
}
