package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// widgetCatalog has an add-on whose chart is numbered apart from its releases, and one whose chart is not.
const widgetCatalog = `addOns:
  - name: widget
    images: [acme/widget]
    charts: [widget]
    claim: supported
    stops: ["2.0"]
    releases:
      - {release: "1.0", from: "1.29", to: "1.31", chart: "10.0.0"}
      - {release: "2.0", from: "1.30", to: "1.31", chart: "20.0.0"}
      - {release: "2.1", from: "1.31", to: "1.32", chart: "21.0.0"}
      - {release: "3.0", from: "1.32", to: "1.34", chart: "30.0.0"}
    drops: [{apiVersions: [acme.example.com/v1alpha1], removed: "2.1", replacement: v1}]
    upgradeGuide: https://example.com/upgrading
    source: https://example.com
  - name: gadget
    images: [acme/gadget]
    charts: [gadget]
    chartIsRelease: true
    claim: supported
    releases:
      - {release: "1.0", from: "1.29", to: "1.31"}
      - {release: "1.1", from: "1.31", to: "1.32"}
      - {release: "1.2", from: "1.32", to: "1.34"}
    source: https://example.com
`

const (
	acmeCharts = "https://example.com/acme"
	widgetMove = " --from 1.31 --target 1.32 --catalog own"
)

func withWidgets(t *testing.T) {
	inRepository(t, map[string]string{"own/addons.yaml": widgetCatalog})
}

func fluxRelease(chart, version, more string) string {
	return "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: " + chart + ", namespace: ops}\nspec:\n  chart:\n    spec:\n" +
		"      chart: " + chart + "\n      version: " + version + "\n      sourceRef: {kind: HelmRepository, name: acme}\n" + more
}

func fluxRepository(url string) string {
	return "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {name: acme, namespace: ops}\nspec: {url: '" + url + "'}\n"
}

func helmResource(version, more string) string {
	return "resource \"helm_release\" \"w\" {\n  chart   = \"widget\"\n  version = " + version + "\n" + more + "}\n"
}

func ociRelease(ref string) string {
	return "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: w}\nspec: {chartRef: {kind: OCIRepository, name: w}}\n---\n" +
		"apiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {name: w}\nspec:\n  url: oci://example.com/acme/widget\n  ref: {" + ref + "}\n"
}

func applicationSet(generators, source string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: w}\nspec:\n  generators:\n" + generators +
		"  template:\n    metadata: {name: '{{name}}-w'}\n    spec:\n      source: {repoURL: '" + acmeCharts + "', " + source + "}\n"
}

func resourceSet(spec string) string {
	return "apiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSet\nmetadata: {name: w}\nspec:\n" + spec
}

// setOfWidgets has an input's version installed under its name.
const setOfWidgets = `  resources:
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: w-<< inputs.name >>
      annotations: {fluxcd.controlplane.io/reconcile: '<< inputs.state | default "enabled" >>'}
    spec: {chart: {spec: {chart: widget, version: '<< inputs.app.version | quote >>', sourceRef: {name: acme}}}}
`

// declarers spell the chart widget at the version VERSION, in each way that is read.
var declarers = map[string]tree{
	"HelmRelease":   {"repo/a.yaml": fluxRepository(acmeCharts) + fluxRelease("widget", `"VERSION"  # 20.0.0 is old`, "  values: {other: {version: 20.0.0}}\n")},
	"OCIRepository": {"repo/a.yaml": ociRelease("tag: VERSION")},
	"overlay": {
		"repo/base/a.yaml": fluxRelease("widget", "10.0.0", ""), "repo/base/kustomization.yaml": "resources: [a.yaml]\n",
		"repo/prod/kustomization.yaml": "resources: [../base]\npatches:\n- target: {kind: HelmRelease, name: widget}\n  patch: |\n    - op: replace\n      path: /spec/chart/spec/version\n      value: VERSION\n",
	},
	"Application": {"repo/a.yaml": "apiVersion: argoproj.io/v1alpha1\r\nkind: Application\r\nmetadata: {name: w}\r\nspec:\r\n  sources:\r\n" +
		"  - {repoURL: '" + acmeCharts + "', chart: raw, targetRevision: 20.0.0}\r\n  - {repoURL: '" + acmeCharts + "', chart: widget, targetRevision: 'VERSION'}\r\n"},
	"ApplicationSet": {"repo/a.yaml": applicationSet("  - matrix:\n      generators:\n      - clusters: {}\n      - list: {elements: [{chart: widget, chartVersion: VERSION}]}\n", "chart: '{{ .chart }}', targetRevision: '{{chartVersion}}'")},
	"ResourceSet":    {"repo/a.yaml": resourceSet("  inputs:\n  - {name: a, app: {version: VERSION}}\n  - {name: b, app: {version: 10.0.0}, state: disabled}\n" + setOfWidgets)},
	"k3s":            {"repo/a.yaml": "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: w}\nspec:\n  chart: oci://example.com/acme/widget\n  version: VERSION\n"},
	"helmCharts":     {"repo/kustomization.yaml": "helmCharts:\n- name: widget\n  repo: " + acmeCharts + "\n  version: VERSION\n"},
	"dependency":     {"repo/Chart.yaml": "apiVersion: v2\nname: widget\nversion: 20.0.0\ndependencies:\n- name: widget\n  version: VERSION\n  repository: " + acmeCharts + "\n"},
	"helmfile": {"repo/prod.yaml.gotmpl": "repositories: [{name: a, url: '" + acmeCharts + "'}]\n---\nreleases:\n- name: w\n  namespace: {{ env \"NS\" }}\n  chart: a/widget\n  version: VERSION\n" +
		"- {name: off, chart: a/widget, version: 10.0.0, installed: false}\n"},
	"Terraform": {"repo/main.tf": "# größer\n" + helmResource(`"VERSION" # pinned`, "  namespace = kubernetes_namespace.w.id\n")},
}

