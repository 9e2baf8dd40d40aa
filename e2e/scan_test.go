package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"headway/e2e/lab"
)

const scanJobSpec = `{"schedule": "@daily", "jobTemplate": {"spec": {"template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]}}}}}`

func scanJob(version, name string) string {
	return fmt.Sprintf("apiVersion: batch/%s\nkind: CronJob\nmetadata:\n  name: %s\nspec: %s\n", version, name, scanJobSpec)
}

// blockedNames returns the name of each blocker in a report.
func blockedNames(report string) []string {
	var names []string
	for _, name := range gjson.Get(report, `findings.#(severity=="blocker")#.name`).Array() {
		names = append(names, name.Str)
	}
	return names
}

func TestScanReadsFilesAsKubectlDoes(t *testing.T) {
	cluster := lab.Shared(t, "1.24")
	asJSON := func(name string) string {
		return `{"apiVersion": "batch\/v1beta1", "kind": "CronJob", "metadata": {"name": "` + name + `"}}`
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(scanJob("v1beta1", "utf16"))
	require.NoError(t, err)
	dir := lab.WriteFiles(t, map[string]string{
		"utf16.yaml":      utf16,
		"windows.yaml":    "\ufeff" + strings.ReplaceAll(scanJob("v1beta1", "crlf-1")+"--- # next\n"+scanJob("v1beta1", "crlf-2"), "\n", "\r\n"),
		"latin1.yaml":     "# caf\xe9\n" + scanJob("v1beta1", "latin1"),
		"duplicates.yaml": scanJob("v1", "first") + scanJob("v1beta1", "second") + "---\n" + scanJob("v1beta1", "third") + scanJob("v1", "fourth"),
		"merge.yaml":      "<<: {apiVersion: batch/v1beta1}\n" + scanJob("v1", "merged-before") + "---\n" + scanJob("v1", "merged-after") + "<<: {apiVersion: batch/v1beta1}\n",
		"anchors.yaml":    "apiVersion: v1\nkind: List\nitems:\n- &job {apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: anchor}}\n- <<: *job\n  metadata: {name: alias}\n",
		"flow.yaml":       "# flow\n{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: flow}}\n",
		"typed.yaml":      "apiVersion: batch/v1beta1\nkind: CronJobList\nitems:\n- metadata: {name: untyped}\n- {apiVersion: batch/v1, kind: CronJob, metadata: {name: typed}}\n",
		"ended.yaml":      scanJob("v1beta1", "before-end") + "...\n" + scanJob("v1beta1", "after-end"),
		"dashes.yaml":     scanJob("v1", "dashes") + "x: |\n  ---\n  apiVersion: batch/v1beta1\n  kind: CronJob\n",
		"joined.json":     asJSON("json-1") + asJSON("json-2") + "\n" + asJSON("json-3"),
	})

	sent := cluster.Kubectl(t, "create", "--dry-run=client", "--validate=false", "-f", dir, "-o", `jsonpath={.apiVersion} {.metadata.name}{"\n"}`).Must(t)
	var old []string
	for line := range strings.Lines(sent) {
		if name, found := strings.CutPrefix(strings.TrimSpace(line), "batch/v1beta1 "); found {
			old = append(old, name)
		}
	}
	require.Greater(t, len(old), 10)

	scanned := cluster.Headway(t, "scan", dir, "--target", "1.25", "-o", "json").Run(t)
	assert.ElementsMatch(t, old, blockedNames(scanned.Stdout))
	assert.Empty(t, gjson.Get(scanned.Stdout, "gaps").Array())
}

func TestScanOfACluster(t *testing.T) {
	cluster := lab.Shared(t, "1.24")
	const namespace = "scan"
	cluster.Kubectl(t, "create", "namespace", namespace).Must(t)
	defer cluster.Kubectl(t, "delete", "cronjobs", "--all", "-n", namespace).Must(t)
	cluster.Apply(t, scanJob("v1beta1", "old")+"---\n"+scanJob("v1", "new"), "-n", namespace)
	scan := func(args ...string) lab.Result {
		return cluster.Headway(t, append([]string{"scan", "-o", "json"}, args...)...).Run(t)
	}
	edited := func(edit func(config *api.Config, current *api.Context)) string {
		config, err := clientcmd.LoadFromFile(cluster.Kubeconfig)
		require.NoError(t, err)
		edit(config, config.Contexts[config.CurrentContext])
		path := filepath.Join(t.TempDir(), "kubeconfig")
		require.NoError(t, clientcmd.WriteToFile(*config, path))
		return path
	}

	t.Run("the target is the next minor", func(t *testing.T) {
		result := scan("-n", namespace)
		assert.Equal(t, 1, result.Code, result.Stderr)
		assert.Equal(t, "1.25", gjson.Get(result.Stdout, "target").Str)
		assert.Equal(t, []string{"old"}, blockedNames(result.Stdout))
	})

	t.Run("one namespace has its components, and no other's", func(t *testing.T) {
		const operator = `---
{apiVersion: v1, kind: Namespace, metadata: {name: NAME}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: NAME}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin},
 subjects: [{kind: ServiceAccount, namespace: NAME, name: operator}]}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: operator, namespace: NAME}, spec: {selector: {matchLabels: {a: b}},
 template: {metadata: {labels: {a: b}}, spec: {serviceAccountName: operator, containers: [{name: a, image: example.com/own:1}]}}}}
`
		for _, name := range []string{"operated", "elsewhere"} {
			cluster.Apply(t, strings.ReplaceAll(operator, "NAME", name))
			defer cluster.Kubectl(t, "delete", "-n", name, "deployment/operator", "clusterrolebinding/"+name).Must(t)
		}
		result := scan("-n", "operated")
		assert.Equal(t, 3, result.Code, result.Stderr)
		assert.JSONEq(t, `[["operated", "operator", "none"]]`, gjson.Get(result.Stdout, "components.#.[namespace,name,basis]").Raw)
		assert.NotContains(t, result.Stdout, "elsewhere")
	})

	t.Run("an export is judged by its writers", func(t *testing.T) {
		export := cluster.Kubectl(t, "get", "cronjobs.v1beta1.batch", "old", "new", "-n", namespace, "-o", "yaml", "--show-managed-fields").Must(t)
		result := cluster.Headway(t, "scan", "-", "--target", "1.25", "-o", "json").With(export).Run(t)
		assert.Equal(t, []string{"old"}, blockedNames(result.Stdout))
		assert.Contains(t, result.Stdout, "field managers")
	})

	t.Run("narrow rights are stated in every output", func(t *testing.T) {
		cluster.Kubectl(t, "create", "role", "read", "--verb=list", "--resource=cronjobs,configmaps", "-n", namespace).Must(t)
		cluster.Kubectl(t, "create", "serviceaccount", "reader", "-n", namespace).Must(t)
		cluster.Kubectl(t, "create", "rolebinding", "read", "--role=read", "--serviceaccount=scan:reader", "-n", namespace).Must(t)
		cluster.AwaitRight(t, "system:serviceaccount:scan:reader", "list", "cronjobs", "-n", namespace)
		narrow := edited(func(config *api.Config, current *api.Context) {
			config.AuthInfos[current.AuthInfo].Token, current.Namespace = cluster.Token(t, namespace, "reader"), namespace
		})
		for _, format := range []string{"table", "json", "csv", "markdown", "sarif", "junit"} {
			result := scan("--kubeconfig", narrow, "-o", format)
			assert.Equal(t, 1, result.Code, result.Stderr)
			assert.Contains(t, result.Stdout, "secrets", format)
			assert.Contains(t, result.Stdout, "Only namespace scan", format)
		}
	})

	t.Run("a login plugin is run", func(t *testing.T) {
		plugin := filepath.Join(t.TempDir(), "login")
		const script = "#!/bin/sh\n" + `echo '{"apiVersion":"client.authentication.k8s.io/v1beta1","kind":"ExecCredential","status":{"token":"admin"}}'`
		require.NoError(t, os.WriteFile(plugin, []byte(script), 0o700))
		config := edited(func(config *api.Config, current *api.Context) {
			config.AuthInfos[current.AuthInfo] = &api.AuthInfo{Exec: &api.ExecConfig{APIVersion: "client.authentication.k8s.io/v1beta1", Command: plugin}}
		})
		assert.Equal(t, []string{"old"}, blockedNames(scan("--kubeconfig", config, "-n", namespace).Stdout))
	})

	t.Run("a context that cannot be read is never ready", func(t *testing.T) {
		fleet := edited(func(config *api.Config, current *api.Context) {
			config.Clusters["down"] = &api.Cluster{Server: fmt.Sprintf("https://127.0.0.1:%d", lab.FreePort(t))}
			config.AuthInfos["stranger"] = &api.AuthInfo{Token: "unknown"}
			config.CurrentContext, config.Contexts = "up", map[string]*api.Context{
				"up": current, "down": {Cluster: "down", AuthInfo: current.AuthInfo}, "refused": {Cluster: current.Cluster, AuthInfo: "stranger"},
			}
		})
		for _, name := range []string{"down", "refused"} {
			result := scan("--kubeconfig", fleet, "--context", name)
			assert.Equal(t, 2, result.Code, name)
			assert.Empty(t, result.Stdout)
		}
		all := scan("--kubeconfig", fleet, "--all-contexts", "-n", namespace)
		assert.Equal(t, 1, all.Code)
		assert.Equal(t, `["unknown","unknown","blocked"]`, gjson.Get(all.Stdout, "clusters.#.verdict").Raw)
		assert.Equal(t, 2, scan("--kubeconfig", fleet, "--all-contexts", "-n", namespace, "--target", "1.24").Code)
	})
}
