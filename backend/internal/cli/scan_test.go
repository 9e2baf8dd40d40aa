package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"headway/backend/internal/judge/waiver"
)

const oldCronJob = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: report, namespace: shop}\n"

type outcome struct {
	code           exitCode
	stdout, stderr string
}

func (o outcome) get(path string) string { return gjson.Get(o.stdout, path).String() }

func headway(t *testing.T, stdin, line string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	root := rootCommand()
	root.SetArgs(strings.Fields(line))
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	code := execute(t.Context(), root)
	return outcome{code, stdout.String(), stderr.String()}
}

// withoutCluster moves to an empty folder, from which no cluster is found.
func withoutCluster(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("KUBECONFIG", "none")
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
}

func TestScanExitsWithItsVerdict(t *testing.T) {
	withoutCluster(t)
	for _, c := range []struct {
		stdin, flags, verdict string
		code                  exitCode
	}{
		{oldCronJob, "--target v1.25.4-eks-1a2b3c", "blocked", exitBlocked},
		{oldCronJob, "--from 1.24", "blocked", exitBlocked},
		{oldCronJob, "", "blocked", exitBlocked},
		{oldCronJob, "--target 1.24", "ready", exitReady},
		{oldCronJob, "--target 1.24 --fail-on warning", "ready", exitBlocked},
		{oldCronJob + "---\nx: [", "--target 1.24", "unknown", exitUnknown},
		{oldCronJob + "---\nx: [", "--target 1.25", "blocked", exitBlocked},
		{"", "--target 1.25", "unknown", exitUnknown},
		{"", "--target 1.25 --allow-empty", "ready", exitReady},
		{"", "--target 1.60 --allow-empty", "unknown", exitUnknown},
	} {
		got := headway(t, c.stdin, "scan - -o json "+c.flags)
		assert.Equal(t, c.code, got.code, c)
		assert.Equal(t, c.verdict, got.get("verdict"), c)
		assert.Contains(t, got.stderr, "Catalog of "+got.get("catalogDate"))
	}
}

func TestBadArgumentsNameTheirCause(t *testing.T) {
	withoutCluster(t)
	for line, cause := range map[string]string{
		"scan":                            "found no cluster",
		"scan missing.yaml":               "cannot read missing.yaml",
		"scan - --target=":                "not a Kubernetes version",
		"scan - -o yaml":                  "choose one of codequality, csv, json",
		"scan - --plan -o csv":            "no place for --plan",
		"scan - --provider moon":          "is not one of",
		"scan - -n shop":                  "--namespace is for a cluster",
		"scan --from 1.24":                "--from is for files",
		"scan - --waivers missing.yaml":   "missing.yaml",
		"scan - --audit-log -":            "not both",
		"scan --from 1.24 --audit-log -":  "holds no event",
		"scan - --audit-log missing.log":  "missing.log",
		"check --cluster prod":            "--server and --cluster are required",
		"check --server prod --cluster a": "--server must be a URL",
	} {
		got := headway(t, "", line)
		assert.Equal(t, exitFailed, got.code, line)
		assert.Contains(t, got.stderr, cause, line)
		assert.Empty(t, got.stdout, line)
	}
}

func TestTheRepositorysWaiverFileApplies(t *testing.T) {
	withoutCluster(t)
	waive := func(until time.Time) outcome {
		text := "waivers:\n- {finding: CronJob/shop/report, author: ann, reason: retiring, until: " + until.Format(time.DateOnly) + "}\n"
		require.NoError(t, os.WriteFile(waiver.DefaultFile, []byte(text), 0o600))
		return headway(t, oldCronJob, "scan - --target 1.25 -o json")
	}
	holding := waive(time.Now().AddDate(0, 1, 0))
	assert.Equal(t, exitReady, holding.code, holding.stderr)
	assert.Equal(t, "retiring", holding.get("findings.0.waiver.reason"))
	assert.Regexp(t, `(?s)ready.*leaves out 1 blocker.*Waived: accepted until.*ann.*retiring.*shop/report`, headway(t, oldCronJob, "scan - --target 1.25 --plan").stdout)

	expired := waive(time.Now().AddDate(0, -1, 0))
	assert.Equal(t, exitBlocked, expired.code)
	assert.Contains(t, expired.stderr, waiver.DefaultFile+":2")
}

func TestAPlanHasAStepForEachMinor(t *testing.T) {
	withoutCluster(t)
	const move = "scan - --from 1.23 --target 1.25 "
	assert.Regexp(t, `to 1.24 +Nothing to do first.\n +to 1.25 +Fix 1 blocker.`, headway(t, oldCronJob, move).stdout)
	assert.Equal(t, `["1.24","1.25"]`, headway(t, oldCronJob, move+"-o json").get("plan.steps.#.to"))
	written := headway(t, oldCronJob, move+"--plan")
	assert.Equal(t, exitBlocked, written.code)
	assert.Regexp(t, `(?s)Step 2: 1.24 to 1.25.*shop/report`, written.stdout)
}

