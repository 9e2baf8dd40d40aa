package collect

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAnOutlineLacksOnlyWhatManagersWrote(t *testing.T) {
	meta := metav1.ObjectMeta{
		Name: "web-1", Namespace: "shop", ResourceVersion: "7", Generation: 2, CreationTimestamp: metav1.Unix(100, 0),
		Labels: map[string]string{"a": "1", "b": ""}, Annotations: map[string]string{"c": "2", "d": "3"},
		OwnerReferences: []metav1.OwnerReference{{Kind: "Job", Name: "one"}, {Kind: "ReplicaSet", Name: "web", Controller: new(true)}},
		ManagedFields: []metav1.ManagedFieldsEntry{
			{Manager: "helm", APIVersion: "v1beta1", Operation: "Update", FieldsV1: metav1.NewFieldsV1(`{"f:spec":{}}`)}, {Manager: "kubelet", APIVersion: "v1"},
		},
	}
	encoded, err := (&metav1.PartialObjectMetadata{ObjectMeta: meta}).Marshal()
	require.NoError(t, err)

	var got outline
	require.NoError(t, item{data: encoded, protobuf: true}.decode(&got))
	meta.ManagedFields[0] = metav1.ManagedFieldsEntry{Manager: "helm", APIVersion: "v1beta1"}
	assert.Equal(t, meta, got.ObjectMeta)
	assert.Error(t, new(outline).Unmarshal(encoded[:len(encoded)-1]))
}
