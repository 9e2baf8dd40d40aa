package assess

import (
	"path"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
)

func deploymentOf(image string, traits ...string) inventory.Object {
	name, _ := splitImage(image)
	return inventory.Object{
		Ref:  inventory.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "tools", Name: name},
		Pods: &inventory.Workload{Images: []string{image}}, Traits: traits,
	}
}

// backingAWebhook tells a workload from an ordinary application whose image has the same name.
func backingAWebhook(workload inventory.Object) inventory.Object {
	workload.Pods.Backs = []inventory.Backing{inventory.BacksWebhook}
	return workload
}

func clusterWith(t *testing.T, running kube.Minor, objects ...inventory.Object) Input {
	in := emptyCluster(t, running)
	in.Inventory.Objects = objects
	return in
}

func filesWith(t *testing.T, from kube.Minor, objects ...inventory.Object) Input {
	in := manifestOf(t, from, "v1", "ConfigMap")
	in.Inventory.Objects = objects
	return in
}

// byRule returns a rule's one finding for a target, or an empty view.
func byRule(t *testing.T, in Input, rule Rule, target kube.Minor) (view View) {
	t.Helper()
	for _, f := range mustAssess(t, in).Findings {
		if f.Rule == rule && f.Severities.For(target) != None {
			require.Empty(t, view.Key, "a second finding: %+v", f)
			view = f.For(target)
		}
	}
	return view
}

// judgeOnly runs the add-on rules on one release, with a catalog that has no other add-on, which is many times quicker.
func judgeOnly(t *testing.T, known *catalog.Catalog, addOn catalog.AddOn, tag string, running kube.Minor) []Finding {
	narrow := *known
	narrow.AddOns = []catalog.AddOn{addOn}
	ix, err := newIndex(Input{Catalog: &narrow, Now: noon, Inventory: &inventory.Inventory{
		Server: inventory.Server{GitVersion: running.String()}, Objects: []inventory.Object{backingAWebhook(deploymentOf(addOn.Images[0] + ":" + tag))},
	}})
	require.NoError(t, err)
	return apply([]rule{{judgeComponents, anyInput}}, ix).Findings
}

func TestEveryAddOnIsJudgedAndAdvisedConsistently(t *testing.T) {
	gravity := map[Severity]int{Info: 1, Warning: 2, Blocker: 3, Broken: 3}
	known := emptyCluster(t, 30).Catalog
	for _, addOn := range known.AddOns {
		ranges := addOn.Ranges()
		if len(ranges) == 0 || len(addOn.Images) == 0 || addOn.TagMajors != nil {
			continue
		}
		for running := kube.Minor(20); running <= 37; running++ {
			judge := func(tag string) (f Finding) {
				for _, found := range judgeOnly(t, known, addOn, tag, running) {
					if found.Rule == RuleAddOn {
						f = found
					}
				}
				return f
			}
			oldest, older := judge(ranges[0].Release.String()), judge("0.0.1")
			for target := kube.Minor(15); target <= 38; target++ {
				if target > running && addOn.Works(ranges[0].Release).Has(running) && addOn.Fails(ranges[0].Release) == 0 && !ranges[0].Set().Has(target) && target > ranges[0].From {
					require.GreaterOrEqual(t, gravity[older.Severities.For(target)], gravity[oldest.Severities.For(target)], "%s %s to %s", addOn.Name, running, target)
				}
				if known.Covered(&addOn).Has(target) {
					require.NotRegexp(t, "(?i)no release (of .* that )?covers the target", oldest.For(target).Fix, "%s %s to %s", addOn.Name, running, target)
				}
			}
		}
	}
}

func TestAVersionThatArrivesWithTheTargetIsAppliedAfterwards(t *testing.T) {
	in := manifestOf(t, 33, "resource.k8s.io/v1", "ResourceClaimTemplate")
	for target := kube.Minor(33); target <= 36; target++ {
		assert.Equal(t, "Apply it after the upgrade to 1.34, the first version that serves it.", sole(t, in, target).Fix)
	}
	assert.Contains(t, sole(t, manifestOf(t, 20, "batch/v1", "CronJob"), 21).Fix, "To apply it sooner, change it to batch/v1beta1.")
}

