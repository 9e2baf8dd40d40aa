package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"headway/agent/collect"
	"headway/e2e/lab"
)

// In these objects NODE stands for a node, and for the namespace of the same name.
const (
	onItsNode = "nodeSelector: {kubernetes.io/hostname: NODE}"
	podsRule  = `{apiGroups: [""], apiVersions: [v1], resources: [%s], operations: [%s]}`
	ownPods   = "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NODE}}"
)

func pinnedWorkload(kind, name, image, spec string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: NODE}, spec: {selector: {matchLabels: {app: %[2]s}},
  template: {metadata: {labels: {app: %[2]s, tier: all}}, spec: {containers: [{name: main, image: %q}], %s}}}}`, kind, name, image, spec)
}

func lonePod(image, metadata string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: lone, namespace: NODE, %s}, spec: {nodeName: NODE, containers: [{name: main, image: %q}]}}`, metadata, image)
}

func budgetOfAll(name, spec string) string {
	return fmt.Sprintf(`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s, namespace: NODE}, spec: {selector: {}, %s}}`, name, spec)
}

// deadWebhook names a service that does not exist, so the API server has no address to call.
func deadWebhook(resource, operation, settings string) string {
	return fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: NODE}, webhooks: [{
  name: NODE.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: NODE, name: gone}},
  rules: [`+podsRule+`], %s}]}`, resource, operation, settings)
}

func ownedBy(kind string) string {
	return "ownerReferences: [{apiVersion: apps/v1, kind: " + kind + ", name: gone, uid: gone, controller: true}]"
}

func TestPreflightFlagsTheNodesOnWhichADrainFails(t *testing.T) {
	t.Parallel()
	app := func(image string) string { return pinnedWorkload("Deployment", "app", image, onItsNode) }
	well, sick, needsOne := app("well"), app("sick"), budgetOfAll("one", "minAvailable: 1")
	instant := pinnedWorkload("Deployment", "app", "well", onItsNode+", terminationGracePeriodSeconds: 0")
	// Each case names the rule that stops its node's drain, if one does.
	cases := map[string]struct {
		rule    string
		objects []string
	}{
		"empty":        {},
		"local-data":   {"", []string{pinnedWorkload("Deployment", "app", "well", onItsNode+", volumes: [{name: cache, emptyDir: {}}]")}},
		"roomy":        {"", []string{well, budgetOfAll("one", "maxUnavailable: 1")}},
		"spent":        {"budget", []string{well, needsOne}},
		"sick":         {"budget-unhealthy-pods", []string{sick, needsOne}},
		"sick-let-go":  {"", []string{sick, budgetOfAll("one", "minAvailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow")}},
		"sick-of-one":  {"budget-unhealthy-pods", []string{sick, budgetOfAll("one", "maxUnavailable: 1")}},
		"well-half":    {"budget", []string{well, pinnedWorkload("Deployment", "twin", "sick", "nodeName: sick-half"), budgetOfAll("one", "maxUnavailable: 1")}},
		"sick-half":    {},
		"pending":      {"", []string{app("pending"), needsOne}},
		"two-budgets":  {"budgets-overlap", []string{well, budgetOfAll("one", "maxUnavailable: 1"), budgetOfAll("two", "maxUnavailable: 1")}},
		"daemon":       {"", []string{pinnedWorkload("DaemonSet", "app", "well", onItsNode), needsOne}},
		"bare":         {"bare-pod", []string{lonePod("well", "")}},
		"bare-pending": {"bare-pod", []string{lonePod("pending", "")}},
		"finished":     {"", []string{lonePod("finished", ""), needsOne}},
		"mirror":       {"", []string{lonePod("well", "annotations: {kubernetes.io/config.mirror: a}"), needsOne}},
		"lost-daemon":  {"orphaned-pod", []string{lonePod("well", ownedBy("DaemonSet"))}},
		"lost-replica": {"", []string{lonePod("well", ownedBy("ReplicaSet"))}},
		"down":         {"node-unattended", []string{well}},
		"down-empty":   {},
		"down-instant": {"", []string{instant}},
		"hook-instant": {"", []string{instant, deadWebhook("pods", "DELETE", ownPods)}},
		"hook-scope":   {"", []string{well, strings.Replace(deadWebhook("pods/eviction", "CREATE", ownPods), "operations:", "scope: Cluster, operations:", 1)}},
		"hook-closed":  {"webhook-down", []string{well, deadWebhook("pods/eviction", "CREATE", ownPods)}},
		"hook-all":     {"webhook-down", []string{well, deadWebhook(`"*/*"`, "CREATE", "failurePolicy: Fail, "+ownPods)}},
		"hook-open":    {"", []string{well, deadWebhook("pods/eviction", "CREATE", "failurePolicy: Ignore, "+ownPods)}},
		"hook-labels":  {"", []string{well, deadWebhook("pods/eviction", "CREATE", "objectSelector: {matchLabels: {app: app}}, "+ownPods)}},
		"hook-create":  {"", []string{well, deadWebhook("pods", "CREATE", ownPods)}},
		"hook-delete":  {"webhook-down", []string{well, deadWebhook("pods", "DELETE", ownPods)}},
		"hook-cordon":  {"", []string{deadWebhook("nodes", "UPDATE", "objectSelector: {matchLabels: {kubernetes.io/hostname: NODE}}")}},
	}
	c := lab.Start(t, "1.33")
	// The garbage collector would take the orphans.
	k := c.StartKubelets(t, "--controllers=-garbagecollector")
	k.Set("sick", lab.CrashLoops)
	k.Set("pending", lab.StaysPending)
	k.Set("finished", lab.Succeeds)
	var namespaces, objects, webhooks, stopped []string
	for node, scenario := range cases {
		k.Join(t, lab.Node{Name: node})
		namespaces = append(namespaces, "{apiVersion: v1, kind: Namespace, metadata: {name: "+node+"}}")
		for _, object := range scenario.objects {
			list := &objects
			if strings.Contains(object, "Webhook") {
				list = &webhooks
			}
			*list = append(*list, "---\n"+strings.ReplaceAll(object, "NODE", node)+"\n")
		}
		if scenario.rule != "" {
			stopped = append(stopped, node)
		}
	}
	c.Apply(t, "---\n"+strings.Join(namespaces, "\n---\n")+"\n"+strings.Join(objects, ""))
	require.Eventually(t, func() bool {
		pods := c.Kubectl(t, "get", "pods", "-A", "-o", "jsonpath={range .items[*]}{.status.message},{end}").Must(t)
		return strings.Count(pods, ",") == len(objects)-strings.Count(strings.Join(objects, ""), "PodDisruptionBudget") && !strings.Contains(","+pods, ",,")
	}, time.Minute, 200*time.Millisecond, "every pod runs")
	c.Kubectl(t, "wait", "-n", "roomy", "pdb/one", "--for=condition=DisruptionAllowed").Must(t)
	k.SetReady(t, "down", false)
	k.SetReady(t, "down-empty", false)
	k.SetReady(t, "down-instant", false)
	c.Apply(t, strings.Join(webhooks, ""))

	var flagged []string
	var preflight lab.Result
	require.EventuallyWithT(t, func(attempt *assert.CollectT) {
		preflight, flagged = c.Headway(t, "preflight", "--target", "1.34", "--output", "json").Run(t), nil
		for _, node := range gjson.Get(preflight.Stdout, "drain.blocked").Array() {
			flagged = append(flagged, node.String())
		}
		assert.ElementsMatch(attempt, stopped, flagged, preflight.Stderr)
		for _, node := range stopped {
			obstacles := gjson.Get(preflight.Stdout, `drain.obstacles.#(nodes.#(=="`+node+`"))#|#(stops==true)#.reason`)
			assert.JSONEq(attempt, `["`+cases[node].rule+`"]`, obstacles.Raw, node)
		}
	}, time.Minute, 200*time.Millisecond, "the disruption controller settles")
	assert.Equal(t, 1, preflight.Code)
	assert.Contains(t, gjson.Get(preflight.Stdout, `findings.#(rule=="drain/local-data").evidence`).String(), "Deployment local-data/app")
	assert.Equal(t, "warning", gjson.Get(preflight.Stdout, `findings.#(rule=="drain/nowhere-to-go").severity`).String())

	// A budget that stops no drain may still be catching up between two runs.
	assert.EventuallyWithT(t, func(attempt *assert.CollectT) {
		collector := collectorFor(t, c.Config, collect.Options{Health: true})
		first, err := collector.Collect(t.Context())
		require.NoError(t, err)
		collector.Rest()
		later, err := collector.Collect(t.Context())
		require.NoError(t, err)
		assert.Equal(attempt, first.Health.Drain, later.Health.Drain, "an agent's later runs")
		assert.Equal(attempt, collectFrom(t, c.Config, collect.Options{}), later.Inventory, "health leaves the inventory as it is")
	}, time.Minute, 200*time.Millisecond)

	var drains sync.WaitGroup
	for node, scenario := range cases {
		timeout := time.Minute
		if scenario.rule != "" {
			timeout = 8 * time.Second
		}
		drains.Go(func() {
			result := k.Drain(t, node, timeout).Run(t)
			assert.Equal(t, scenario.rule != "", result.Code != 0, "the drain of %s:\n%s%s", node, result.Stdout, result.Stderr)
		})
	}
	drains.Wait()
}
