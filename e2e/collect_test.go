package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"headway/agent/collect"
	"headway/agent/inventory"
	"headway/e2e/lab"
)

// TestCollector shares one cluster of its own, since its cases add what would trouble other tests.
func TestCollector(t *testing.T) {
	t.Parallel()
	c := lab.Start(t, "1.34")
	for _, step := range []struct {
		name string
		run  func(*testing.T, *lab.Cluster)
	}{
		{"reads a new cluster whole", collectsNewCluster},
		{"reads what Helm stored", collectsHelmReleases},
		{"fetches only the needed revisions, once", collectsNeededRevisions},
		{"fetches many releases at once, and believes only the newest", collectsReleasesInBatches},
		{"reads Argo CD and Flux", collectsGitOps},
		{"reads nodes, webhooks and budgets", collectsClusterFacts},
		{"follows changes between runs", collectsChanges},
		{"loses nothing to throttling, expiry and cut connections", collectsThroughFaults},
		{"believes no watch cache that is behind", collectsPastStaleCache},
		{"believes no long list from a cache that is behind", collectsPastLongStaleCache},
		{"reads what discovery does not know yet", collectsUndiscovered},
		{"reads a server that has only begun to list its groups", collectsJustAfterAStart},
		{"states what a proxy loses", collectsBehindAFaultyProxy},
		{"states what it has no right to", collectsWithFewRights},
		{"keeps one digest beside the controllers", collectsBesideControllers},
		{"states what is broken", collectsBesideBrokenParts},
	} {
		t.Run(step.name, func(t *testing.T) { step.run(t, c) })
	}
}

func collectsNewCluster(t *testing.T, c *lab.Cluster) {
	var done, total int
	snapshot, err := collectorFor(t, c.Config, collect.Options{Progress: func(d, n int) { done, total = d, n }}).Collect(t.Context())
	require.NoError(t, err)
	inv := snapshot.Inventory
	assert.Empty(t, inv.Unread)
	assert.Equal(t, inventory.ClusterSections, inv.Sections)
	assert.Equal(t, "1.34", inv.Server.Emulated)
	assert.Equal(t, c.Kubectl(t, "get", "namespace", "kube-system", "-o", "jsonpath={.metadata.uid}").Must(t), snapshot.ClusterUID)
	assert.Contains(t, inv.APIs, inventory.API{APIVersion: "autoscaling/v2", Kind: "HorizontalPodAutoscaler", Resource: "horizontalpodautoscalers", Namespaced: true, Preferred: true})
	assert.Contains(t, inv.APIs, inventory.API{APIVersion: "autoscaling/v1", Kind: "HorizontalPodAutoscaler", Resource: "horizontalpodautoscalers", Namespaced: true})
	assert.Contains(t, collectedNames(inv, "ClusterRole", ""), "cluster-admin")
	assert.Positive(t, done)
	assert.Equal(t, total, done)

	_, err = collectorFor(t, signedInWith(c, "expired"), collect.Options{}).Collect(t.Context())
	assert.ErrorContains(t, err, "refused the login")
	_, err = collectorFor(t, &rest.Config{Host: fmt.Sprint("https://127.0.0.1:", lab.FreePort(t))}, collect.Options{}).Collect(t.Context())
	assert.ErrorContains(t, err, "connection refused")
}