func TestAKeyDoesNotHoldTheListedVersion(t *testing.T) {
	budgetOn := func(running kube.Minor, apiVersion string) Finding {
		ref := inventory.Ref{APIVersion: apiVersion, Kind: "PodDisruptionBudget", Namespace: "shop", Name: "web"}
		in := clusterWith(t, running, inventory.Object{Ref: ref})
		in.Inventory.Budgets = []inventory.Budget{{Object: ref, MaxUnavailable: "0"}}
		findings := mustAssess(t, in).Findings
		return findings[slices.IndexFunc(findings, func(f Finding) bool { return f.Rule == RuleBudget })]
	}
	before, after := budgetOn(20, "policy/v1beta1"), budgetOn(21, "policy/v1")
	assert.Equal(t, before.Key, after.Key)
	releasedKey := func(apiVersion string) string {
		return key(string(RuleBudget), apiVersion, "PodDisruptionBudget", "shop", "web", after.Writer, "")
	}
	assert.Equal(t, releasedKey("policy/v1"), after.Key)
	assert.Contains(t, after.EarlierKeys, releasedKey("policy/v1beta1"))
}

func TestAddOnRanges(t *testing.T) {
	const certManager = "quay.io/jetstack/cert-manager-controller:"
	for _, c := range []struct {
		why, image      string
		running, target kube.Minor
		severity        Severity
		take            string
	}{
		{"inside its range", certManager + "v1.18.2", 32, 33, None, ""},
		{"a support range that another release covers", certManager + "v1.18.2", 33, 34, Blocker, "1.19"},
		{"one release for both ends", certManager + "v1.16.0", 31, 35, Blocker, "1.19"},
		{"no release for both ends", certManager + "v1.16.0", 30, 36, Blocker, "1.21"},
		{"unsupported is not broken", certManager + "v1.16.0", 33, 33, Warning, "1.17"},
		{"unsupported already still blocks", certManager + "v1.16.0", 33, 34, Blocker, "1.19"},
		{"a target that no release covers", certManager + "v1.21.0", 36, 37, Warning, ""},
		{"an uncovered target past a covered step", certManager + "v1.18.0", 33, 37, Blocker, "1.21"},
		{"moving towards its range", certManager + "v1.21.0", 31, 32, Warning, ""},
		{"moving into its range", certManager + "v1.21.0", 31, 33, None, ""},
		{"rolling back out of its range", certManager + "v1.21.0", 33, 32, Blocker, "1.20"},
		{"a release that is not listed has only its gap", certManager + "v1.99.0", 33, 34, None, ""},
		{"and so has one that cannot be told", certManager + "latest", 33, 34, None, ""},
		{"a range that changes within a line", "public.ecr.aws/karpenter/controller:1.0.4", 30, 31, Blocker, "1.0.5"},
		{"the later part of that line", "public.ecr.aws/karpenter/controller:1.0.8", 30, 31, None, ""},
		{"only untested", "ghcr.io/kedacore/keda:2.17.1", 32, 33, Warning, "2.18"},
		{"advisory", "ghcr.io/external-secrets/external-secrets:v0.17.0", 33, 34, Info, "0.20"},
		{"a hard limit", "k8s.gcr.io/ingress-nginx/controller:v0.49.3", 21, 22, Blocker, "1.3"},
		{"past a hard limit", "k8s.gcr.io/ingress-nginx/controller:v0.49.3", 22, 23, Broken, "1.3"},
		{"a hard floor", "quay.io/prometheus-operator/prometheus-operator:v0.85.0", 25, 24, Blocker, "0.83"},
		{"no stated range", "registry.k8s.io/coredns/coredns:v1.11.1", 33, 38, None, ""},
		{"tags that count apart", "ghcr.io/fluxcd/kustomize-controller:v1.6.1", 31, 30, Blocker, "2.5"},
		{"a range that says and later", "ghcr.io/fluxcd/kustomize-controller:v1.6.1", 33, 36, None, ""},
		{"older than the oldest listed", "public.ecr.aws/karpenter/controller:0.16.3", 24, 25, Blocker, "0.25"},
		{"which may still reach as far", "public.ecr.aws/karpenter/controller:0.16.3", 23, 24, None, ""},
	} {
		t.Run(c.why, func(t *testing.T) {
			view := byRule(t, clusterWith(t, c.running, deploymentOf(c.image)), RuleAddOn, c.target)
			assert.Equal(t, c.severity, view.Severity, view.Summary)
			assert.Equal(t, c.take, view.Replacement, view.Fix)
		})
	}
}

