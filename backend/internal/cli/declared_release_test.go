package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func componentsOf(t *testing.T, files tree) string {
	files.checkOut(t)
	return strings.Join(listOf(headway(t, "", "scan repo --from 1.33 -o json"), "components", "name", "version"), ", ")
}

func remoteBase(address string) tree {
	return tree{"repo/kustomization.yaml": "resources: ['" + address + "']\n"}
}

func TestARemoteSourceNamesItsRelease(t *testing.T) {
	inRepository(t, nil)
	const certs, raw = "github.com/cert-manager/cert-manager", "https://raw.githubusercontent.com/"
	for address, want := range map[string]string{
		"https://" + certs + "/releases/download/v1.17.2/cert-manager.yaml":      "cert-manager 1.17.2",
		"https://" + certs + "/releases/download/v1.17.2/cert-manager.crds.yaml": "",
		"https://" + certs + "/releases/latest/download/cert-manager.yaml":       "",
		certs + "//deploy?ref=v1.17.2":                                           "cert-manager 1.17.2",
		"git@github.com:cert-manager/cert-manager.git/deploy?ref=v1.17.2":        "cert-manager 1.17.2",
		certs + "/deploy?ref=master":                                             "",
		"https://git.example.com/cert-manager/cert-manager.git?ref=v1.17.2":      "",
		raw + "kubernetes/ingress-nginx/controller-v1.10.0/deploy/all.yaml":      "ingress-nginx 1.10.0",
		raw + "stakater/Reloader/refs/tags/v1.0.72/all.yaml":                     "reloader 1.0.72",
		raw + "stakater/Reloader/chart-v2.1.0/all.yaml":                          "",
		raw + "kubernetes/autoscaler/v1.2.0/all.yaml":                            "",
		raw + "acme/shop/v1.2.0/all.yaml":                                        "",
	} {
		assert.Equal(t, want, componentsOf(t, remoteBase(address)), address)
	}
	assert.Equal(t, "sealed-secrets 0.27.0", componentsOf(t, remoteBase("https://github.com/bitnami-labs/sealed-secrets/releases/download/v0.27.0/controller.yaml")))
	application := "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec:\n  source: {repoURL: 'https://" + certs + ".git', path: deploy, targetRevision: v1.17.2}\n"
	assert.Equal(t, "cert-manager 1.17.2", componentsOf(t, tree{"repo/a.yaml": application}))
}

func TestABumpOfARemoteBaseOutOfRangeIsAddedButNoBlocker(t *testing.T) {
	withoutCluster(t)
	at := func(version string) tree {
		return remoteBase("https://github.com/cert-manager/cert-manager/releases/download/" + version + "/cert-manager.yaml")
	}
	assert.Equal(t, exitReady, gate(t, at("v1.18.0"), at("v1.18.2"), "").code)
	got := gate(t, at("v1.18.0"), at("v1.21.0"), "")
	assert.Equal(t, exitUnknown, got.code)
	assert.Contains(t, got.stdout, "cert-manager 1.21.0 is not supported")
}

func TestAFluxInstanceNamesItsFlux(t *testing.T) {
	inRepository(t, nil)
	for version, want := range map[string]string{"2.6.4": "flux 2.6.4", "2.7.x": "flux 2.7", "2.x": "flux", "": "flux"} {
		spec := "{distribution: {version: '" + version + "'}}"
		object := "apiVersion: fluxcd.controlplane.io/v1\nkind: FluxInstance\nmetadata: {name: flux}\nspec: " + spec + "\n"
		assert.Equal(t, want, componentsOf(t, tree{"repo/a.yaml": object}))
		assert.Equal(t, want, componentsOf(t, tree{"repo/a.yaml": fluxRelease("flux-instance", "0.40.0", "  values: {instance: "+spec+"}\n")}))
		assert.NotContains(t, headway(t, "", "scan repo --from 1.33").stdout, "--fetch")
	}
}

func TestOperatorsAreKnownByTheirCharts(t *testing.T) {
	inRepository(t, nil)
	for _, c := range []struct{ repository, chart, version, want string }{
		{"https://ot-container-kit.github.io/helm-charts", "redis-operator", "0.16.3", "opstree-redis-operator 0.17.0"},
		{"https://charts.example.com", "redis-operator", "0.16.3", ""},
		{"https://mongodb.github.io/helm-charts", "mongodb-kubernetes", "1.9.1", "mongodb-kubernetes 1.9.1"},
		{"https://mongodb.github.io/helm-charts", "community-operator", "0.13.0", "mongodb-community-operator 0.13.0"},
		{"https://charts.fairwinds.com/stable", "goldilocks", "10.6.0", "goldilocks 4.14"},
		{"https://charts.fairwinds.com/stable", "goldilocks", "99.0.0", "goldilocks"},
	} {
		assert.Equal(t, c.want, componentsOf(t, tree{"repo/a.yaml": fluxRepository(c.repository) + fluxRelease(c.chart, c.version, "")}), c.chart)
	}
}

