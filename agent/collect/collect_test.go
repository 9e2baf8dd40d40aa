package collect

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"headway/agent/inventory"
)

func TestAddressesLeaveWithoutCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"https://git.example.com/shop.git":                 "https://git.example.com/shop.git",
		"https://bot:hunter2@git.example.com/shop/":        "https://git.example.com/shop",
		"https://hunter2@git.example.com:8443/shop":        "https://git.example.com:8443/shop",
		"https://bot:12/hun@ter2@git.example.com/shop":     "https://git.example.com/shop",
		"https://git.example.com/shop?token=hunter2#main":  "https://git.example.com/shop",
		"https://bot:hun#ter2@git.example.com/shop":        "",
		"https://dl.cloudsmith.io/hunter2/acme/shop/helm":  "https://dl.cloudsmith.io/-/acme/shop/helm",
		"https://packagecloud.io/priv/hunter2/acme/shop":   "https://packagecloud.io/priv/-/acme/shop",
		"git@git.example.com:team/shop.git":                "git.example.com:team/shop.git",
		"oci://registry.example.com/shop@sha256:0123abcd":  "oci://registry.example.com/shop",
		"git.example.com/shop?token=hunter2&next=http://x": "git.example.com/shop",
	} {
		assert.Equal(t, want, withoutCredentials(address), address)
	}
}

func TestCounters(t *testing.T) {
	counters, err := parseCounters(answer{Reader: strings.NewReader(`# TYPE apiserver_request_total counter
apiserver_request_total{client="a \"b\", c=}",code="200",dry_run="",group="batch",resource="cronjobs",scope="cluster",subresource="",verb="LIST",version="v1beta1"} 2
apiserver_request_total{code="200",dry_run="",group="batch",resource="cronjobs",scope="namespace",subresource="",verb="WATCH",version="v1beta1"} 1.2e+06
apiserver_request_total{code="200",dry_run="",group="batch",resource="cronjobs",scope="resource",subresource="",verb="WATCH",version="v1beta1"} 3
apiserver_request_total{code="200",dry_run="All",group="batch",resource="cronjobs",scope="cluster",subresource="",verb="LIST",version="v1beta1"} 50
apiserver_request_total{code="200",dry_run="All",group="batch",resource="cronjobs",scope="resource",subresource="status",verb="PUT",version="v1beta1"} 4
apiserver_request_total{code="200",dry_run="",group="apps",resource="deployments",scope="resource",subresource="scale",verb="PUT",version="v1"} 5
apiserver_request_total{code="200",dry_run="",group="",resource="pods",scope="cluster",subresource="",verb="LIST",version="v1"} 6
process_start_time_seconds 1.79888e+09
`)}, nil)
	require.NoError(t, err)
	count := func(access inventory.Access, count int64) inventory.RequestCount {
		return inventory.RequestCount{APIVersion: "batch/v1beta1", Resource: "cronjobs", Access: access, Count: count}
	}
	assert.Equal(t, &inventory.Counters{Started: time.Unix(1798880000, 0).UTC(), Requests: []inventory.RequestCount{
		count(inventory.AccessGet, 3), count(inventory.AccessList, 1200002), count(inventory.AccessWrite, 4),
	}}, counters)

	counters, err = parseCounters(answer{Reader: strings.NewReader("<html>Sign in</html>")}, nil)
	require.NoError(t, err)
	assert.Nil(t, counters)

	counters, err = parseCounters(answer{Reader: strings.NewReader(`apiserver_request_total{group="apps",resource="deployments",verb="LIST",version="v1"} 2`)}, nil)
	require.NoError(t, err)
	assert.Nil(t, counters, "counters that end before the process's start are cut short, and would pass for covering all time")
}

func samplePages(tb testing.TB) [][]byte {
	tb.Helper()
	list := metav1.PartialObjectMetadataList{ListMeta: metav1.ListMeta{Continue: "next"}, Items: []metav1.PartialObjectMetadata{
		{ObjectMeta: metav1.ObjectMeta{Name: "one"}}, {ObjectMeta: metav1.ObjectMeta{Name: "two", GenerateName: strings.Repeat("x", 300)}},
	}}
	raw, err := list.Marshal()
	require.NoError(tb, err)
	wrapped, err := (&runtime.Unknown{TypeMeta: runtime.TypeMeta{Kind: "List"}, Raw: raw}).Marshal()
	require.NoError(tb, err)
	const twoEmptyFields = 4
	return [][]byte{
		append([]byte(protobufMagic), wrapped[:len(wrapped)-twoEmptyFields]...),
		[]byte(`{"items": [{"metadata": {"name": "one"}}, {"metadata": {"name": "two"}}], "metadata": {"continue": "next"}}`),
	}
}

