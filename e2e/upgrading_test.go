package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"headway/e2e/lab"
)

func shopWorkload(kind, name, spec, podSpec string) string {
	return fmt.Sprintf(`---
{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: shop}, spec: {selector: {matchLabels: {app: %[2]s}},
  template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: main, image: "%[2]s:1"}], %[4]s}}, %[3]s}}
`, kind, name, spec, podSpec)
}

var rolledShop = `---
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: shop}, spec: {maxUnavailable: 2, selector: {matchLabels: {app: web}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: operator, namespace: shop}, spec: {selector: {app: operator}, ports: [{port: 443}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: operator}, webhooks: [{
  name: things.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: shop, name: operator}},
  rules: [{apiGroups: [example.com], apiVersions: [v1], resources: [things], operations: [CREATE]}]}]}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: report, namespace: shop}, spec: {schedule: "0 0 1 1 *", jobTemplate: {spec: {backoffLimit: 0,
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: "report:1"}]}}}}}}
` + shopWorkload("Deployment", "web", "replicas: 3", "") + shopWorkload("Deployment", "operator", "", "") + shopWorkload("Deployment", "cart", "", "") +
	shopWorkload("Deployment", "legacy", "", "") + shopWorkload("DaemonSet", "logs", "", "") + shopWorkload("StatefulSet", "db", "", "nodeSelector: {disk: fast}")

