package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"headway/e2e/lab"
)

// OpenShift cannot run here, so its kinds are plain CRDs, and the test writes their status.
func openShiftCRDs() string {
	var text strings.Builder
	for _, crd := range [][4]string{
		{"ClusterVersion", "config.openshift.io", "v1", "Cluster"},
		{"ClusterOperator", "config.openshift.io", "v1", "Cluster"},
		{"APIRequestCount", "apiserver.openshift.io", "v1", "Cluster"},
		{"ClusterObjectSet", "olm.operatorframework.io", "v1", "Cluster"},
		{"ClusterServiceVersion", "operators.coreos.com", "v1alpha1", "Namespaced"},
	} {
		fmt.Fprintf(&text, `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[5]s.%[2]s}
spec:
  group: %[2]s
  scope: %[4]s
  names: {kind: %[1]s, plural: %[5]s}
  versions: [{name: %[3]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`, crd[0], crd[1], crd[2], crd[3], strings.ToLower(crd[0])+"s")
	}
	return text.String()
}

const soundOpenShift = `---
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version}
status: {desired: {version: 4.18.9}, conditions: [{type: Available, status: "True"}, {type: Failing, status: "False"}]}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata: {name: dns}
status: {conditions: [{type: Upgradeable, status: "True"}]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: later.v1.0.0, namespace: default, annotations: {olm.properties: '[{"type":"olm.maxOpenShiftVersion","value":"4.19"}]'}}
---
apiVersion: olm.operatorframework.io/v1
kind: ClusterObjectSet
metadata: {name: queue-1, annotations: {olm.properties: '[{"type":"olm.maxOpenShiftVersion","value":"4.17"}]'}}
spec: {lifecycleState: Archived}
`

const heldOpenShift = `---
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version}
status:
  desired: {version: 4.18.9}
  conditions:
    - {type: Upgradeable, status: "False", reason: MultipleReasons, message: planted-secret}
    - {type: UpgradeableAdminAckRequired, status: "False", reason: AdminAckRequired}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata: {name: storage}
status: {conditions: [{type: Upgradeable, status: "False", reason: "https://planted-secret"}]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: db.v2.0.0
  namespace: default
  annotations: {operatorframework.io/properties: '{"properties":[{"type":"a","value":"planted-secret"},{"type":"olm.maxOpenShiftVersion","value":4.18}]}'}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: db.v2.0.0
  namespace: kube-public
  labels: {olm.copiedFrom: default}
  annotations: {olm.properties: '[{"type":"olm.maxOpenShiftVersion","value":"4.18"}]'}
---
apiVersion: olm.operatorframework.io/v1
kind: ClusterObjectSet
metadata: {name: queue-2, annotations: {olm.properties: '[{"type":"olm.maxOpenShiftVersion","value":"4.18"}]'}}
spec: {lifecycleState: Active}
`

const countedCaller = `---
apiVersion: apiserver.openshift.io/v1
kind: APIRequestCount
metadata: {name: flowschemas.v1beta3.flowcontrol.apiserver.k8s.io}
status: {currentHour: {byNode: [{byUser: [{username: ann, userAgent: tuner/1.0, byVerb: [{verb: list, requestCount: 4}]}]}]}}
`

func blockersIn(findings gjson.Result) (names []string) {
	for _, f := range findings.Get(`#(severity=="blocker")#`).Array() {
		names = append(names, f.Get("rule").Str+" "+f.Get("name").Str)
	}
	return names
}

func TestOpenShiftsOwnRefusalsBlock(t *testing.T) {
	t.Parallel()
	cluster, server := lab.Start(t, "1.31"), lab.Serve(t)
	cluster.Apply(t, openShiftCRDs())
	cluster.AwaitCRDs(t)
	cluster.Apply(t, soundOpenShift)
	sound := judge(t, cluster, "--target", "4.19")
	assert.Equal(t, "ready", sound.Get("verdict").Str)
	assert.Empty(t, sound.where("severity", "warning"))
	assert.Empty(t, sound.Get("gaps").Array())

	_, token := server.AddCluster("prod")
	agent := withArgs(chartAgent(t, cluster, lab.Helm4, "restricted", "restricted=true,server="+server.URL+",token="+token), "--health-listen=")
	cluster.Apply(t, heldOpenShift+countedCaller)
	held := []string{
		"openshift/not-upgradeable version", "openshift/admin-ack version", "openshift/not-upgradeable storage",
		"openshift/max-version db.v2.0.0", "openshift/max-version queue-2",
	}
	files := lab.WriteFiles(t, map[string]string{"all.yaml": heldOpenShift})
	assert.ElementsMatch(t, held, blockersIn(judge(t, cluster, files, "--target", "4.19").Get("findings")))
	held = append(held, "api-call ann")
	assert.ElementsMatch(t, held, blockersIn(judge(t, cluster, "--target", "4.19").Get("findings")))
	assert.Empty(t, blockersIn(judge(t, cluster, "--target", "4.18.12").Get("findings")), "a patch update")
	assert.Contains(t, cluster.Headway(t, "scan").Run(t).Stdout, "1.31 to 1.32 (OpenShift 4.18 to 4.19)")

	withArgs(agent, "--once").Must(t)
	assert.ElementsMatch(t, held, blockersIn(gjson.Get(server.Admin.Get("/findings?target=4.19").Status(http.StatusOK).Body, "items")))
	assert.Contains(t, server.Admin.Get("/clusters/prod/plan.md?target=4.19").Body, "OpenShift 4.18 (Kubernetes 1.31)")

	before := withArgs(agent, "--print").Must(t)
	assert.NotContains(t, before, "planted-secret")
	cluster.Apply(t, strings.ReplaceAll(countedCaller, "requestCount: 4", "requestCount: 9"))
	after := withArgs(agent, "--print").Must(t)
	require.EqualValues(t, 9, gjson.Get(after, "calls.0.count").Int())
	assert.Equal(t, gjson.Get(before, "digest").Str, gjson.Get(after, "digest").Str)
}

func TestThePlanTakesTalosAlong(t *testing.T) {
	t.Parallel()
	dir := lab.WriteFiles(t, map[string]string{"node.yaml": `apiVersion: v1
kind: Node
metadata: {name: a}
status: {nodeInfo: {kubeletVersion: v1.34.2, osImage: Talos (v1.12.4)}}
`})
	result := lab.Command{Path: lab.Binary(t, "headway"), Args: []string{"scan", dir, "--from", "1.34", "--target", "1.37", "-o", "json"}}.Run(t)
	assert.Equal(t, []string{"distribution/talos nodes"}, blockersIn(gjson.Get(result.Stdout, "findings")))
	assert.JSONEq(t, `[{"to":"1.35"},{"to":"1.36","first":["Talos 1.13"]},{"to":"1.37","first":["Talos 1.14"]}]`, gjson.Get(result.Stdout, "plan.steps.#.{to,first}").Raw)
}
