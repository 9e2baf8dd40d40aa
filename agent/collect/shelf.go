package collect

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/flate"
	"k8s.io/apimachinery/pkg/types"

	"headway/agent/inventory"
	"headway/agent/vitals"
)

var podsAPI = inventory.API{APIVersion: "v1", Kind: "Pod", Resource: "pods", Namespaced: true, Preferred: true}

// shelved is the record of a Helm release, or of a pod that only health has a use for.
type shelved struct {
	Namespace, Name, ResourceVersion string

	Pod     *vitals.Pod       `json:",omitzero"`
	Release *inventory.Source `json:",omitzero"`
	Problem string            `json:",omitzero"`
}

// Rest packs what is known of pods and releases until the next run. They are much alike, so that takes a fraction of the memory.
func (c *Collector) Rest() {
	for _, api := range []inventory.API{podsAPI, secrets, configMaps} {
		if c.shelves[api] == nil && len(c.earlier[api]) > 0 {
			c.earlier[api], c.shelves[api] = shelve(c.earlier[api])
		}
	}
	for api, all := range c.earlier {
		if all != nil {
			c.earlier[api] = all.compact()
		}
	}
}

// compact keys each record by the name that it holds anyway. The names from the last list lie among
// that list's garbage, whose pages they would keep from being returned.
func (r records) compact() records {
	compacted := make(records, len(r))
	for name, kept := range r {
		if kept.description != nil {
			name = types.NamespacedName{Namespace: kept.description.Object.Namespace, Name: kept.description.Object.Name}
		}
		compacted[name] = kept
	}
	return compacted
}

// shelve leaves out a release's sign, which each run takes anew.
func shelve(all records) (rest records, shelf []byte) {
	var packed bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.BestSpeed) // It fails only for an unknown level.
	var encoded bytes.Buffer
	rest = records{}
	for name, r := range all {
		pod, _ := r.sign.(*vitals.Pod)
		encoded.Reset()
		if r.description != nil || json.MarshalWrite(&encoded, &shelved{name.Namespace, name.Name, r.resourceVersion, pod, r.source, r.problem}) != nil {
			rest[name] = r
		} else {
			_, _ = encoded.WriteTo(packer) // A buffer takes everything.
		}
	}
	_ = packer.Close()
	return rest, bytes.Clone(packed.Bytes())
}

// unshelve undoes Rest. An object that it did not bring back would only be read again.
func (c *Collector) unshelve() {
	for api, shelf := range c.shelves {
		for decoder := jsontext.NewDecoder(flate.NewReader(bytes.NewReader(shelf))); ; {
			var one shelved
			if json.UnmarshalDecode(decoder, &one) != nil {
				break
			}
			r := &record{resourceVersion: one.ResourceVersion, source: one.Release, problem: one.Problem}
			if one.Pod != nil {
				r.sign = one.Pod
			}
			c.earlier[api][types.NamespacedName{Namespace: one.Namespace, Name: one.Name}] = r
		}
	}
	clear(c.shelves)
}
