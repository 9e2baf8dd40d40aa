package ingest

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"headway/agent/inventory"
)

const (
	// bytesPerObject is about what each object adds to an inventory.
	bytesPerObject = 400
	// maxShared bounds the values that are remembered, in an inventory where few repeat.
	maxShared = 4096
)

// encodedInventory decodes an inventory whose objects share their tags and writers where those are
// equal, as they are within a release. Nothing changes an inventory once it is decoded.
type encodedInventory struct {
	inventory.Inventory
	Objects objectList `json:"objects"`
}

// newEncodedInventory has room for the objects of a text of that size, as growing the list would copy it many times.
func newEncodedInventory(size int) *encodedInventory {
	return &encodedInventory{Objects: make(objectList, 0, size/bytesPerObject)}
}

func (e *encodedInventory) decoded() *inventory.Inventory {
	e.Inventory.Objects = e.Objects
	return &e.Inventory
}

type objectList []inventory.Object

func (l *objectList) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return json.UnmarshalDecode(decoder, (*[]inventory.Object)(l))
	}
	var next struct {
		inventory.Object
		Tags    shared[map[string]string]  `json:"tags"`
		Writers shared[[]inventory.Writer] `json:"writers"`
	}
	_, err := decoder.ReadToken()
	for *l = (*l)[:0]; err == nil && decoder.PeekKind() != ']'; {
		next.Object, next.Tags.value, next.Writers.value = inventory.Object{}, nil, nil
		err = json.UnmarshalDecode(decoder, &next)
		next.Object.Tags, next.Object.Writers = next.Tags.value, slices.Clip(next.Writers.value)
		*l = append(*l, next.Object)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

// shared decodes each distinct text once.
type shared[T any] struct {
	value T
	known map[string]T
}

// UnmarshalJSON is the method whose errors the decoder gives their place in the whole text.
func (s *shared[T]) UnmarshalJSON(text []byte) error {
	var known bool
	if s.value, known = s.known[string(text)]; known {
		return nil
	}
	if s.known == nil || len(s.known) == maxShared {
		s.known = map[string]T{}
	}
	err := json.Unmarshal(text, &s.value, lenient)
	s.known[string(text)] = s.value
	return err
}
