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

// shelf holds records between two runs. They are much alike, so packed they take a fraction of the memory.
// Their many short texts would also keep the pages of a whole run's garbage from being returned.
type shelf struct {
	packed []byte
	places []place
}

// place is where a packed record belongs.
type place struct {
	in records
	// rest has what JSON cannot hold. It is nil for most pods.
	rest *record
}

// shelved is the packed part of a record.
type shelved struct {
	Namespace, Name, ResourceVersion string

	Object *inventory.Object `json:",omitzero"`
	Source *inventory.Source `json:",omitzero"`
	Pod    *vitals.Pod       `json:",omitzero"`
}

// Rest packs what is known until the next run.
func (c *Collector) Rest() {
	if c.shelf == nil {
		c.shelf = shelve(c.earlier)
	}
}

// shelve takes the records out of their resources, but for any that it cannot encode.
func shelve(resources map[inventory.API]records) *shelf {
	var s shelf
	var packed, encoded bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.BestSpeed) // It fails only for an unknown level.
	for api, all := range resources {
		if all == nil {
			continue
		}
		left := records{}
		for name, r := range all {
			one, rest := split(name, *r)
			if encoded.Reset(); json.MarshalWrite(&encoded, &one) != nil {
				left[name] = r
				continue
			}
			_, _ = encoded.WriteTo(packer) // A buffer takes everything.
			s.places = append(s.places, place{left, rest})
		}
		resources[api] = left
	}
	_ = packer.Close()
	s.packed = bytes.Clone(packed.Bytes())
	return &s
}

func split(name types.NamespacedName, r record) (one shelved, rest *record) {
	one = shelved{Namespace: name.Namespace, Name: name.Name, ResourceVersion: r.resourceVersion, Source: r.source}
	r.resourceVersion, r.source = "", nil
	if one.Pod, _ = r.sign.(*vitals.Pod); one.Pod != nil {
		r.sign = nil
	}
	if r.description != nil {
		one.Object, r.description = &r.description.Object, new(*r.description)
		r.description.Object = inventory.Object{}
	}
	if r == (record{}) {
		return one, nil
	}
	return one, new(r)
}

// unshelve undoes Rest. An object that it did not bring back would only be read again.
func (c *Collector) unshelve() {
	s := c.shelf
	if c.shelf = nil; s == nil {
		return
	}
	decoder := jsontext.NewDecoder(flate.NewReader(bytes.NewReader(s.packed)))
	for _, at := range s.places {
		var one shelved
		if json.UnmarshalDecode(decoder, &one) != nil {
			return
		}
		r := at.rest
		if r == nil {
			r = new(record)
		}
		if r.resourceVersion, r.source = one.ResourceVersion, one.Source; one.Pod != nil {
			r.sign = one.Pod
		}
		if one.Object != nil {
			r.description.Object = *one.Object
		}
		at.in[types.NamespacedName{Namespace: one.Namespace, Name: one.Name}] = r
	}
}