func TestVerifyFollowsARealUpgrade(t *testing.T) {
	t.Parallel()
	c := lab.Start(t, "1.33")
	k := c.StartKubelets(t)
	fast := map[string]string{"disk": "fast"}
	k.Join(t, lab.Node{Name: "old-1"}, lab.Node{Name: "old-2", Pool: "storage", Labels: fast})
	k.Set("legacy:1", lab.CrashLoops)
	c.Apply(t, rolledShop)
	c.Kubectl(t, "wait", "-n", "shop", "--for=jsonpath={.status.readyReplicas}", "deployment/cart", "deployment/operator", "statefulset/db").Must(t)
	c.Kubectl(t, "rollout", "status", "-n", "shop", "deployment/web", "daemonset/logs").Must(t)
	// Preflight also reads what other controllers make of these pods, and must find legacy ill already.
	for _, state := range [][3]string{
		{"pdb/web", "{.status.currentHealthy}", "3"},
		{"endpointslices", "{..conditions.ready}", "true"},
		{"pods", "{..waiting.reason}", "CrashLoopBackOff"},
	} {
		require.Eventually(t, func() bool {
			return c.Kubectl(t, "get", "-n", "shop", state[0], "-o", "jsonpath="+state[1]).Run(t).Stdout == state[2]
		}, time.Minute, 100*time.Millisecond, state[0])
	}

	dir := lab.WriteFiles(t, map[string]string{"waivers.yaml": "- {gap: component, author: kim, reason: It ran in staging., until: " + time.Now().AddDate(0, 1, 0).Format(time.DateOnly) + "}"})
	before := filepath.Join(dir, "before.json")
	preflight := c.Headway(t, "preflight", "--target", "1.34", "--save", before, "--waivers", filepath.Join(dir, "waivers.yaml")).Must(t)
	assert.Contains(t, preflight, "Nothing stops a drain of 2 nodes")
	assert.Contains(t, preflight, "would lose its last endpoint")
	assert.Contains(t, preflight, "StatefulSet shop/db")
	report := c.Command(lab.Binary(t, "headway-agent"), "--print").Must(t)
	assert.Less(t, len(gjson.Get(report, "health").Raw), 900)

	verify := c.Headway(t, "verify", "--before", before, "--output", "json")
	unmoved := verify.Run(t)
	assert.Equal(t, 3, unmoved.Code, unmoved.Stderr)
	assert.Equal(t, "rolling", gjson.Get(unmoved.Stdout, "state").String())

	var watchers sync.WaitGroup
	waiting := c.Headway(t, "verify", "--before", before, "--wait", "10m").Start(t)
	k.MoveControlPlane(t, "1.34")
	rolling, rolled := context.WithCancel(t.Context())
	defer rolled()
	looks := 0
	watchers.Go(func() {
		for ; rolling.Err() == nil; looks++ {
			look := verify.Run(t)
			assert.Contains(t, []int{0, 3}, look.Code, look.Stdout+look.Stderr)
		}
	})
	k.Replace(t, "old-1", lab.Node{Name: "new-1"})
	// The database has nowhere to go until its pool has a node again.
	k.Remove(t, "old-2")
	require.Eventually(t, func() bool {
		return strings.Contains(gjson.Get(verify.Run(t).Stdout, `waiting.#(name=="db").summary`).String(), "cannot be scheduled")
	}, time.Minute, 100*time.Millisecond)
	// The rest of the roll can be over between two of its looks.
	waiting.Await(t, "verify to see the roll", func() bool { return strings.Contains(waiting.Log(), " on 1.34. Waiting for") })
	k.Join(t, lab.Node{Name: "new-2", Pool: "storage", Labels: fast})
	c.Kubectl(t, "wait", "-n", "shop", "--for=condition=Ready", "pod/db-0").Must(t)
	rolled()
	watchers.Wait()
	assert.Positive(t, looks)
	code := waiting.Wait()
	assert.Zero(t, code, waiting.Log())

	k.Set("operator:1", lab.CrashLoops)
	k.Set("cart:2", lab.CrashLoops)
	k.Set("report:1", lab.Fails)
	c.Kubectl(t, "set", "image", "-n", "shop", "deployment/cart", "main=cart:2").Must(t)
	c.Kubectl(t, "create", "job", "-n", "shop", "report-1", "--from=cronjob/report").Must(t)
	c.Kubectl(t, "wait", "-n", "shop", "--for=condition=Failed", "job/report-1").Must(t)
	require.Eventually(t, func() bool { return gjson.Get(verify.Run(t).Stdout, `unrelated.#(name=="cart")`).Exists() }, time.Minute, 100*time.Millisecond)
	c.Kubectl(t, "label", "namespace", "shop", "pod-security.kubernetes.io/enforce=restricted").Must(t)
	// Admission reads the label from a cache, and a pod that it let in before would stay.
	require.Eventually(t, func() bool {
		return strings.Contains(c.Kubectl(t, "run", "-n", "shop", "probe", "--image=web:1", "--dry-run=server").Run(t).Stderr, "violates PodSecurity")
	}, time.Minute, 100*time.Millisecond)
	c.Kubectl(t, "delete", "pods", "-n", "shop", "-l", "app=web", "--wait=false").Must(t)
	var broken lab.Result
	require.EventuallyWithT(t, func(attempt *assert.CollectT) {
		broken = verify.Run(t)
		var got []string
		for _, r := range gjson.Get(broken.Stdout, "regressions").Array() {
			got = append(got, fmt.Sprint(r.Get("kind"), " ", r.Get("namespace"), "/", r.Get("name"), " ", r.Get("symptom")))
		}
		assert.ElementsMatch(attempt, []string{
			"Deployment shop/operator crashLoop", "ValidatingWebhookConfiguration /operator unavailable", "CronJob shop/report jobFailed", "Deployment shop/web refused",
		}, got)
	}, time.Minute, 100*time.Millisecond)
	assert.Equal(t, 1, broken.Code)
	assert.Equal(t, "regressed", gjson.Get(broken.Stdout, "state").String())
	operator := gjson.Get(broken.Stdout, `regressions.#(symptom=="crashLoop")`)
	assert.Equal(t, "kim", operator.Get("foretold.0.waivedBy").String())
	assert.Contains(t, []string{"workers", "storage"}, operator.Get("pools.0").String())
	for format, want := range map[string]string{"table": "✗ Regressed", "markdown": "`Deployment shop/operator`", "junit": `failures="4"`} {
		result := c.Headway(t, "verify", "--before", before, "--wait", "1m", "--output", format).Run(t)
		assert.Equal(t, 1, result.Code, format)
		assert.Contains(t, result.Stdout, want)
	}

	t.Run("what cannot be read is not healthy", func(t *testing.T) {
		blind := c.Headway(t, "verify", "--before", before, "--kubeconfig", c.KubeconfigFor(t, "alice")).Run(t)
		assert.Equal(t, 3, blind.Code, blind.Stderr)
		assert.Contains(t, blind.Stdout, "no right to list pods")
		assert.Equal(t, 3, c.Headway(t, "preflight", "--target", "1.34", "--kubeconfig", c.KubeconfigFor(t, "alice")).Run(t).Code)
	})
	t.Run("another cluster's file is refused", func(t *testing.T) {
		saved, err := os.ReadFile(before)
		require.NoError(t, err)
		other := strings.Replace(string(saved), gjson.GetBytes(saved, "cluster.uid").String(), "other", 1)
		require.NoError(t, os.WriteFile(before, []byte(other), 0o600))
		refused := c.Headway(t, "verify", "--before", before, "--wait", "1h").Run(t)
		assert.Equal(t, 2, refused.Code)
		assert.Contains(t, refused.Stderr, "is of another cluster")
	})
}
