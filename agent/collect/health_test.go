package collect

import (
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"headway/agent/describe"
	"headway/agent/helm"
	"headway/agent/inventory"
	"headway/agent/vitals"
)

func TestRecordsComeBackFromTheShelfAsTheyWere(t *testing.T) {
	sign := func(name string) vitals.Sign {
		at := metav1.NewTime(time.Unix(1798880000, 0).UTC())
		return vitals.Of(inventory.Ref{}, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, Labels: map[string]string{"app": "web"}, CreationTimestamp: at, DeletionTimestamp: &at},
			Spec:       corev1.PodSpec{NodeName: "a", NodeSelector: map[string]string{"disk": "fast"}},
			Status:     corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{RestartCount: 7}}},
		})
	}
	pods := records{
		{Namespace: "shop", Name: "derived"}: {resourceVersion: "1", sign: sign("derived")},
		{Namespace: "shop", Name: "described"}: {resourceVersion: "2", sign: sign("described"), description: &describe.Description{
			Object: inventory.Object{Ref: inventory.Ref{Namespace: "shop", Name: "described"}, Tags: map[string]string{"team": "a"}}, Containers: []describe.Container{{Name: "main"}},
		}},
	}
	releases := records{{Namespace: "shop", Name: "web.v2"}: {resourceVersion: "3", problem: "a document is not YAML", source: &inventory.Source{
		Name: "web", Tags: map[string]string{"team": "a"}, Objects: []inventory.SourceObject{{Ref: inventory.Ref{Kind: "Job", Name: "migrate"}, Hook: "pre-upgrade"}},
	}}}
	// JSON cannot hold this name, and neither it nor those after it may be lost.
	releases[types.NamespacedName{Namespace: "shop", Name: "odd.v1"}] = &record{resourceVersion: "4", source: &inventory.Source{Chart: "\xff"}}
	podsAPI := inventory.API{APIVersion: "v1", Kind: "Pod"}
	c, err := New(&rest.Config{}, Options{})
	require.NoError(t, err)
	c.earlier = map[inventory.API]records{podsAPI: maps.Clone(pods), secrets: maps.Clone(releases)}
	c.Rest()
	c.Rest()
	assert.Empty(t, c.earlier[podsAPI])
	assert.Len(t, c.earlier[secrets], 1)
	c.unshelve()
	assert.Equal(t, releases, c.earlier[secrets])
	assert.Equal(t, pods, c.earlier[podsAPI])
}

func TestSyncsThatFail(t *testing.T) {
	for _, c := range []struct {
		body describe.Body
		text string
		want inventory.Symptom
	}{
		{newApplication(), `{"status": {"sync": {"status": "OutOfSync"}, "operationState": {"phase": "Running"}}}`, ""},
		{newApplication(), `{"status": {"sync": {"status": "OutOfSync"}, "operationState": {"phase": "Failed"}}}`, inventory.SyncFailed},
		{newApplication(), `{"status": {"sync": {"status": "Synced"}, "operationState": {"phase": "Failed"}}}`, ""},
		{newApplication(), `{"status": {"conditions": [{"type": "ComparisonError"}]}}`, inventory.SyncStalled},
		{newApplication(), `{"spec": {"destination": {"name": "other"}}, "status": {"conditions": [{"type": "ComparisonError"}]}}`, ""},
		{newKustomization(), `{"status": {"conditions": [{"type": "Ready", "status": "False", "reason": "ReconciliationFailed"}]}}`, inventory.SyncFailed},
		{newKustomization(), `{"status": {"conditions": [{"type": "Ready", "status": "False", "reason": "ArtifactFailed"}]}}`, inventory.SyncStalled},
		{newHelmRelease(), `{"status": {"conditions": [{"type": "Ready", "status": "False", "reason": "UpgradeFailed"}]}}`, inventory.SyncFailed},
		{newKustomization(), `{"status": {"conditions": [{"type": "Ready", "status": "False", "reason": "PruneFailed"}]}}`, inventory.SyncFailed},
		{newKustomization(), `{"status": {"conditions": [{"type": "Ready", "status": "Unknown"}], "history": [{"lastReconciledStatus": "ReconciliationFailed"}]}}`, inventory.SyncStalled},
		{newKustomization(), `{"status": {"conditions": [{"type": "Ready", "status": "False", "reason": "ReconciliationFailed", "message": "dry-run failed: failed calling webhook"}]}}`, inventory.SyncStalled},
		{newHelmRelease(), `{"status": {"conditions": [{"type": "Ready", "status": "False", "reason": "UpgradeFailed", "message": "context deadline exceeded"}]}}`, inventory.SyncFailed},
		{newHelmRelease(), `{"status": {"conditions": [{"type": "Ready", "status": "Unknown"}, {"type": "Released", "status": "False", "reason": "UpgradeFailed"}]}}`, inventory.SyncStalled},
		{newKustomization(), `{"status": {"conditions": [{"type": "Ready", "status": "Unknown"}], "history": [{"lastReconciledStatus": "ReconciliationSucceeded"}]}}`, ""},
		{newHelmRelease(), `{"status": {"conditions": [{"type": "Ready", "status": "False", "reason": "UninstallSucceeded"}]}}`, inventory.SyncFailed},
		{newHelmRelease(), `{"status": {"conditions": [{"type": "Ready", "status": "Unknown", "reason": "Progressing"}]}}`, ""},
	} {
		var r record
		require.NoError(t, describe.DecodeJSON([]byte(c.text), c.body))
		c.body.(toolRecord).addTo(&r)
		trouble, _ := r.sign.(inventory.Trouble)
		assert.Equal(t, c.want, trouble.Symptom, c.text)
	}
}

func TestFluxsTriesDoNotMakeAFailureYounger(t *testing.T) {
	for _, status := range []string{"False", "Unknown"} {
		for lastSuccess, want := range map[string]int{"01": 2, "03": 3} {
			k, r := new(kustomization), new(record)
			require.NoError(t, describe.DecodeJSON(fmt.Appendf(nil, `{"status": {
				"conditions": [{"type": "Ready", "status": %q, "reason": "HealthCheckFailed", "lastTransitionTime": "2027-01-04T09:00:00Z"}],
				"history": [{"lastReconciledStatus": "HealthCheckFailed", "firstReconciled": "2027-01-04T02:00:00Z"}, {"lastReconciled": "2027-01-04T%s:00:00Z"}]}}`,
				status, lastSuccess), k))
			k.addTo(r)
			assert.Equal(t, want, r.sign.(inventory.Trouble).Since.UTC().Hour(), status)
		}
	}
}

func TestAFluxSourceIsStaleOnlyIfItWasNotApplied(t *testing.T) {
	for reason, stale := range map[string]bool{"BuildFailed": true, "HealthCheckCanceled": false, "TestFailed": false} {
		status := fluxStatus{Conditions: []condition{{Type: "Ready", Status: "False", Reason: reason}}}
		assert.Equal(t, stale, status.source(new(kubeConfig)).Stale, reason)
	}
}

func TestAReleaseAilsWhileItsNewestRevisionHasFailed(t *testing.T) {
	base := &record{source: &inventory.Source{Name: "web"}}
	revisions := map[types.NamespacedName]indexedRevision{}
	for i, status := range []string{"deployed", "failed", "pending-rollback"} {
		revisions[types.NamespacedName{Name: status}] = indexedRevision{Revision: helm.Revision{Release: "web", Number: i + 1, Status: status}}
		noteFailures(records{{Name: "deployed"}: base}, revisions)
		assert.Equal(t, status == "failed", base.sign != nil, status)
	}
}