func TestAddOnsThatDoNotBlock(t *testing.T) {
	old := deploymentOf("gcr.io/istio-release/pilot:1.24.2")
	require.Equal(t, Blocker, byRule(t, clusterWith(t, 31, old), RuleAddOn, 32).Severity)
	assert.Equal(t, Blocker, byRule(t, filesWith(t, 0, old), RuleAddOn, 32).Severity)

	managed := old
	managed.Tags = map[string]string{"addonmanager.kubernetes.io/mode": "Reconcile"}
	assert.Equal(t, Info, byRule(t, clusterWith(t, 31, managed), RuleAddOn, 32).Severity)
	for _, provider := range []string{"gke", "aks"} {
		in := clusterWith(t, 31, managed)
		in.Provider = provider
		assert.Equal(t, Info, byRule(t, in, RuleAddOn, 32).Severity, provider)
	}
	copied := clusterWith(t, 31, managed)
	copied.Provider = "eks"
	assert.Equal(t, Blocker, byRule(t, copied, RuleAddOn, 32).Severity, "the mark of another provider")
	assert.Equal(t, Blocker, byRule(t, filesWith(t, 31, managed), RuleAddOn, 32).Severity, "the mark in a file")

	old.Pods.Replicas = new(int32)
	assert.Equal(t, Warning, byRule(t, clusterWith(t, 31, old), RuleAddOn, 32).Severity)
	awake := deploymentOf(old.Pods.Images[0])
	assert.Equal(t, Blocker, byRule(t, clusterWith(t, 31, old, awake), RuleAddOn, 32).Severity, "another of its workloads runs")
}

func TestAJumpOverReleasesComesWithACaution(t *testing.T) {
	fix := func(image string) string {
		return byRule(t, clusterWith(t, 30, deploymentOf(image)), RuleAddOn, 32).Fix
	}
	assert.Contains(t, fix("karpenter/controller:0.37.0"), "Its makers require a stop at each of: 1.0. Upgrade guide: https://")
	assert.Contains(t, fix("istio/pilot:1.22.3"), "a stop at each of: 1.23, 1.24.")
	assert.Regexp(t, `^Upgrade istio to 1.25, which covers 1.30 to 1.32. Upgrade guide: \S+ Release notes: \S+$`, fix("istio/pilot:1.24.3"))
}

func TestARetiredAddOnSaysSo(t *testing.T) {
	in := clusterWith(t, 35, deploymentOf("registry.k8s.io/ingress-nginx/controller:v1.15.1"))
	assert.Equal(t, Warning, byRule(t, in, RuleRetired, 35).Severity)
	assert.Contains(t, byRule(t, in, RuleRetired, 35).Fix, "retired in March 2026")
	assert.Contains(t, byRule(t, in, RuleAddOn, 36).Fix, "retired in March 2026")
}

