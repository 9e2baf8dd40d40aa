// Package rehearsal holds Headway's verdicts against real upgrades. Owners write to a real
// cluster, Headway judges, the API server is upgraded on the same etcd, and the owners act again.
package rehearsal

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/e2e/lab"
)

var moves = []move{{
	from: "1.21", to: "1.22", kind: "Ingress", resource: "ingresses", old: "networking.k8s.io/v1beta1", fixed: "networking.k8s.io/v1",
	polled: "rolebindings", polledAt: "rbac.authorization.k8s.io/v1beta1", polledNext: "rbac.authorization.k8s.io/v1",
	body: func(apiVersion string, n int) string {
		backend := "{service: {name: web, port: {number: 80}}}"
		if strings.Contains(apiVersion, "beta") {
			backend = "{serviceName: web, servicePort: 80}"
		}
		return fmt.Sprintf("spec:\n  tls: [{secretName: web}]\n  rules: [{host: n%d.example.com, http: {paths: [{path: /, pathType: Prefix, backend: %s}]}}]", n, backend)
	},
}, {
	from: "1.24", to: "1.25", kind: "CronJob", resource: "cronjobs", old: "batch/v1beta1", fixed: "batch/v1",
	polled: "poddisruptionbudgets", polledAt: "policy/v1beta1", polledNext: "policy/v1",
	body: func(_ string, n int) string {
		return fmt.Sprintf("spec:\n  schedule: %d 0 * * *\n  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}}", n)
	},
}, {
	from: "1.31", to: "1.32", kind: "FlowSchema", resource: "flowschemas", clusterScoped: true,
	old: "flowcontrol.apiserver.k8s.io/v1beta3", fixed: "flowcontrol.apiserver.k8s.io/v1",
	polled: "prioritylevelconfigurations", polledAt: "flowcontrol.apiserver.k8s.io/v1beta3", polledNext: "flowcontrol.apiserver.k8s.io/v1",
	body: func(_ string, n int) string {
		return fmt.Sprintf("spec:\n  matchingPrecedence: %d\n  priorityLevelConfiguration: {name: global-default}", 2000+n)
	},
}, {
	// From here on only versions that have to be switched on are removed.
	from: "1.34", to: "1.35", kind: "VolumeAttributesClass", resource: "volumeattributesclasses", clusterScoped: true,
	old: "storage.k8s.io/v1alpha1", fixed: "storage.k8s.io/v1",
	// No controller runs that would take the admission plugin's finalizer off.
	flags: []string{"--runtime-config=storage.k8s.io/v1alpha1=true", "--disable-admission-plugins=StorageObjectInUseProtection"},
	// The kind has no status. The other kinds that 1.35 removes have one version, and a reader of that only warns.
	without:   []string{"status-writer-old", "status-writer-upgraded", reader, "reader-upgraded", "reader-rolled-back"},
	immutable: "driverName: csi.example.com\nparameters: {iops: '9000'}",
}, {
	from: "1.36", to: "1.37", kind: "ServiceCIDR", resource: "servicecidrs", clusterScoped: true,
	old: "networking.k8s.io/v1beta1", fixed: "networking.k8s.io/v1",
	polled: "volumeattributesclasses", polledAt: "storage.k8s.io/v1beta1", polledNext: "storage.k8s.io/v1",
	flags:     []string{"--runtime-config=networking.k8s.io/v1beta1=true,storage.k8s.io/v1beta1=true"},
	immutable: "spec: {cidrs: [10.1.0.0/24]}",
}}

const readersMayRead = `{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRoleBinding", "metadata": {"name": "readers"},
"roleRef": {"kind": "ClusterRole", "name": "cluster-admin"},
"subjects": [{"kind": "User", "name": "alice"}, {"kind": "User", "name": "bob"}, {"kind": "User", "name": "carol"}, {"kind": "User", "name": "dave"}]}`

const auditPolicy = `{"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "Metadata", "users": ["alice", "bob", "carol", "dave"]}]}`