func collectsClusterFacts(t *testing.T, c *lab.Cluster) {
	createIn(t, c, "facts", plainDeployment("facts", "web", "web:1")+`---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 100%, selector: {matchLabels: {app: web}}}
---
apiVersion: v1
kind: Node
metadata: {name: one, labels: {eks.amazonaws.com/nodegroup: blue, unrelated: value}}
spec: {providerID: "aws:///eu-west-1a/i-1"}
status: {nodeInfo: {kubeletVersion: v1.33.1-eks-1, containerRuntimeVersion: "containerd://1.7.2", osImage: Bottlerocket}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: guard-a, labels: {kubernetes.io/service-name: guard}}
addressType: IPv4
endpoints: [{addresses: [10.1.0.1]}, {addresses: [10.1.0.2], conditions: {ready: false}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
  - &hook
    name: up.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: {service: {namespace: facts, name: guard}}
    rules: [{apiGroups: [example.com], apiVersions: [v9], resources: [things], operations: [CREATE]}]
  - {<<: *hook, name: down.example.com, clientConfig: {service: {namespace: facts, name: missing}}}
`)
	inv := collectFrom(t, c.Config, collect.Options{})
	assert.Equal(t, []inventory.Node{{
		Name: "one", Kubelet: "v1.33.1-eks-1", Runtime: "containerd://1.7.2", OSImage: "Bottlerocket", Cloud: "aws",
		Labels: map[string]string{"eks.amazonaws.com/nodegroup": "blue"},
	}}, inv.Nodes)
	require.Len(t, inv.Budgets, 1)
	assert.Equal(t, "100%", inv.Budgets[0].MinAvailable)
	assert.Equal(t, []inventory.Ref{{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "facts", Name: "web"}}, inv.Budgets[0].Selects)
	require.Len(t, inv.Webhooks, 2)
	assert.Equal(t, []*int{new(1), new(0)}, []*int{inv.Webhooks[0].Endpoints, inv.Webhooks[1].Endpoints})
	assert.True(t, inv.Webhooks[0].FailClosed)
	c.Kubectl(t, "delete", "node/one").Must(t)
}

func collectsChanges(t *testing.T, c *lab.Cluster) {
	var many strings.Builder
	for i := range 40 {
		many.WriteString(plainDeployment("changes", fmt.Sprint("app-", i), "app:1"))
	}
	createIn(t, c, "changes", many.String())
	tap := tapAPI(t, c, nil)
	collector := collectorFor(t, tap.config, collect.Options{})
	collectWith(t, collector)

	c.Apply(t, plainDeployment("changes", "app-1", "app:2")+plainDeployment("changes", "new", "app:1"))
	c.Kubectl(t, "delete", "-n", "changes", "deployment/app-2").Must(t)
	again := collectWith(t, collector)
	assert.ElementsMatch(t, []string{"app-1", "new"}, tap.fetched("deployments"))
	assert.Equal(t, collectFrom(t, c.Config, collect.Options{}), again)
	c.Kubectl(t, "delete", "-n", "changes", "deployments", "--all", "--wait=false").Must(t)
}

func collectsThroughFaults(t *testing.T, c *lab.Cluster) {
	want := collectFrom(t, c.Config, collect.Options{})
	var throttled, expired, cut int
	tap := tapAPI(t, c, func(w http.ResponseWriter, r *http.Request) bool {
		params := r.URL.Query()
		switch {
		case strings.HasSuffix(r.URL.Path, "/deployments") && throttled < 4:
			throttled++
			w.WriteHeader(http.StatusTooManyRequests)
		case strings.HasSuffix(r.URL.Path, "/services") && cut == 0:
			cut++
			fmt.Fprint(w, `{"metadata": {}, "items": [`)
		case strings.HasSuffix(r.URL.Path, "/clusterroles") && params.Has("continue"):
			expired++
			w.WriteHeader(http.StatusGone)
		case params.Has("limit"):
			params.Set("limit", "7")
			r.URL.RawQuery = params.Encode()
			return false
		default:
			return false
		}
		return true
	})
	assert.Equal(t, want, collectFrom(t, tap.config, collect.Options{}))
	assert.Equal(t, []int{4, 2, 1}, []int{throttled, expired, cut})

	// One resource that drops every connection is a gap. A login that lapses is a failure.
	dropping := collectorFor(t, tapAPI(t, c, func(w http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/ingresses") {
			connection, _, err := http.NewResponseController(w).Hijack()
			return assert.NoError(t, err) && assert.NoError(t, connection.Close())
		}
		return false
	}).config, collect.Options{})
	assert.Equal(t, []inventory.Unread{{
		Section: inventory.SectionObjects, Reason: inventory.ReasonUnavailable, Group: "networking.k8s.io", Resource: "ingresses",
		Message: "ingresses.networking.k8s.io could not be listed: the connection to the API server failed",
	}}, collectWith(t, dropping).Unread)

	lapsed := false
	_, err := collectorFor(t, tapAPI(t, c, func(w http.ResponseWriter, r *http.Request) bool {
		if lapsed = lapsed || strings.HasSuffix(r.URL.Path, "/ingresses"); lapsed {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return lapsed
	}).config, collect.Options{}).Collect(t.Context())
	assert.ErrorContains(t, err, "refused the login")
}