func TestAChartIsAGapForWhatTheCatalogDoesNotKnowOfIt(t *testing.T) {
	inRepository(t, nil)
	const connect = "https://1password.github.io/connect-helm-charts"
	for _, c := range []struct {
		repository, chart, version, values, want string
		gap                                      bool
	}{
		{"https://bitnami-labs.github.io/sealed-secrets", "sealed-secrets", "2.16.1", "{}", "sealed-secrets 0.27", false},
		{"https://charts.bitnami.com/bitnami", "sealed-secrets", "2.16.1", "{}", "", true},
		{connect, "connect", "2.3.0", "{}", "", true},
		{connect, "connect", "2.3.0", "{operator: {create: true}}", "onepassword-operator 1.11.0", false},
		{connect, "connect", "2.3.0", "{operator: {create: true, version: 1.9.1}, connect: {version: 1.8.0}}", "onepassword-operator 1.9.1", false},
		{"https://openebs.github.io/openebs", "openebs", "4.0.1", "{}", "openebs-localpv 4.0", true},
		{"oci://example.com/charts-mirror", "openebs", "4.0.1", "{}", "openebs-localpv 4.0", true},
		{"https://helm.linkerd.io/edge", "linkerd-crds", "2025.1.1", "{}", "", false},
	} {
		files := tree{"repo/a.yaml": fluxRepository(c.repository) + fluxRelease(c.chart, c.version, "  values: "+c.values+"\n")}
		assert.Equal(t, c.want, componentsOf(t, files), c)
		assert.Equal(t, c.gap, strings.Contains(headway(t, "", "scan repo --from 1.33 -o json").get("gaps.#.scope"), "files/chart:"), c)
	}
}

func TestAStopIsTakenAtTheLastPatchThatHasAChart(t *testing.T) {
	patches := `      - {release: "2.0.1", from: "1.30", to: "1.31", chart: "20.1.0"}
      - {release: "2.0.2", from: "1.30", to: "1.31"}
      - {release: "2.1"`
	inRepository(t, map[string]string{"own/addons.yaml": strings.Replace(widgetCatalog, `      - {release: "2.1"`, patches, 1)})
	files := tree{"repo/a.yaml": fluxRelease("widget", "VERSION", "")}
	files.at("10.0.0").checkOut(t)
	got := headway(t, "", "fix repo --write"+widgetMove)
	assert.Equal(t, exitReady, got.code, got.stdout)
	assert.Contains(t, got.stdout, "Take a later patch")
	files.at("20.1.0").assertOnDisk(t, "")
}

func TestTerraformReplacesByPattern(t *testing.T) {
	withWidgets(t)
	for _, version := range []string{`replace("v20.0.0", "/^v(\\d+)/", "$1")`, `replace("/v20.0.0", "/v", "")`} {
		tree{"repo/main.tf": helmResource(version, "")}.checkOut(t)
		assert.Equal(t, []string{"widget 2.0"}, listOf(headway(t, "", "scan repo -o json"+widgetMove), "components", "name", "version"), version)
	}
}

func TestAnUnknownLineOfAManifestDoesNotHideItsType(t *testing.T) {
	withWidgets(t)
	const unknown = "spec:\n  a: 1\n  ${data.x.y.more}\n  b: 2\n"
	for body, want := range map[string][]string{
		oldSchema("a") + unknown:                   {"blocker FlowSchema a"},
		harmless + unknown + oldSchema("b"):        {"blocker FlowSchema b"},
		harmless + unknown:                         nil,
		"---\n${data.x.y.head}\n" + unknown + "\n": nil,
	} {
		body = strings.ReplaceAll(body, "metadata: {name: a}", "metadata:\n  name: a")
		tree{"repo/b.yaml": harmless, "repo/main.tf": "resource \"kubectl_manifest\" \"a\" {\n yaml_body = <<Y\n" + body + "Y\n}\n"}.checkOut(t)
		got := headway(t, "", "scan repo -o json"+widgetMove)
		assert.Equal(t, want, listOf(got, "findings", "severity", "kind", "name"), body)
		assert.Equal(t, []string{"the manifest of kubectl_manifest a is known only when it is applied"}, listOf(got, "gaps", "message"), body)
	}
}

func TestFixSaysThatAChartHasNoVersion(t *testing.T) {
	withWidgets(t)
	tree{"repo/a.yaml": fluxRelease("widget", "''", "  values: {image: {tag: 2.0.0}}\n")}.checkOut(t)
	assert.Contains(t, headway(t, "", "fix repo --write"+widgetMove).stdout, "chart widget (no version): take widget to 2.1")
}