func TestRehearsal(t *testing.T) {
	for _, m := range moves {
		t.Run(m.from+" to "+m.to, func(t *testing.T) {
			t.Parallel()
			rehearse(t, m)
		})
	}
}

func startAudited(t *testing.T, minor string, flags ...string) (cluster *lab.Cluster, auditLog string) {
	dir := lab.WriteFiles(t, map[string]string{"policy.json": auditPolicy})
	auditLog = filepath.Join(dir, "audit.log")
	return lab.Start(t, minor, append(flags, "--audit-policy-file", filepath.Join(dir, "policy.json"), "--audit-log-path", auditLog)...), auditLog
}

func rehearse(t *testing.T, m move) {
	cluster, auditLog := startAudited(t, m.from, m.flags...)
	unplayable := func(sc scenario) bool { return slices.Contains(m.without, sc.name) }
	writers := slices.DeleteFunc(slices.Clone(scenarios), unplayable)
	readers := slices.DeleteFunc(slices.Collect(maps.Values(audited)), unplayable)
	all := slices.Concat(writers, readers)
	stages := map[string]*stage{}
	setup := []string{
		readersMayRead, fmt.Sprintf(gitOpsCRD, "applications", "argoproj.io", "Application", "v1alpha1"),
		fmt.Sprintf(gitOpsCRD, "kustomizations", "kustomize.toolkit.fluxcd.io", "Kustomization", "v1"),
	}
	for _, sc := range all {
		stages[sc.name] = &stage{T: t, move: m, cluster: cluster, name: sc.name}
		setup = append(setup, fmt.Sprintf(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": %q}}`, sc.name))
	}
	cluster.Kubectl(t, "create", "--validate=false", "-f", "-").With(strings.Join(setup, "\n")).Must(t)
	cluster.AwaitCRDs(t)

	service := newService(t, cluster, m.to)
	play(t, writers, stages)
	withCounters := map[string][]finding{"scan": scan(t, cluster, m.to), "agent": service.report(t)}
	play(t, readers, stages)
	withAudit := map[string][]finding{"scan --audit-log": scan(t, cluster, m.to, "--audit-log", auditLog), "audit endpoint": service.audit(t, auditLog)}

	cluster.Restart(t, m.to)
	var failing []string
	for _, sc := range all {
		if err := sc.again(stages[sc.name]); err != nil {
			require.Regexp(t, versionGone, err.Error(), sc.name)
			failing = append(failing, sc.name)
		}
	}
	t.Logf("%d of %d owners fail after the upgrade", len(failing), len(all))
	require.NotEmpty(t, failing)

	for judge, blockers := range withAudit {
		compare(t, m, judge, blockers, failing)
	}
	failing = slices.DeleteFunc(failing, func(name string) bool { return strings.HasPrefix(name, reader+"-") })
	for judge, blockers := range withCounters {
		compare(t, m, judge, blockers, failing)
	}
}

// play runs all first steps, then all second ones, and so on. The server keeps times in whole
// seconds, so it lets one pass in between.
func play(t *testing.T, scenarios []scenario, stages map[string]*stage) {
	for round, more := 0, true; more; round++ {
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
		more = false
		for _, sc := range scenarios {
			if round < len(sc.before) {
				require.NoError(t, sc.before[round](stages[sc.name]), "%s, step %d", sc.name, round+1)
				more = more || round+1 < len(sc.before)
			}
		}
	}
}

func compare(t *testing.T, m move, judge string, blockers []finding, failing []string) {
	flagged := map[string]bool{}
	for _, blocker := range blockers {
		name := blocker.Name
		if sc, named := audited[name]; named {
			name = sc.name
		} else if name == "alice" || name == "unnamed callers" && blocker.Kind != m.kind {
			name = reader
		}
		flagged[name] = true
		assert.Contains(t, failing, name, "%s: false blocker: %+v", judge, blocker)
	}
	for _, name := range failing {
		assert.True(t, flagged[name], "%s: missed %s", judge, name)
	}
}