func auditEvent(version string, age time.Duration) string {
	return fmt.Sprintf(`{"stage":"ResponseComplete","verb":"list","user":{"username":"ann"},"userAgent":"report/1.0",`+
		`"objectRef":{"apiGroup":"batch","apiVersion":%q,"resource":"cronjobs"},"requestReceivedTimestamp":%q}`+"\n",
		version, time.Now().Add(-age).Format(time.RFC3339))
}

// auditHours is a log of good calls, one an hour, that ends at an age.
func auditHours(hours int, age time.Duration) (events []string) {
	for hour := range hours {
		events = append(events, auditEvent("v1", age+time.Duration(hour)*time.Hour))
	}
	return events
}

func TestAnAuditLogIsJudgedAlone(t *testing.T) {
	withoutCluster(t)
	old, good := auditEvent("v1beta1", time.Hour), auditEvent("v1", time.Hour)
	day := strings.Join(auditHours(25, 0), "")
	for _, c := range []struct {
		log, flags, gap string
		code            exitCode
	}{
		{old, "--from 1.24", "", exitBlocked},
		{day, "--from 1.24", "", exitReady},
		{strings.Join(auditHours(25, 3*24*time.Hour), ""), "--from 1.24", "", exitReady},
		{good, "--from 1.24", "less than a day", exitUnknown},
		{good + auditEvent("v1", 48*time.Hour), "--from 1.24", "less than a day", exitUnknown},
		{strings.ReplaceAll(day, `"list"`, `"patch"`), "--from 1.24", "holds no read", exitUnknown},
		{good, "--from 1.29", "", exitReady}, // 1.30 removes no version.
		{day + "cut", "--from 1.24", "the first on line 26", exitUnknown},
		{auditEvent("v1beta1", 40*24*time.Hour), "--from 1.24", "The audit log ends on", exitUnknown},
		{good, "--target 1.25", "only the audit log was read", exitUnknown},
	} {
		got := headway(t, c.log, "scan --audit-log - -o json "+c.flags)
		assert.Equal(t, c.code, got.code, c)
		assert.Contains(t, got.get("gaps.0.message"), c.gap)
	}

	require.NoError(t, os.MkdirAll("logs/day", 0o755))
	require.NoError(t, os.WriteFile("logs/day/1.log", []byte(old), 0o600))
	require.NoError(t, os.WriteFile("logs/2.log", []byte(good), 0o600))
	assert.Equal(t, "2", headway(t, "", "scan --audit-log logs --from 1.24 -o json").get("scanned.auditEvents"))
}

func TestOneClusterOfAnExportIsJudged(t *testing.T) {
	withoutCluster(t)
	in := func(cluster, event string) string {
		return fmt.Sprintf(`{"resourceId":"/subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/%s","properties":{"log":%q}}`,
			cluster, event)
	}
	records := []string{in("test", auditEvent("v1beta1", time.Hour))}
	for _, event := range auditHours(25, 0) {
		records = append(records, in("prod", event))
	}
	export := strings.Join(records, "")
	const scan = "scan --audit-log - --target 1.25 "
	assert.Equal(t, exitReady, headway(t, export, scan+"--from 1.24 --audit-cluster prod").code)
	assert.Equal(t, exitBlocked, headway(t, export, scan+"--from 1.24 --audit-cluster test").code)
	unclear := headway(t, export, scan+"--from 1.24")
	assert.Equal(t, exitFailed, unclear.code)
	assert.Contains(t, unclear.stderr, "several clusters: s/g/prod, s/g/test. Name one with --audit-cluster")

	require.NoError(t, os.WriteFile("none", []byte(`{"current-context": "test", "contexts": [{"name": "test", "context": {}}]}`), 0o600))
	assert.Equal(t, exitBlocked, headway(t, export, scan).code, "the context names the cluster")
}

func TestCheckTakesNothingElseForAVerdict(t *testing.T) {
	t.Setenv("HEADWAY_TOKEN", "token")
	for _, answer := range []string{`{}`, `{"verdict":"ready","findings":[`, `<html></html>`} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, answer) }))
		assert.Equal(t, exitFailed, headway(t, "", "check --cluster prod --server "+server.URL).code, answer)
		server.Close()
	}
}

func TestTheManualListsEveryFlag(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/cli.md")
	require.NoError(t, err)
	for _, cmd := range []*cobra.Command{scanCommand(), checkCommand()} {
		_, section, _ := strings.Cut(string(manual), "\n## headway "+cmd.Name()+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		var documented, offered []string
		for _, row := range regexp.MustCompile("(?m)^\\| `--([a-z-]+)` \\|").FindAllStringSubmatch(section, -1) {
			documented = append(documented, row[1])
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { offered = append(offered, flag.Name) })
		assert.Equal(t, offered, documented)
	}
}

func TestMaxAgeTakesDays(t *testing.T) {
	assert.Contains(t, headway(t, "", "check --max-age 7d").stderr, "--server and --cluster are required")
}