func collectsWithFewRights(t *testing.T, c *lab.Cluster) {
	createIn(t, c, "alices", plainDeployment("alices", "hers", "app:1")+`---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules: [{apiGroups: ["*"], resources: ["*"], verbs: [list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: User, name: alice}]
`)
	c.AwaitRight(t, "alice", "list", "deployments", "-n", "alices")
	alice := signedInWith(c, "alice")
	noMetrics := inventory.Unread{Section: inventory.SectionCounters, Reason: inventory.ReasonForbidden, Message: "no right to get /metrics"}

	chosen := collectFrom(t, alice, collect.Options{Namespace: "alices"})
	assert.Equal(t, "alices", chosen.Namespace)
	assert.Equal(t, []string{"hers"}, collectedNames(chosen, "Deployment", "alices"))
	assert.Equal(t, []inventory.Unread{noMetrics}, chosen.Unread)

	fallenBack := collectFrom(t, alice, collect.Options{FallbackNamespace: "alices"})
	assert.Equal(t, chosen.Objects, fallenBack.Objects)
	assert.Contains(t, fallenBack.Unread[0].Message, "only namespace alices was read")

	nothing := collectFrom(t, alice, collect.Options{FallbackNamespace: "default"})
	assert.Empty(t, nothing.Namespace)
	assert.Contains(t, nothing.Unread, inventory.Unread{
		Section: inventory.SectionHelm, Reason: inventory.ReasonForbidden, Resource: "secrets", Message: "no right to list secrets cluster-wide",
	})

	_, err := collectorFor(t, c.Config, collect.Options{Namespace: "alicse"}).Collect(t.Context())
	assert.ErrorContains(t, err, "namespace alicse does not exist")
}

func collectsBesideControllers(t *testing.T, c *lab.Cluster) {
	c.StartControllers(t, "--leader-elect=true", "--leader-elect-retry-period=100ms")
	createIn(t, c, "derived", plainDeployment("derived", "web", "web:1")+`---
{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {containers: [{name: main, image: "bare:1"}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: an-operators}, spec: {holderIdentity: one}}
`)
	renewed := func() string {
		return c.Kubectl(t, "get", "-n", "kube-system", "lease/kube-controller-manager", "-o", "jsonpath={.spec.renewTime}").Must(t)
	}
	require.EventuallyWithT(t, func(attempt *assert.CollectT) {
		require.Contains(attempt, c.Kubectl(t, "get", "-n", "derived", "pods", "-o", "name").Must(t), "pod/web-")
		before, first := renewed(), collectFrom(t, c.Config, collect.Options{})
		require.NotEqual(attempt, before, renewed())
		require.Equal(attempt, first, collectFrom(t, c.Config, collect.Options{}))
	}, time.Minute, 50*time.Millisecond)

	inv := collectFrom(t, c.Config, collect.Options{})
	assert.Equal(t, []string{"bare"}, collectedNames(inv, "Pod", "derived"))
	assert.Equal(t, []string{"an-operators"}, collectedNames(inv, "Lease", "derived"))
	assert.Empty(t, collectedNames(inv, "Lease", "kube-system"))
	assert.Empty(t, collectedNames(inv, "ReplicaSet", "derived"))
	assert.Empty(t, collectedNames(inv, "EndpointSlice", "derived"))
}