func (files tree) at(version string) tree {
	filled := tree{}
	for name, text := range files {
		filled[name] = strings.ReplaceAll(text, "VERSION", version)
	}
	return filled
}

func (files tree) assertOnDisk(t *testing.T, why string) {
	for name, want := range files {
		got, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, want, string(got), why)
	}
}

// listOf joins some fields of each element of a list in a scan's JSON.
func listOf(o outcome, list string, fields ...string) (lines []string) {
	for _, element := range gjson.Get(o.stdout, list).Array() {
		var values []string
		for _, field := range fields {
			values = append(values, element.Get(field).String())
		}
		lines = append(lines, strings.TrimSpace(strings.Join(values, " ")))
	}
	return lines
}

func TestEachDeclarerIsJudgedAtItsVersionAndRaisedThere(t *testing.T) {
	withWidgets(t)
	for name, files := range declarers {
		var place string
		for file, text := range files {
			if before, _, found := strings.Cut(text, "VERSION"); found {
				place = fmt.Sprint(file, " ", strings.Count(before, "\n")+1)
			}
		}
		files.at("20.0.0").checkOut(t)
		scanned := headway(t, "", "scan repo -o json"+widgetMove)
		assert.Equal(t, []string{"widget 2.0"}, listOf(scanned, "components", "name", "version"), name)
		assert.Equal(t, []string{"blocker " + place}, listOf(scanned, "findings", "severity", "file", "line"), name)

		fixed := headway(t, "", "fix repo --write"+widgetMove)
		assert.Equal(t, exitReady, fixed.code, "%s: %s", name, fixed.stderr)
		files.at("21.0.0").assertOnDisk(t, name)
		scanned = headway(t, "", "scan repo"+widgetMove)
		assert.Equal(t, exitReady, scanned.code, "%s: %s", name, scanned.stdout)
	}
}