// Every listed release, on every minor: advice that is followed clears the blocker.
func TestAdvisedReleasesClearTheBlocker(t *testing.T) {
	in := emptyCluster(t, 30)
	blocker := func(addOn catalog.AddOn, tag string, running, target kube.Minor) View {
		for _, f := range judgeOnly(t, in.Catalog, addOn, tag, running) {
			if f.Rule == RuleAddOn && f.Severities.Blocker.Has(target) {
				return f.For(target)
			}
		}
		return View{}
	}
	followed := 0
	for _, addOn := range in.Catalog.AddOns {
		if len(addOn.Images) == 0 {
			continue
		}
		for _, line := range addOn.Ranges() {
			for _, running := range []kube.Minor{max(line.From, 16), max(line.To, 16)} {
				for _, target := range []kube.Minor{running - 1, running + 1} {
					if view := blocker(addOn, line.Release.String(), running, target); view.Replacement != "" {
						followed++
						assert.Empty(t, blocker(addOn, view.Replacement, running, target).Summary, "%s from %s to %s", view.Summary, running, target)
					}
				}
			}
		}
	}
	assert.Greater(t, followed, 50)
}

func TestAChartsKubeVersion(t *testing.T) {
	for constraint, want := range map[string][3]Severity{
		">=1.20.0-0":           {None, None, None},
		">=1.29.3 <1.31.0":     {None, None, Blocker},
		"<= 1.30.x":            {None, None, Blocker},
		"~1.30.0-0 || ^1.31.0": {Blocker, None, None},
		"<1.30.0":              {Broken, Broken, Broken},
		"nonsense":             {None, None, None},
	} {
		in := emptyCluster(t, 30)
		release := releaseOf("apps/v1", "Deployment")
		release.KubeVersion = constraint
		in.Inventory.Sources = []inventory.Source{release}
		for i, severity := range want {
			assert.Equal(t, severity, byRule(t, in, RuleKubeVersion, kube.Minor(29+i)).Severity, "%s for 1.%d", constraint, 29+i)
		}
	}
}

func TestAChartsKubeVersionInFiles(t *testing.T) {
	in := filesWith(t, 29)
	in.Inventory.Charts = []inventory.Chart{{Location: inventory.Location{File: "web/Chart.yaml", Line: 4}, Name: "web", KubeVersion: ">=1.29.0-0 <1.31.0-0"}}
	assert.Equal(t, None, byRule(t, in, RuleKubeVersion, 30).Severity)
	view := byRule(t, in, RuleKubeVersion, 31)
	assert.Equal(t, Blocker, view.Severity)
	assert.Equal(t, "web/Chart.yaml:4", view.Place())
	in.From = 28
	assert.Equal(t, Blocker, byRule(t, in, RuleKubeVersion, 30).Severity, "it meets the running server first")
}

// withClosedFlux ends each of Flux's ranges two minors after its start, so that moves need its later releases.
func withClosedFlux(t *testing.T) *catalog.Catalog {
	c, err := catalog.BuiltIn()
	require.NoError(t, err)
	flux := c.AddOns[slices.IndexFunc(c.AddOns, func(a catalog.AddOn) bool { return a.Name == "flux" })]
	for i := range flux.Releases {
		flux.Releases[i].To = flux.Releases[i].From + 2
	}
	return c
}

// fluxCluster runs Flux 2.6, with one Kustomization that was applied through a version.
func fluxCluster(t *testing.T, running kube.Minor, version string, stored ...string) Input {
	const group = "kustomize.toolkit.fluxcd.io"
	in := clusterWith(t, running,
		deploymentOf("ghcr.io/fluxcd/kustomize-controller:v1.6.0"),
		inventory.Object{Ref: inventory.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: "kustomizations." + group}},
		inventory.Object{
			Ref:     inventory.Ref{APIVersion: group + "/v1", Kind: "Kustomization", Namespace: "shop", Name: "apps"},
			Writers: []inventory.Writer{{Manager: "pipeline", APIVersion: path.Join(group, version), Applied: true, Time: noon}},
		})
	in.Catalog = withClosedFlux(t)
	crd := inventory.CRD{Group: group, Kind: "Kustomization", Resource: "kustomizations", Namespaced: true, StoredVersions: stored}
	for _, name := range []string{"v1", "v1beta1", "v1beta2"} {
		crd.Versions = append(crd.Versions, inventory.CRDVersion{Name: name, Served: true, Storage: name == "v1", Deprecated: name != "v1"})
		in.Inventory.APIs = append(in.Inventory.APIs, inventory.API{APIVersion: group + "/" + name, Kind: crd.Kind, Resource: crd.Resource, Namespaced: true})
	}
	in.Inventory.CRDs = []inventory.CRD{crd}
	return in
}

