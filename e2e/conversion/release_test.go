package conversion

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/e2e/lab"
)

const (
	budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: {{ .Release.Name }} }\nspec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}\n"
	policy = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: {{ .Release.Name }}%s }\n" +
		"spec: {seLinux: {rule: RunAsAny}, runAsUser: {rule: RunAsAny}, supplementalGroups: {rule: RunAsAny}, fsGroup: {rule: RunAsAny}}\n"
	secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: {{ .Release.Name }} }\nstringData: {password: {{ .Values.password }} }\n"
)

func stuckReleasesUpgradeAfterRepair(t *testing.T, cluster *lab.Cluster) func() {
	const header = "apiVersion: v2\nname: web\nversion: 1.0.0\n"
	oldChart := lab.WriteFiles(t, map[string]string{
		"Chart.yaml": header, "templates/budget.yaml": budget, "templates/secret.yaml": secret,
		"templates/policy.yaml": strings.Replace(policy, "%s", "", 1),
		"templates/hook.yaml":   strings.Replace(policy, "%s", "-hook, annotations: {helm.sh/hook: pre-delete}", 1),
	})
	newChart := lab.WriteFiles(t, map[string]string{
		"Chart.yaml": header, "templates/budget.yaml": strings.Replace(budget, "v1beta1", "v1", 1), "templates/secret.yaml": secret,
	})
	releases := []struct{ name, helm, driver string }{
		{"early", lab.Helm3, "secret"}, {"three", lab.Helm3, "secret"}, {"four", lab.Helm4, "secret"}, {"mapped", lab.Helm3, "configmap"}, {"removed", lab.Helm3, "secret"},
	}
	helm := func(i int, verb string, args ...string) lab.Command {
		command := cluster.Helm(t, releases[i].helm, append(append(strings.Fields(verb), releases[i].name), args...)...)
		command.Env = append(command.Env, "HELM_DRIVER="+releases[i].driver)
		return command
	}
	history := func(i int) (statuses []string) {
		var revisions []struct{ Status string }
		require.NoError(t, json.Unmarshal([]byte(helm(i, "history", "-o", "json").Must(t)), &revisions))
		for _, revision := range revisions {
			statuses = append(statuses, revision.Status)
		}
		return statuses
	}
	repair := func(i int) {
		preview := cluster.Headway(t, "fix", "--release", releases[i].name, "-n", "default").Must(t)
		assert.Contains(t, preview, "+apiVersion: policy/v1\n")
		assert.NotContains(t, preview, "hunter2")
		assert.Equal(t, []string{"deployed"}, history(i))
		for range 2 {
			cluster.Headway(t, "fix", "--release", releases[i].name, "--write").Must(t)
			assert.Equal(t, []string{"superseded", "deployed"}, history(i))
		}
	}
	for i := range releases {
		helm(i, "install", oldChart, "--set", "password=hunter2").Must(t)
	}
	repair(0)

	return func() {
		cluster.Kubectl(t, "label", "secret", "sh.helm.release.v1.three.v1", "status=pending-upgrade", "--overwrite").Must(t)
		refused := cluster.Headway(t, "fix", "--release", "three", "--write").Run(t)
		assert.Equal(t, 2, refused.Code)
		assert.Contains(t, refused.Stderr, "pending-upgrade")
		cluster.Kubectl(t, "label", "secret", "sh.helm.release.v1.three.v1", "status=deployed", "--overwrite").Must(t)

		for i := 1; i < len(releases); i++ {
			require.Contains(t, helm(i, "upgrade", newChart, "--reuse-values").Run(t).Stderr, "no matches for kind")
			repair(i)
		}
		for i := range len(releases) - 1 {
			helm(i, "upgrade", newChart, "--reuse-values").Must(t)
			assert.Contains(t, helm(i, "get values").Must(t), "hunter2")
		}
		helm(len(releases)-1, "uninstall").Must(t)
		releaseOutlivesACustomVersion(t, cluster)
	}
}

func releaseOutlivesACustomVersion(t *testing.T, cluster *lab.Cluster) {
	const definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: toys.example.com},
  spec: {group: example.com, scope: Namespaced, names: {plural: toys, kind: Toy}, versions: [
    {name: v1alpha1, served: %t, storage: false, schema: {openAPIV3Schema: {type: object}}},
    {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	deploy := func(version string) lab.Command {
		return cluster.Helm(t, lab.Helm3, "upgrade", "--install", "toys", lab.WriteFiles(t, map[string]string{
			"Chart.yaml": "apiVersion: v2\nname: toys\nversion: 1.0.0\n", "templates/toy.yaml": "apiVersion: example.com/" + version + "\nkind: Toy\nmetadata: {name: top}\n",
		}))
	}
	cluster.Apply(t, "---\n"+fmt.Sprintf(definition, true))
	cluster.AwaitCRDs(t)
	deploy("v1alpha1").Must(t)
	cluster.Apply(t, "---\n"+fmt.Sprintf(definition, false))
	cluster.AwaitCRDs(t)
	require.Contains(t, deploy("v1").Run(t).Stderr, "no matches for kind")
	cluster.Headway(t, "fix", "--release", "toys", "--write").Must(t)
	deploy("v1").Must(t)
}