func TestWhatADeclarationLeavesOpenIsJudgedHonestly(t *testing.T) {
	withWidgets(t)
	yaml := func(text string) tree { return tree{"repo/a.yaml": text} }
	tf := func(text string) tree { return tree{"repo/main.tf": text} }
	const variable = "variable \"v\" { default = \"20.0.0\" }\n"
	var doubling strings.Builder
	doubling.WriteString("locals {\n  a0 = \"0123456789\"\n")
	for i := range 60 {
		fmt.Fprintf(&doubling, "  a%d = \"${local.a%d}${local.a%d}\"\n", i+1, i, i)
	}
	for name, c := range map[string]struct {
		files tree
		code  exitCode
		says  string
	}{
		"a range in an old line":     {yaml(fluxRelease("gadget", "1.0.x", "")), exitBlocked, "gadget 1.0"},
		"a range in a good line":     {yaml(fluxRelease("gadget", "~1.1.2", "")), exitReady, ""},
		"a range that ends well":     {yaml(fluxRelease("widget", "'>=10 <30'", "")), exitReady, ""},
		"a range that ends badly":    {yaml(fluxRelease("widget", "^20.0.0", "")), exitBlocked, "widget 2.0"},
		"an open range":              {yaml(fluxRelease("gadget", "'>=1.0.0'", "")), exitUnknown, "Pin the chart"},
		"a pin that is not listed":   {yaml(fluxRelease("widget", "99.0.0", "")), exitUnknown, "Scan with --fetch to download it"},
		"no version":                 {yaml(fluxRelease("gadget", "''", "")), exitUnknown, "with no version"},
		"a variable beside a pin":    {yaml(fluxRelease("gadget", "1.1.0", "") + fluxRelease("gadget", "${V}", "")), exitUnknown, "${V}"},
		"an older tag":               {yaml(fluxRelease("widget", "21.0.0", "  values: {image: {tag: v2.0.3}}\n")), exitBlocked, "widget 2.0.3"},
		"a newer tag":                {yaml(fluxRelease("widget", "20.0.0", "  values: {x: {image: 'acme/widget:2.1.0'}}\n")), exitReady, ""},
		"another image's tag":        {yaml(fluxRelease("widget", "21.0.0", "  values: {proxy: {image: {tag: 2.0.3}}}\n")), exitReady, ""},
		"a dependency's tag":         {tree{"repo/Chart.yaml": declarers["dependency"].at("21.0.0")["repo/Chart.yaml"], "repo/values.yaml": "widget: {image: {tag: 1.0.1}}"}, exitBlocked, "widget 1.0.1"},
		"another publisher":          {yaml(fluxRepository("https://example.com/other") + fluxRelease("widget", "20.0.0", "")), exitUnknown, "--fetch"},
		"a repackager's mirror":      {yaml(fluxRepository("oci://mirror.example.com/bitnami") + fluxRelease("widget", "21.0.0", "")), exitUnknown, "--fetch"},
		"a mirror":                   {yaml(fluxRepository("oci://example.com/charts-mirror") + fluxRelease("widget", "20.0.0", "")), exitBlocked, ""},
		"an application":             {yaml(fluxRelease("app-template", "4.0.0", "  values: {a: {image: {repository: shop/web, tag: 1.0.0}}}\n")), exitReady, ""},
		"an add-on as application":   {yaml(fluxRelease("app-template", "4.0.0", "  values: {a: {image: {repository: acme/widget, tag: '2.0.1@sha256:0'}}}\n")), exitBlocked, "widget 2.0.1"},
		"an application with rights": {yaml(fluxRelease("app-template", "4.0.0", "  values: {image: 'shop/op:1', rbac: {type: ClusterRoleBinding}}\n")), exitUnknown, "Nothing vouches"},
		"an object in values":        {yaml(fluxRelease("widget", "21.0.0", "  values: {extraObjects: [{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}}]}\n")), exitBlocked, "CronJob"},
		"a cluster's version":        {yaml(applicationSet("  - clusters: {}\n", "chart: widget, targetRevision: '{{metadata.labels.v}}'")), exitUnknown, "widget"},
		"a provider's inputs":        {yaml(resourceSet("  inputsFrom: [{name: p}]\n" + setOfWidgets)), exitUnknown, "widget"},
		"a set's template":           {yaml(resourceSet("  resourcesTemplate: |\n    apiVersion: batch/v1beta1\n    kind: CronJob\n    metadata: {<<: {name: a}}\n")), exitBlocked, "CronJob"},
		"a set's condition":          {yaml(resourceSet("  resourcesTemplate: |\n    <<- if inputs.on >>\n    " + strings.ReplaceAll(fluxRelease("widget", "20.0.0", ""), "\n", "\n    ") + "<<- end >>\n")), exitUnknown, "widget 2.0"},
		"a missing source":           {yaml(strings.Split(strings.ReplaceAll(ociRelease(""), "name: w", "name: widget"), "---")[0]), exitUnknown, "OCIRepository widget, which is not among the files"},
		"a cluster's path":           {yaml(applicationSet("  - clusters: {}\n", "path: '{{base}}{{path}}'")), exitUnknown, "only its generators know"},
		"a cluster's folder":         {tree{"repo/a.yaml": applicationSet("  - clusters: {}\n", "path: 'repo/apps/{{name}}'"), "repo/apps/a/a.yaml": harmless}, exitReady, ""},
		"a cluster's values": {tree{
			"repo/a.yaml": applicationSet("  - clusters: {}\n", "path: 'repo/apps/{{name}}', helm: {valueFiles: [prod.yaml]}"), "repo/apps/a/a.yaml": harmless,
		}, exitUnknown, "gives values"},
		"a generator's files": {tree{
			"repo/a.yaml":                 applicationSet("  - git: {files: [{path: 'repo/clusters/*/config.json'}]}\n", "chart: widget, targetRevision: '{{widget.version}}'"),
			"repo/clusters/a/config.json": `{"widget": {"version": "21.0.0"}}`, "repo/clusters/b/config.json": `{"widget": {"version": "10.0.0"}}`,
		}, exitBlocked, "widget 1.0"},
		"a helmfile's environment": {yaml("environments: {a: {values: [{v: 21.0.0}]}, b: {values: [{v: 10.0.0}]}}\n---\nreleases:\n- name: w\n  chart: acme/widget\n  version: {{ .Values.v | quote }}\n"), exitBlocked, "widget 1.0"},
		"a helmfile's condition":   {yaml("releases:\n{{ if env \"W\" }}\n- {name: w, chart: acme/widget, version: 20.0.0}\n{{ end }}\n"), exitUnknown, "widget 2.0"},
		"Jsonnet":                  {tree{"repo/a.yaml": harmless, "repo/a.jsonnet": "import 'k.libsonnet'", "repo/b.cue": "a: 1"}, exitUnknown, "Jsonnet"},

		"a default":        {tf(variable + "locals { v = { w = var.v } }\n" + helmResource(`lookup(local.v, "w")`, "")), exitBlocked, "main.tf:1"},
		"tfvars":           {tree{"repo/main.tf": variable + helmResource("var.v", ""), "repo/terraform.tfvars": `v = "21.0.0"`}, exitReady, ""},
		"each environment": {tree{"repo/main.tf": variable + helmResource("var.v", ""), "repo/env/a.tfvars": `v = "21.0.0"`, "repo/env/b.tfvars": `v = "10.0.0"`}, exitBlocked, "b.tfvars:1"},
		"a module's input": {tree{"repo/m/main.tf": variable + helmResource("var.v", ""), "repo/main.tf": "module \"m\" {\n source = \"./m\"\n v = \"21.0.0\"\n}"}, exitReady, ""},
		"at apply time":    {tf(helmResource("data.x.y.version", "")), exitUnknown, "Pin the chart"},
		"a set tag":        {tf(helmResource(`"21.0.0"`, "  set {\n name = \"image.tag\"\n value = \"1.0.0\"\n }\n")), exitBlocked, "widget 1.0.0"},
		"partial values":   {tf(helmResource(`"21.0.0"`, "  values = [yamlencode({ role = aws_iam_role.w.arn, image = { tag = \"1.0.0\" } })]\n")), exitBlocked, "widget 1.0.0"},
		"a computed count": {tf(helmResource(`"20.0.0"`, "  count = length(data.x.y.z)\n")), exitUnknown, "widget 2.0"},
		"off by default":   {tf("variable \"n\" { default = 0 }\n" + helmResource(`"20.0.0"`, "  count = var.n\n")), exitReady, "widget 2.0"},
		"a partial body":   {tf("resource \"kubectl_manifest\" \"a\" {\n yaml_body = <<-Y\n  apiVersion: batch/v1beta1\n  kind: CronJob\n  metadata: {name: ${x.y.z}}\n Y\n}"), exitBlocked, "CronJob"},
		"a computed body":  {tf(`resource "kubectl_manifest" "a" { yaml_body = data.http.a.body }`), exitUnknown, "known only when it is applied"},
		"a file outside":   {tf(`resource "kubectl_manifest" "a" { yaml_body = file("../../outside.yaml") }`), exitUnknown, "known only when it is applied"},
		"a remote module":  {tf(`module "a" { source = "acme/addons/aws" }`), exitUnknown, "may install charts"},
		"bad syntax":       {tf(`resource "helm_release" "a" {`), exitUnknown, "not valid Terraform"},
		"deep nesting":     {tf(helmResource(strings.Repeat("(", 20_000), "")), exitUnknown, "nested too deeply"},
		"a huge value":     {tf(doubling.String() + "}\n" + helmResource("length(local.a60)", "")), exitUnknown, "widget"},
		"a plan": {tree{"repo/plan.json": `{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {"root_module": {"child_modules": [{"resources": [
			{"address": "module.a.helm_release.w", "mode": "managed", "type": "helm_release", "values": {"chart": "widget", "version": "20.0.0"}}]}]}}}`}, exitBlocked, "plan.json:2"},
	} {
		c.files.checkOut(t)
		got := headway(t, "", "scan repo"+widgetMove)
		assert.Equal(t, c.code, got.code, "%s: %s%s", name, got.stdout, got.stderr)
		assert.Contains(t, strings.Join(strings.Fields(got.stdout), " "), c.says, name)
	}
}