func TestWhatANeededAddOnUpgradeStopsServing(t *testing.T) {
	for _, c := range []struct {
		version  string
		target   kube.Minor
		severity Severity
	}{
		{"v1beta1", 33, Warning},
		{"v1beta1", 34, Blocker}, // needs Flux 2.7
		{"v1beta2", 34, Warning},
		{"v1beta2", 35, Blocker}, // needs Flux 2.8
		{"v1", 36, None},
	} {
		in := fluxCluster(t, 33, c.version, c.version)
		view := byRule(t, in, RuleCustomVersion, c.target)
		assert.Equal(t, c.severity, view.Severity, "%+v", c)
		assert.Equal(t, c.severity, byRule(t, in, RuleStoredVersion, c.target).Severity, "%+v", c)
		if c.severity != None {
			assert.Equal(t, "kustomize.toolkit.fluxcd.io/v1", view.Replacement)
			assert.Equal(t, "pipeline", view.Writer)
		}
	}
}

func TestStoredVersionsAndTheirCommands(t *testing.T) {
	in := fluxCluster(t, 33, "v1", "v1beta2", "v1")
	assert.Len(t, byRule(t, in, RuleStoredVersion, 33).Commands, 2)
	in.Inventory.Objects = in.Inventory.Objects[:2]
	assert.Len(t, byRule(t, in, RuleStoredVersion, 33).Commands, 1, "kubectl patch fails when it is given no object")

	crd := &in.Inventory.CRDs[0]
	crd.StoredVersions, crd.Versions[0].Storage, crd.Versions[2].Storage = []string{"v1beta2"}, false, true
	view := byRule(t, in, RuleStoredVersion, 33)
	assert.Equal(t, Warning, view.Severity, "a deprecated version is still the one that is stored")
	assert.Equal(t, "kustomize.toolkit.fluxcd.io/v1", view.Replacement)

	crd.Group, in.Inventory.Objects[1].Name = "example.com", "kustomizations.example.com"
	assert.Equal(t, Warning, byRule(t, in, RuleStoredVersion, 33).Severity, "for any CRD")
	crd.Versions = crd.Versions[2:]
	assert.Equal(t, None, byRule(t, in, RuleStoredVersion, 33).Severity, "there is no other version")
}

func TestAWebhookOnACustomVersion(t *testing.T) {
	const group = "kustomize.toolkit.fluxcd.io/"
	severity := func(service string, target kube.Minor, apiVersions ...string) Severity {
		in, hooked := fluxCluster(t, 33, "v1"), clusterWithWebhooks(t, 33, hookOn("kustomizations", apiVersions...))
		in.Inventory.Objects, in.Inventory.Webhooks = append(in.Inventory.Objects, hooked.Inventory.Objects...), hooked.Inventory.Webhooks
		in.Inventory.Webhooks[0].Service = service
		return byRule(t, in, RuleWebhookVersion, target).Severity
	}
	assert.Equal(t, Warning, severity("policy/server", 33, group+"v1beta1"))
	assert.Equal(t, Blocker, severity("policy/server", 34, group+"v1beta1"))
	assert.Equal(t, Warning, severity("policy/server", 34, group+"v1beta1", group+"v1beta2"))
	assert.Equal(t, Blocker, severity("policy/server", 35, group+"v1beta1", group+"v1beta2"))
	assert.Equal(t, Warning, severity("policy/server", 34, group+"v1alpha1"), "a version that the CRD does not have")
	assert.Equal(t, None, severity("policy/server", 35, group+"v1beta1", group+"v1"))
	assert.Equal(t, None, severity("policy/server", 35, group+"*"))
	assert.Equal(t, None, severity("tools/flux", 35, group+"v1beta1"), "the add-on's own moves with it")
}