func collectsBesideBrokenParts(t *testing.T, c *lab.Cluster) {
	installCRDs(t, c, openCRD("unconverted.example.com", "Relic", "relics"))
	c.Apply(t, "---\n{apiVersion: unconverted.example.com/v1, kind: Relic, metadata: {name: one}}")
	c.Kubectl(t, "patch", "crd/relics.unconverted.example.com", "--type=json", "-p", fmt.Sprintf(`[
		{"op": "add", "path": "/spec/versions/-", "value": {"name": "v2", "served": true, "storage": false, "schema": {"openAPIV3Schema": {"type": "object"}}}},
		{"op": "add", "path": "/spec/conversion", "value": {"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://127.0.0.1:%d"}}}}]`,
		lab.FreePort(t))).Must(t)
	createIn(t, c, "broken", storedRevision(t, "broken", "good", 1, "deployed")+revisionSecret("broken", "bad", 1, "deployed", "H4sIAAAA")+`---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.dead.example.com}
spec: {group: dead.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 1, insecureSkipTLSVerify: true, service: {namespace: broken, name: missing}}
`)
	c.Kubectl(t, "wait", "--for=condition=available=false", "apiservice/v1.dead.example.com").Must(t)
	var inv *inventory.Inventory
	require.EventuallyWithT(t, func(attempt *assert.CollectT) {
		inv = collectFrom(t, c.Config, collect.Options{})
		assert.Equal(attempt, []inventory.Unread{
			{
				Section: inventory.SectionAPIs, Reason: inventory.ReasonUnavailable, Group: "dead.example.com",
				Message: "dead.example.com/v1 could not be discovered: the API server answered 503 Service Unavailable",
			},
			{
				Section: inventory.SectionHelm, Reason: inventory.ReasonMalformed, Namespace: "broken", Name: "bad",
				Message: "Helm release broken/bad: revision 1 could not be read: the stored release is cut short or corrupt",
			},
			{
				Section: inventory.SectionObjects, Reason: inventory.ReasonUnavailable, Group: "unconverted.example.com", Resource: "relics",
				Message: "relics.unconverted.example.com could not be listed: the API server answered 500 Internal Server Error",
			},
		}, inv.Unread)
	}, time.Minute, 50*time.Millisecond)
	assert.Len(t, collectedSource(t, inv, "broken", "good").Objects, 1)
}

func TestCollectorCountsOthersCallsAndNotItsOwn(t *testing.T) {
	for minor, start := range map[string]func(testing.TB, string) *lab.Cluster{
		"1.16": func(tb testing.TB, minor string) *lab.Cluster { return lab.Start(tb, minor) }, "1.24": lab.Shared, "1.34": lab.Shared,
	} {
		t.Run(minor, func(t *testing.T) {
			c := start(t, minor)
			installCRDs(t, c, openCRD("counted.example.com", "Bead", "beads"))
			collector := collectorFor(t, c.Config, collect.Options{})
			counts := func() map[string]int64 {
				snapshot, err := collector.Collect(t.Context())
				require.NoError(t, err)
				require.NotNil(t, snapshot.Counters)
				assert.WithinDuration(t, time.Now(), snapshot.Counters.Started, time.Hour)
				found := map[string]int64{}
				for _, count := range snapshot.Counters.Requests {
					if count.Resource == "beads" || count.Resource == "cronjobs" {
						found[count.Resource+" "+string(count.Access)] += count.Count
					}
				}
				return found
			}
			counts()
			want := counts()
			require.Equal(t, want, counts())

			const beads = "/apis/counted.example.com/v1/namespaces/default/beads"
			c.Kubectl(t, "create", "--raw", beads+"?dryRun=All", "-f", "-").
				With(`{"apiVersion": "counted.example.com/v1", "kind": "Bead", "metadata": {"name": "one"}}`).Must(t)
			c.Kubectl(t, "get", "--raw", beads).Must(t)
			want["beads write"]++
			want["beads list"]++
			assert.Equal(t, want, counts())
		})
	}
}