func TestModulesShareALinkedFile(t *testing.T) {
	withWidgets(t)
	tree{"repo/a/locals.tf": `locals { v = "20.0.0" }`, "repo/b/main.tf": helmResource("local.v", "")}.checkOut(t)
	require.NoError(t, os.Symlink("../a/locals.tf", "repo/b/locals.tf"))
	assert.Equal(t, []string{"blocker repo/a/locals.tf"}, listOf(headway(t, "", "scan repo -o json"+widgetMove), "findings", "severity", "file"))
}

func TestAnAbsentChartIsOneGap(t *testing.T) {
	withWidgets(t)
	tree{"repo/a.yaml": fluxRelease("shop", "1.0.0", ""), "repo/b.yaml": fluxRelease("shop", "2.0.0", "")}.checkOut(t)
	got := headway(t, "", "scan repo -o json"+widgetMove)
	assert.Equal(t, []string{"repo/a.yaml Scan with --fetch to download it."}, listOf(got, "gaps", "file", "fix"))
}

func TestWellKnownChartsNameTheirRelease(t *testing.T) {
	inRepository(t, nil)
	const kong, hashicorp = "https://charts.konghq.com", "https://helm.releases.hashicorp.com"
	for _, c := range []struct{ repository, chart, version, values, want string }{
		{kong, "kong", "2.47.0", "{image: {tag: '3.1'}}", "kong-ingress-controller 3.4"},
		{kong, "kong", "2.47.0", "{ingressController: {image: {tag: '3.1'}}}", "kong-ingress-controller 3.1"},
		{kong, "kong", "2.47.0", "{ingressController: {enabled: false}}", ""},
		{kong, "kong", "2.40.x", "{}", "kong-ingress-controller 3.2"},
		{kong, "kong", "1.0.0", "{}", "kong-ingress-controller"},
		{kong, "kong", "99.0.0", "{}", "kong-ingress-controller"},
		{hashicorp, "vault", "0.31.0", "{server: {image: {tag: 1.4.0}}}", "vault-agent-injector 1.7.0"},
		{hashicorp, "consul", "1.8.2", "{global: {image: 'hashicorp/consul:2.0.0'}}", "consul-k8s 1.8.2"},
		{hashicorp, "consul", "1.8.2", "{global: {imageK8S: 'hashicorp/consul-k8s-control-plane:1.7.1'}}", "consul-k8s 1.7.1"},
		{"https://helm.linkerd.io/stable", "linkerd-control-plane", "1.16.11", "{}", "linkerd 2.14.10"},
		{"https://helm.linkerd.io/edge", "linkerd-control-plane", "2025.10.3", "{}", "linkerd 25.10"},
		{"https://projectcontour.github.io/helm-charts", "contour", "0.5.0", "{}", "contour 1.33"},
		{"https://charts.fairwinds.com/stable", "vpa", "4.12.5", "{}", "vertical-pod-autoscaler 1.6.0"},
		{"https://prometheus-community.github.io/helm-charts", "prometheus-adapter", "5.1.0", "{}", "prometheus-adapter 0.12"},
		{"https://prometheus-community.github.io/helm-charts", "prometheus-adapter", "99.0.0", "{}", "prometheus-adapter"},
	} {
		tree{"repo/a.yaml": fluxRepository(c.repository) + fluxRelease(c.chart, c.version, "  values: "+c.values+"\n")}.checkOut(t)
		got := listOf(headway(t, "", "scan repo --from 1.34 -o json"), "components", "name", "version")
		assert.Equal(t, c.want, strings.Join(got, ", "), "%v", c)
	}
}

