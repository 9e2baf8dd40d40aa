package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const definitionsPerOperator = 5

// addOperators installs operators that no catalog knows. Each has its rights, five CRDs of 40 KB
// with an object of each, and a webhook's service with its endpoint.
func (c *largeCluster) addOperators(b testing.TB) {
	b.Helper()
	c.operators = scaled(60)
	ownNamespace := func(template string) func(int) []byte {
		object := fromYAML(template)
		return func(i int) []byte { return bytes.ReplaceAll(object(i), []byte("NAMESPACE"), []byte(c.namespace(i))) }
	}
	for path, template := range map[string]string{
		"/api/v1/namespaces/*/serviceaccounts":                                  "metadata: {name: operator-NUMBER}",
		"/api/v1/namespaces/*/services":                                         strings.ReplaceAll(largeService, "app-", "operator-"),
		"/apis/apps/v1/namespaces/*/deployments":                                strings.NewReplacer("app-", "operator-", "chart-", "operator-NUMBER-").Replace(largeDeployment),
		"/apis/discovery.k8s.io/v1/namespaces/*/endpointslices":                 operatorEndpoints,
		"/apis/rbac.authorization.k8s.io/v1/clusterroles":                       operatorRole,
		"/apis/rbac.authorization.k8s.io/v1/clusterrolebindings":                strings.ReplaceAll(operatorBinding, "KIND", "ClusterRole"),
		"/apis/rbac.authorization.k8s.io/v1/namespaces/*/roles":                 operatorRole,
		"/apis/rbac.authorization.k8s.io/v1/namespaces/*/rolebindings":          strings.ReplaceAll(operatorBinding, "KIND", "Role"),
		"/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations": operatorWebhook,
	} {
		c.create(b, path, c.operators, ownNamespace(template))
	}
	c.setStatus(b, "/apis/apps/v1/namespaces/%s/deployments/operator-%d", c.operators, largeDeploymentStatus)

	definitions := c.operators * definitionsPerOperator
	c.create(b, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definitions, largeDefinition)
	for i := range definitions {
		path := fmt.Sprintf("/apis/operator-%d.example.com/v1/namespaces/%s/things%d", i/definitionsPerOperator, c.namespace(i), i)
		thing := fmt.Appendf(nil, `{"apiVersion": "operator-%d.example.com/v1", "kind": "Thing%d", "metadata": {"name": "thing"}}`, i/definitionsPerOperator, i)
		require.Eventually(b, func() bool {
			return c.client.Post().AbsPath(path).SetHeader("Content-Type", "application/json").Body(thing).Do(b.Context()).Error() == nil
		}, 5*time.Minute, 10*time.Millisecond, "the CRD is never served")
	}
}

// largeDefinition is a CRD whose schema takes 40 KB.
func largeDefinition(i int) []byte {
	type schema struct {
		Type        string            `json:"type"`
		Description string            `json:"description,omitempty"`
		Properties  map[string]schema `json:"properties,omitempty"`
	}
	spec := schema{Type: "object", Properties: map[string]schema{}}
	for section := range 20 {
		fields := map[string]schema{}
		for field := range 10 {
			fields[fmt.Sprint("field", field)] = schema{Type: "string", Description: strings.Repeat(fmt.Sprintf("What field %d of thing %03d means. ", field, i), 5)}
		}
		spec.Properties[fmt.Sprint("section", section)] = schema{Type: "object", Properties: fields}
	}
	root, _ := json.Marshal(schema{Type: "object", Properties: map[string]schema{"spec": spec}})
	return fmt.Appendf(nil, `{"metadata": {"name": "things%[1]d.operator-%[2]d.example.com"}, "spec": {
		"group": "operator-%[2]d.example.com", "scope": "Namespaced", "names": {"kind": "Thing%[1]d", "plural": "things%[1]d"},
		"versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": %[3]s}}]}}`, i, i/definitionsPerOperator, root)
}

const (
	operatorRole = `
metadata: {name: operator-NUMBER}
rules:
  - {apiGroups: [operator-NUMBER.example.com], resources: ["*"], verbs: ["*"]}
  - {apiGroups: [""], resources: [configmaps, secrets, services, serviceaccounts], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [""], resources: [pods, nodes, namespaces], verbs: [get, list, watch]}
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [create, patch]}
  - {apiGroups: [apps], resources: [deployments, statefulsets], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, list, watch, create, update]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
`
	operatorBinding = `
metadata: {name: operator-NUMBER}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: KIND, name: operator-NUMBER}
subjects: [{kind: ServiceAccount, name: operator-NUMBER, namespace: NAMESPACE}]
`
	operatorEndpoints = `
metadata: {name: operator-NUMBER, labels: {kubernetes.io/service-name: operator-NUMBER}}
addressType: IPv4
endpoints: [{addresses: [10.1.0.NUMBER], conditions: {ready: true}}]
`
	operatorWebhook = `
metadata: {name: operator-NUMBER}
webhooks:
  - name: things.operator-NUMBER.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    clientConfig: {service: {name: operator-NUMBER, namespace: NAMESPACE}}
    rules: [{apiGroups: [operator-NUMBER.example.com], apiVersions: [v1], resources: ["*"], operations: [UPDATE]}]
`
)
