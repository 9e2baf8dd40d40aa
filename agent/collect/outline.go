package collect

import (
	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"headway/agent/describe"
)

// The numbers of fields in PartialObjectMetadata, ObjectMeta and ManagedFieldsEntry.
const (
	objectMetadata, metadataManagedFields = 1, 17
	entryManager, entryAPIVersion         = 1, 3
)

// outline is as much of an object's metadata as tells whether to read the object. Of each field manager it
// has only the name and the API version, since the lists of managed fields are most of the size.
type outline struct{ metav1.PartialObjectMetadata }

func newOutline() describe.Body { return new(outline) }

func (o *outline) Unmarshal(data []byte) error {
	metadata := field(data, objectMetadata)
	if metadata == nil {
		return errUnreadable
	}
	for len(metadata) > 0 {
		number, _, size := protowire.ConsumeField(metadata)
		switch {
		case size < 0:
			return errUnreadable
		case number == metadataManagedFields:
			entry := field(metadata, number)
			o.ManagedFields = append(o.ManagedFields, metav1.ManagedFieldsEntry{
				Manager: string(field(entry, entryManager)), APIVersion: string(field(entry, entryAPIVersion)),
			})
		default:
			if err := o.ObjectMeta.Unmarshal(metadata[:size]); err != nil {
				return err
			}
		}
		metadata = metadata[size:]
	}
	return nil
}