func TestAChartThatCountsInItsOwnWayIsRaisedInIt(t *testing.T) {
	inRepository(t, map[string]string{"own/addons.yaml": widgetCatalog + `charts:
  - {name: suite, addOn: widget, source: "https://example.com", installs: [{chart: 0.4.0, release: "2.0"}, {chart: 0.7.0, release: 2.1.3}]}
`})
	files := tree{"repo/a.yaml": fluxRelease("suite", "VERSION", "")}
	files.at("0.5.0").checkOut(t)
	assert.Equal(t, exitReady, headway(t, "", "fix repo --write"+widgetMove).code)
	files.at("0.7.0").assertOnDisk(t, "")
}

func TestARaisedChartIsSpelledAsItIsPublished(t *testing.T) {
	inRepository(t, nil)
	for _, c := range []struct{ from, before, after string }{{"1.28", "v0.31.0", `v0\.3[24]\.`}, {"1.29", "v0.34.6", `0\.37\.`}} {
		tree{"repo/a.yaml": fluxRelease("karpenter", c.before, "")}.checkOut(t)
		assert.Regexp(t, "chart karpenter: "+c.before+" to "+c.after, headway(t, "", "fix repo --write --from "+c.from).stdout)
	}
}

func TestAPartsOwnNumberIsNotItsAddOnsRelease(t *testing.T) {
	inRepository(t, nil)
	for label, want := range map[string]string{"1.42.3": "calico", "3.32.1": "calico 3.32.1"} {
		tree{"repo/a.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: tigera-operator, namespace: a, labels: {app.kubernetes.io/version: ` + label + `}}
spec: {template: {spec: {serviceAccountName: a, containers: [{image: "quay.io/tigera/operator:v1.42.3"}]}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: a}
roleRef: {kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: a, namespace: a}]
`}.checkOut(t)
		assert.Equal(t, []string{want}, listOf(headway(t, "", "scan repo --from 1.34 -o json"), "components", "name", "version"))
	}
}

func TestAGenericDependencyIsNamedAfterItsChart(t *testing.T) {
	inRepository(t, map[string]string{
		"Chart.yaml":  "{apiVersion: v2, name: restorer, version: 1.0.0, dependencies: [{name: app-template, version: 4.0.0}]}",
		"values.yaml": "app-template: {image: 'shop/op:1', rbac: {type: ClusterRoleBinding}}",
	})
	assert.Equal(t, []string{"restorer"}, listOf(headway(t, "", "scan . --from 1.34 -o json"), "components", "name"))
}

func TestEnvironmentsShareOneFindingAboutKubeProxy(t *testing.T) {
	inRepository(t, map[string]string{
		"main.tf":  "variable \"v\" {}\nresource \"aws_eks_addon\" \"a\" {\n addon_name = \"kube-proxy\"\n addon_version = \"v1.28.2-eksbuild.2\"\n}",
		"a.tfvars": "v = 1", "b.tfvars": "v = 2",
	})
	assert.Equal(t, []string{"skew"}, listOf(headway(t, "", "scan . --from 1.31 -o json"), "findings", "rule"))
}

func TestEKSIsJudgedFromTerraform(t *testing.T) {
	inRepository(t, map[string]string{"main.tf": `
resource "helm_release" "nodes" {
  repository = "oci://example.com/karpenter"
  chart      = "karpenter"
  version    = "1.1.1"
}
resource "kubernetes_manifest" "a" {
  manifest = { apiVersion = "flowcontrol.apiserver.k8s.io/v1beta3", kind = "FlowSchema", metadata = { name = "a", labels = { id = x.y.id } } }
}
module "eks" {
  source         = "terraform-aws-modules/eks/aws"
  version        = "~> 20.0"
  cluster_addons = { vpc-cni = { addon_version = "v1.19.2-eksbuild.1" }, kube-proxy = { addon_version = "v1.28.2-eksbuild.2" } }
  eks_managed_node_group_defaults = { ami_type = "AL2_ARM_64" }
  eks_managed_node_groups         = { old = {}, new = { ami_type = "AL2023_x86_64_STANDARD" } }
  self_managed_node_groups        = { own = {} }
}
`})
	got := headway(t, "", "scan . --from 1.31 --target 1.33 -o json")
	assert.ElementsMatch(t, []string{"addon karpenter 5", "api-version a 7", "skew eks 13", "node/amazon-linux-2 old 14", "node/amazon-linux-2 own 16"},
		listOf(got, `findings.#(severity=="blocker")#`, "rule", "name", "line"))
	assert.Equal(t, []string{"aws-vpc-cni 1.19.2 provider", "karpenter 1.1.1 none"}, listOf(got, "components", "name", "version", "basis"))
}

func TestANodeImageThatMayHaveEndedIsAGap(t *testing.T) {
	group := func(body string) string { return "resource \"aws_eks_node_group\" \"a\" {\n" + body + "\n}" }
	module := func(source, body string) string {
		return "module \"a\" {\n source = \"" + source + "\"\n" + body + "\n}"
	}
	const eks, groups = "terraform-aws-modules/eks/aws", "\n eks_managed_node_groups = { a = {} }"
	for source, want := range map[string]exitCode{
		group(""): exitUnknown,
		group(`ami_type = "AL2023_x86_64_STANDARD"`):                                                   exitReady,
		group("count = x.y.n\n ami_type = \"AL2_x86_64\""):                                             exitUnknown,
		module(eks, `version = "~> 20.0"`+groups):                                                      exitUnknown,
		module(eks, `version = ">= 19"`+groups):                                                        exitUnknown,
		module(eks, `version = "~> 21.0"`+groups):                                                      exitReady,
		module(eks+"//modules/eks-managed-node-group", `version = "20.1.0"`):                           exitUnknown,
		module("github.com/terraform-aws-modules/terraform-aws-eks?ref=v20.28.0", groups):              exitUnknown,
		module(eks, "version = \"20.1.0\"\n eks_managed_node_groups = { a = { ami_id = \"ami-1\" } }"): exitReady,
	} {
		inRepository(t, map[string]string{"main.tf": source})
		assert.Equal(t, want, headway(t, "", "scan . --allow-empty --from 1.32").code, source)
	}
	inRepository(t, map[string]string{"main.tf": group("")})
	for _, move := range []string{"--from 1.31", "--from 1.33 --target 1.35"} {
		assert.Equal(t, exitReady, headway(t, "", "scan . "+move).code, move)
	}
}

func TestANodeImageCountsWhereAnyEnvironmentHasIt(t *testing.T) {
	const source = `
variable "nodes" { default = 0 }
resource "aws_eks_node_group" "a" {
  count    = var.nodes
  ami_type = "AL2_x86_64"
}`
	for _, deploying := range []string{"a.tfvars", "z.tfvars"} {
		inRepository(t, map[string]string{"main.tf": source, "m.tfvars": "", deploying: "nodes = 1"})
		assert.Equal(t, exitBlocked, headway(t, "", "scan . --from 1.32").code, deploying)
	}
}

func TestAKubeProxyThatMayBeDeployedIsAGapWhereItWouldBlock(t *testing.T) {
	for version, want := range map[string]exitCode{"v1.29.0-eksbuild.1": exitUnknown, "v1.32.0-eksbuild.1": exitReady} {
		inRepository(t, map[string]string{"main.tf": fmt.Sprintf(`
resource "aws_eks_addon" "a" {
  count         = x.y.n
  addon_name    = "kube-proxy"
  addon_version = %q
}`, version)})
		assert.Equal(t, want, headway(t, "", "scan . --from 1.32").code, version)
	}
}

func TestAKubeProxyThatADefaultSwitchesOffOnlyWarns(t *testing.T) {
	inRepository(t, map[string]string{"main.tf": `
variable "on" { default = false }
resource "aws_eks_addon" "a" {
  count         = var.on ? 1 : 0
  addon_name    = "kube-proxy"
  addon_version = "v1.29.0-eksbuild.1"
}`})
	got := headway(t, "", "scan . --from 1.32 -o json")
	assert.Equal(t, exitReady, got.code)
	assert.Equal(t, "warning", got.get("findings.0.severity"))
}

func TestTerragruntIsAGapWhereItMayDeploy(t *testing.T) {
	unit := func(source, inputs string) string {
		return "terraform {\n source = \"" + source + "\"\n}\ninputs = {\n" + inputs + "\n}"
	}
	const nodes = "variable \"image\" { default = \"AL2_x86_64\" }\nresource \"aws_eks_node_group\" \"a\" { ami_type = var.image }"
	const gap, live = "Terragrunt file", "live/terragrunt.hcl"
	for _, c := range []struct {
		files map[string]string
		code  exitCode
		says  string
	}{
		{map[string]string{live: unit("tfr:///terraform-aws-modules/eks/aws?version=20.1.0", "")}, exitUnknown, gap},
		{map[string]string{live: unit("git::https://example.com/m.git//app", `chart_version = "1.0.0"`)}, exitUnknown, gap},
		{map[string]string{live: unit("${get_repo_root()}/gone//app", "")}, exitUnknown, gap},
		{map[string]string{live: "include {}", "common.hcl": `locals { base_source_url = "git::https://example.com/m.git//k8s-addons" }`}, exitUnknown, gap},
		{map[string]string{live + ".json": `{"terraform": {"source": "git::https://example.com/m.git//eks"}}`}, exitUnknown, gap},
		{map[string]string{live: "generate \"a\" {\n contents = <<END\nresource \"helm_release\" \"a\" {}\nEND\n}"}, exitUnknown, gap},
		{map[string]string{live: unit("tfr:///terraform-aws-modules/vpc/aws", "# chart = 1\n"+`tags = { "kubernetes.io/role/elb" = 1 }`)}, exitReady, ""},
		{map[string]string{live: "terraform {\n source = local.modules.cluster\n}"}, exitUnknown, gap},
		{map[string]string{live: unit("${local.modules.cluster}?ref=v1", "")}, exitUnknown, gap},
		{map[string]string{live: unit("git::https://example.com/m.git//${local.name}", "")}, exitUnknown, gap},
		{map[string]string{live: unit("../gone//.", "")}, exitUnknown, gap},
		{map[string]string{live: unit("${local.modules}//vpc?ref=${local.version}", "event_source = local.queue")}, exitReady, ""},
		{map[string]string{live: unit("${include.a.locals.base_source_url}?ref=v1", ""), "common.hcl": `locals { base_source_url = "git::https://example.com/m.git//vpc" }`}, exitReady, ""},
		{map[string]string{"nodes/main.tf": nodes, live: unit("../nodes//.", `image = "AL2023_x86_64_STANDARD"`)}, exitUnknown, "the node image of"},
		{map[string]string{"nodes/main.tf": nodes, live: "terraform {\n source = format(\"%s/nodes\", get_repo_root())\n}\ninputs = { image = 1 }"}, exitUnknown, ""},
		{map[string]string{"policy.hcl": `chart = "not Terragrunt's"`}, exitReady, ""},
		{map[string]string{"nodes/main.tf": nodes, live: unit("../nodes", `image = "AL2023_x86_64_STANDARD"`)}, exitUnknown, "the node image of"},
		{map[string]string{"nodes/main.tf": nodes, "nodes/terragrunt.hcl": `inputs = yamldecode(file("a.txt"))`}, exitUnknown, "the node image of"},
		{map[string]string{"nodes/main.tf": nodes, live: unit("../nodes", "size = 1")}, exitBlocked, ""},
	} {
		inRepository(t, c.files)
		got := headway(t, "", "scan . --allow-empty --from 1.32 -o json")
		assert.Equal(t, c.code, got.code, c.files)
		assert.Contains(t, got.get("gaps.0.message"), c.says, c.files)
	}
}

func TestATypedResourceOnABetaVersionBlocks(t *testing.T) {
	const source = `
resource "kubernetes_cron_job" "a" {
  metadata {
    name      = "report"
    namespace = "shop"
  }
}
resource "kubernetes_cron_job_v1" "b" {}
resource "kubernetes_pod_disruption_budget" "c" {
  metadata { name = x.y.id }
}
`
	inRepository(t, map[string]string{"main.tf": source})
	got := headway(t, "", "scan . --from 1.24 -o json")
	assert.ElementsMatch(t, []string{"blocker batch/v1beta1 report 2", "blocker policy/v1beta1 c 9"}, listOf(got, "findings", "severity", "apiVersion", "name", "line"))
	assert.Equal(t, exitBlocked, headway(t, "", "fix . --from 1.24 --target 1.25 --write").code)
	written, err := os.ReadFile("main.tf")
	require.NoError(t, err)
	assert.Equal(t, source, string(written))

	const state = `{"format_version": "1.0", "terraform_version": "1.9.0", "values": {"root_module": {"resources": [
		{"address": "kubernetes_cron_job.a", "type": "kubernetes_cron_job", "values": {"metadata": [{"name": "report", "namespace": "shop"}]}}]}}}`
	assert.Equal(t, []string{"blocker shop report"}, listOf(headway(t, state, "scan - --from 1.24 -o json"), "findings", "severity", "namespace", "name"))
}

func TestABudgetWithoutALimitWarnsOnlyIfItIsWhole(t *testing.T) {
	const budget = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata:\n  name: %s\nspec:\n  selector: {matchLabels: {app: elsewhere}}\n"
	inRepository(t, map[string]string{
		"whole.yaml": fmt.Sprintf(budget, "whole"),
		"main.tf":    "resource \"kubectl_manifest\" \"a\" {\n  yaml_body = <<END\n" + fmt.Sprintf(budget, "broken") + "${x.y.limits}\nEND\n}",
	})
	assert.Equal(t, []string{"disruption-budget whole"}, listOf(headway(t, "", "scan . --from 1.33 -o json"), "findings", "rule", "name"))
}

func TestABumpOfAChartMustStayInTheRunningRange(t *testing.T) {
	withWidgets(t)
	for _, name := range []string{"HelmRelease", "Terraform"} {
		for version, code := range map[string]exitCode{"20.0.1": exitReady, "21.0.0": exitReady, "30.0.0": exitBlocked} {
			got := gate(t, declarers[name].at("20.0.0"), declarers[name].at(version), "--catalog own")
			assert.Equal(t, code, got.code, "%s %s: %s", name, version, got.stdout)
		}
	}
}

func TestFixTakesOneStepAndDescribesIt(t *testing.T) {
	withWidgets(t)
	files := tree{"repo/a.yaml": oldSchema("a") + fluxRelease("widget", "vVERSION", "")}
	files.at("10.0.0").checkOut(t)
	assert.NotContains(t, headway(t, "", "fix repo --skip-add-ons"+widgetMove).stdout, "v20.0.0")

	got := headway(t, "", "fix repo --write --from 1.31 --target 1.33 --catalog own")
	assert.Equal(t, exitReady, got.code)
	for _, says := range []string{
		"`repo/a.yaml:2`: FlowSchema a", "chart widget: v10.0.0 to v20.0.0", "leaves out Kubernetes 1.32", "(https://example.com/upgrading)",
		"Raise widget to 2.1 once the release before it is deployed", "Raise widget to 3.0 once the cluster runs 1.32",
	} {
		assert.Contains(t, got.stdout, says)
	}
	files["repo/a.yaml"] = strings.Replace(files["repo/a.yaml"], "v1beta3", "v1", 1)
	files.at("20.0.0").assertOnDisk(t, "the stop")
	for range 2 {
		assert.Equal(t, exitReady, headway(t, "", "fix repo --write --from 1.31 --target 1.33 --catalog own").code)
		files.at("21.0.0").assertOnDisk(t, "the last release for the running minor")
	}
}

func TestFixTakesNoValueForTheVersion(t *testing.T) {
	withWidgets(t)
	const delivery = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec: {path: repo/a, postBuild: {substitute: {V: 20.0.0}}}\n"
	const patch = "patches:\n- target: {kind: HelmRelease, name: widget}\n  patch: |\n    - op: add\n      value: 20.0.0\n      path: /spec/values/other\n"
	for name, c := range map[string]struct{ values, patches string }{
		"in a block":                   {"  values:\n    # its own\n    other:\n      tag: 20.0.0\n", ""},
		"in a line":                    {"  values: {other: {version: 20.0.0}}\n", ""},
		"in a patch":                   {"  values: {}\n", patch},
		"in a flow that spans lines":   {"  values: {other: {a: 1,\n  version: 20.0.0}}\n", ""},
		"in a patch with a blank line": {"  values: {}\n", strings.Replace(patch, "      path:", "\n      path:", 1)},
	} {
		files := tree{"repo/k.yaml": delivery, "repo/a/a.yaml": fluxRelease("widget", "${V}", c.values), "repo/a/kustomization.yaml": "resources: [a.yaml]\n" + c.patches}
		files.checkOut(t)
		assert.Contains(t, headway(t, "", "fix repo --write"+widgetMove).stdout, "not written where it is declared", name)
		files.assertOnDisk(t, name)
	}
}

func TestFixLeavesWhatItCannotSafelyRaise(t *testing.T) {
	withWidgets(t)
	for says, files := range map[string]tree{
		"a range":          {"repo/a.yaml": fluxRelease("widget", "20.x", "")},
		"digest":           {"repo/a.yaml": ociRelease("tag: 20.0.0, digest: 'sha256:0'")},
		"anchor":           {"repo/a.yaml": fluxRelease("widget", "&v 20.0.0", "  values: {a: *v}\n")},
		"image's tag":      {"repo/a.yaml": fluxRelease("widget", "20.0.0", "  values: {image: {tag: 2.0.1}}\n")},
		"no longer serves": {"repo/a.yaml": fluxRelease("widget", "20.0.0", "---\napiVersion: acme.example.com/v1alpha1\nkind: Part\nmetadata: {name: a}\n")},
		"a variable":       {"repo/main.tf": "locals { v = \"20.0.0\" }\n" + helmResource("local.v", "")},
		"lock file":        {"repo/Chart.yaml": declarers["dependency"].at("20.0.0")["repo/Chart.yaml"], "repo/Chart.lock": "dependencies: [{name: widget, version: 20.0.0}]\n"},
		"not read":         {"repo/a.yaml": harmless, "repo/b.jsonnet": "{apiVersion: 'batch/v1beta1', kind: 'CronJob'}"},
	} {
		files.checkOut(t)
		got := headway(t, "", "fix repo --write"+widgetMove)
		assert.Equal(t, exitWorkRemains, got.code, says)
		_, left, _ := strings.Cut(got.stdout, "### Left for you")
		assert.Contains(t, left, says)
		files.assertOnDisk(t, says)
	}
	tree{"repo/a.yaml": harmless + damaged, "repo/b.jsonnet": "{apiVersion: 'v1', kind: 'Secret'}"}.checkOut(t)
	assert.Equal(t, exitReady, headway(t, "", "fix repo"+widgetMove).code, "they hold nothing to fix")
}
