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

	"headway/e2e/lab"
)

// gadgets is a CRD in one group, and the owners of its objects.
type gadgets struct {
	cluster *lab.Cluster
	group   string
	// owners maps an object's name to the version and the kubectl flags that it is applied with.
	owners map[string]*gadgetOwner
	edits  int
}

type gadgetOwner struct {
	version string
	flags   []string
}

func (g *gadgets) name() string { return "gadgets." + g.group }

// define applies the CRD with the versions, each given by its fields. It reports whether the server took it.
func (g *gadgets) define(t *testing.T, versions ...string) bool {
	for i, version := range versions {
		versions[i] = "{" + version + ", served: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}"
	}
	manifest := fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s},
		spec: {group: %s, scope: Namespaced, names: {kind: Gadget, plural: gadgets}, versions: [%s]}}`, g.name(), g.group, strings.Join(versions, ","))
	if len(refused(t, g.cluster, map[string]string{g.name(): "---\n" + manifest})) > 0 {
		return false
	}
	g.cluster.AwaitCRDs(t)
	return true
}

// write has each owner change its object, and returns those who fail.
func (g *gadgets) write(t *testing.T) (failed []string) {
	g.edits++
	for name, owner := range g.owners {
		manifest := fmt.Sprintf("apiVersion: %s/%s\nkind: Gadget\nmetadata: {name: %s}\nspec: {colour: red, edit: %d}\n", g.group, owner.version, name, g.edits)
		failed = append(failed, refused(t, g.cluster, map[string]string{name: manifest}, owner.flags...)...)
	}
	return failed
}

func (g *gadgets) findings(t *testing.T) (findings []gjson.Result) {
	for _, finding := range judge(t, g.cluster, "--target", "1.35").Get("findings").Array() {
		// Callers are not objects, and only time clears them.
		if finding.Get("rule").Str != "api-call" && strings.Contains(finding.Get("summary").Str, g.group) {
			findings = append(findings, finding)
		}
	}
	return findings
}

// newGadgets writes objects through v1alpha1, deprecates that, and lets some owners move to v1.
func newGadgets(t *testing.T, cluster *lab.Cluster, group string) *gadgets {
	serverSide := []string{"--server-side", "--force-conflicts", "--field-manager=pipeline"}
	g := &gadgets{cluster: cluster, group: group, owners: map[string]*gadgetOwner{
		"old-client-side": {"v1alpha1", nil},
		"old-server-side": {"v1alpha1", serverSide},
		"moved":           {"v1alpha1", serverSide},
		"labelled":        {"v1", serverSide},
		"new":             {"v1", serverSide},
	}}
	require.True(t, g.define(t, "name: v1alpha1, storage: true", "name: v1, storage: false"))
	require.Empty(t, g.write(t))
	cluster.Kubectl(t, "label", "gadgets.v1alpha1."+group, "labelled", "tier=gold").Must(t)
	require.True(t, g.define(t, "name: v1alpha1, storage: false, deprecated: true", "name: v1, storage: true"))
	g.owners["moved"].version = "v1"
	require.Empty(t, g.write(t))
	return g
}

func crdDropsAVersion(t *testing.T, cluster *lab.Cluster) {
	follow := func(t *testing.T, finding gjson.Result) {
		for _, line := range finding.Get("commands").Array() {
			shell := cluster.Command("sh", "-ec", line.Str)
			shell.Env = append(shell.Env, "PATH="+filepath.Dir(lab.Kubernetes(t, cluster.Minor, "kubectl"))+":"+os.Getenv("PATH"))
			shell.Must(t)
		}
	}
	const drop = "name: v1, storage: true"

	t.Run("what was flagged is what fails", func(t *testing.T) {
		g := newGadgets(t, cluster, "unheeded.example.com")
		findings := g.findings(t)
		require.False(t, g.define(t, drop), "the server should refuse to drop a stored version")
		for _, finding := range findings {
			if finding.Get("rule").Str == "stored-version" {
				follow(t, finding)
			}
		}
		require.True(t, g.define(t, drop))
		failed := g.write(t)
		assert.ElementsMatch(t, append(failed, g.name()), subjectsOf(findings))

		// The advice also works once the harm is done.
		for _, owner := range g.owners {
			owner.version = "v1"
		}
		for _, finding := range g.findings(t) {
			if finding.Get("rule").Str == "leftover-manager" {
				assert.Equal(t, "broken", finding.Get("severity").Str)
				follow(t, finding)
			}
		}
		assert.Empty(t, g.write(t))
		assert.Empty(t, g.findings(t))
	})

	t.Run("after following the advice nothing fails", func(t *testing.T) {
		g := newGadgets(t, cluster, "heeded.example.com")
		for _, finding := range g.findings(t) {
			if finding.Get("rule").Str == "custom-version" {
				_, g.owners[finding.Get("name").Str].version, _ = strings.Cut(finding.Get("replacement").Str, "/")
			}
		}
		require.Empty(t, g.write(t))
		for _, finding := range g.findings(t) {
			follow(t, finding)
		}
		assert.Empty(t, g.findings(t))

		require.True(t, g.define(t, drop))
		for _, owner := range g.owners {
			owner.flags = []string{"--server-side", "--force-conflicts", "--field-manager=pipeline"}
		}
		assert.Empty(t, g.write(t))
	})
}