func namesIn(page []byte) (names []string, next string, err error) {
	meta, err := readPage(bytes.NewReader(page), func(encoded item) error {
		var object metav1.PartialObjectMetadata
		err := encoded.decode(&object)
		names = append(names, object.Name)
		return err
	})
	return names, meta.Continue, err
}

func TestAPageIsReadWholeOrNotAtAll(t *testing.T) {
	for _, page := range samplePages(t) {
		names, next, err := namesIn(page)
		require.NoError(t, err)
		assert.Equal(t, []string{"one", "two"}, names)
		assert.Equal(t, "next", next)
		for cut := range page {
			_, _, err := namesIn(page[:cut])
			assert.Error(t, err, "%q", page[:cut])
		}
	}
}

func TestOnlyAListIsAnEmptyList(t *testing.T) {
	for page, isList := range map[string]bool{
		`{"metadata": {}, "items": []}`:                           true,
		`{"kind": "ThingList", "metadata": {}, "items": null}`:    true,
		`{"kind": "Status", "metadata": {}, "status": "Failure"}`: false,
		`{"kind": "Table", "metadata": {}, "rows": [{}]}`:         false,
		`{}`: false,
	} {
		_, _, err := namesIn([]byte(page))
		assert.Equal(t, isList, err == nil, page)
	}
}

func TestSkipsOnlyWhatTheControlPlaneMade(t *testing.T) {
	skipped := func(api inventory.API, ownerVersion, ownerKind string, writers ...metav1.ManagedFieldsEntry) bool {
		reader := resourceReader{query: query{api: api}, derived: treatments[groupResource(api).String()].derived}
		return reader.skips(&metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
			OwnerReferences: []metav1.OwnerReference{{APIVersion: ownerVersion, Kind: ownerKind, Controller: new(true)}}, ManagedFields: writers,
		}})
	}
	pods, jobs := inventory.API{APIVersion: "v1", Resource: "pods"}, inventory.API{APIVersion: "batch/v1", Resource: "jobs"}
	sets := inventory.API{APIVersion: "apps/v1", Resource: "replicasets"}
	assert.True(t, skipped(pods, "apps/v1", "StatefulSet"))
	assert.True(t, skipped(pods, "v1", "ReplicationController"))
	assert.False(t, skipped(pods, "apps.kruise.io/v1beta1", "StatefulSet"))
	assert.False(t, skipped(pods, "apps/v1", "Deployment"))
	assert.True(t, skipped(jobs, "batch/v1beta1", "CronJob"))
	assert.False(t, skipped(jobs, "apps/v1", "Deployment"))
	assert.True(t, skipped(sets, "apps/v1", "Deployment", metav1.ManagedFieldsEntry{Manager: "kubectl-label", APIVersion: "apps/v1"}))
	assert.False(t, skipped(sets, "apps/v1", "Deployment", metav1.ManagedFieldsEntry{Manager: "scaler", APIVersion: "extensions/v1beta1"}))
}

func TestEverySpellingOfThisClusterIsLocal(t *testing.T) {
	for server, want := range map[string]string{
		"https://kubernetes.default.svc/":                  "",
		"https://kubernetes.default.svc.cluster.local:443": "",
		"https://kubernetes.default.example.com":           "https://kubernetes.default.example.com",
	} {
		var app application
		app.Spec.Destination.Server = server
		assert.Equal(t, want, app.destination(), server)
	}
}

func FuzzReadPage(f *testing.F) {
	for _, page := range samplePages(f) {
		f.Add(page)
	}
	f.Fuzz(func(t *testing.T, page []byte) {
		names, _, _ := namesIn(page)
		require.LessOrEqual(t, len(names), len(page))
	})
}

func TestListsEachResourceOnceAtItsBestVersion(t *testing.T) {
	stored := []string{"create", "list"}
	version := func(apiVersion string, verbs []string, resources ...string) groupVersion {
		v := groupVersion{apiVersion: apiVersion}
		for _, resource := range resources {
			v.resources = append(v.resources, served{API: inventory.API{APIVersion: apiVersion, Resource: resource}, verbs: verbs})
		}
		return v
	}
	var listed []string
	for _, api := range toList(rank([]groupVersion{
		version("v1", stored, "events", "secrets", "services"),
		version("extensions/v1beta1", stored, "ingresses"),
		version("networking.k8s.io/v1", stored, "ingresses"),
		version("batch/v1", stored, "jobs"),
		version("batch/v1beta1", stored, "cronjobs", "jobs"),
		version("authentication.k8s.io/v1", []string{"create"}, "tokenreviews"),
		version("metrics.k8s.io/v1beta1", []string{"get", "list"}, "pods"),
	})) {
		listed = append(listed, api.APIVersion+" "+api.Resource)
	}
	assert.Equal(t, []string{"v1 services", "batch/v1beta1 cronjobs", "batch/v1 jobs", "networking.k8s.io/v1 ingresses"}, listed)
}