func TestOneEntryGetsOnePatch(t *testing.T) {
	in := fluxCluster(t, 33, "v1")
	object := &in.Inventory.Objects[2]
	object.Writers = append(object.Writers, inventory.Writer{Manager: "kubectl-edit", APIVersion: "kustomize.toolkit.fluxcd.io/v1beta1", Time: noon.AddDate(-1, 0, 0)})
	writer := byRule(t, in, RuleCustomVersion, 34)
	assert.Equal(t, Warning, writer.Severity)
	assert.Empty(t, writer.Commands)
	assert.Len(t, byRule(t, in, RuleLeftoverManager, 34).Commands, 1)
}

func TestAnAddOnsOwnWritesAreLeftoversAtMost(t *testing.T) {
	in := fluxCluster(t, 33, "v1")
	object := &in.Inventory.Objects[2]
	object.Writers = append(object.Writers, inventory.Writer{Manager: "gotk", APIVersion: "kustomize.toolkit.fluxcd.io/v1beta1", Subresource: "status"})
	assert.Equal(t, None, byRule(t, in, RuleCustomVersion, 34).Severity)
	assert.Equal(t, Blocker, byRule(t, in, RuleLeftoverManager, 34).Severity, "the pipeline's next apply would fail")
	object.Writers[0].Applied = false
	assert.Equal(t, Warning, byRule(t, in, RuleLeftoverManager, 34).Severity)
}

func TestAnUnreadCustomResourceHidesOnlyWhatItCouldBlock(t *testing.T) {
	in := fluxCluster(t, 32, "v1")
	in.Inventory.Unread = []inventory.Unread{{Section: inventory.SectionObjects, Reason: inventory.ReasonForbidden, Group: "kustomize.toolkit.fluxcd.io", Resource: "kustomizations"}}
	gaps := mustAssess(t, in).Gaps
	hides := gaps[slices.IndexFunc(gaps, func(g Gap) bool { return g.Kind == GapKind(inventory.SectionObjects) })].Hides
	assert.False(t, hides.Has(33))
	assert.True(t, hides.Has(34))
}

func TestCustomResourcesInFiles(t *testing.T) {
	old := inventory.Object{Ref: inventory.Ref{APIVersion: "cert-manager.io/v1alpha2", Kind: "Certificate", Name: "web"}}
	assert.Equal(t, Info, byRule(t, filesWith(t, 0, old), RuleCustomVersion, 21).Severity)
	assert.Equal(t, Warning, byRule(t, filesWith(t, 0, old), RuleCustomVersion, 25).Severity, "every release for 1.25 has dropped it")

	secret := inventory.Object{Ref: inventory.Ref{APIVersion: "external-secrets.io/v1beta1", Kind: "ExternalSecret", Name: "web"}}
	beside := func(release string) View {
		return byRule(t, filesWith(t, 0, secret, deploymentOf("external-secrets/external-secrets:"+release)), RuleCustomVersion, 31)
	}
	assert.Contains(t, beside("v0.12.1").Fix, "once external-secrets serves that")
	assert.False(t, beside("v0.12.1").Automatic)
	assert.True(t, beside("v0.16.2").Automatic)

	in := filesWith(t, 0, inventory.Object{Ref: inventory.Ref{APIVersion: "example.com/v1alpha1", Kind: "Widget", Name: "web"}})
	in.Inventory.CRDs = []inventory.CRD{{Group: "example.com", Kind: "Widget", Versions: []inventory.CRDVersion{{Name: "v1alpha1"}, {Name: "v1", Served: true}}}}
	view := byRule(t, in, RuleCustomVersion, 33)
	assert.Equal(t, Blocker, view.Severity)
	assert.Equal(t, "example.com/v1", view.Replacement)

	in.Inventory.Objects[0].APIVersion = "example.com/v2"
	assert.Equal(t, Warning, byRule(t, in, RuleCustomVersion, 33).Severity, "the CRD may be an old copy")
}
