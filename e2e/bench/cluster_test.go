package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"

	"headway/e2e/lab"
)

func BenchmarkLargeCluster(b *testing.B) {
	c := startLargeCluster(b)
	benchmarkClusterScan(b, c)
	benchmarkAgent(b, c)
}

func benchmarkClusterScan(b *testing.B, c *largeCluster) {
	scan := measure(b, 5, c.Headway(b, "scan", "--target", largeTarget, "--output", "json"))
	var result struct {
		Findings   []struct{ Severity, Kind string }
		Components []struct{ Name string }
	}
	require.NoError(b, json.Unmarshal([]byte(scan.Stdout), &result), scan.Stderr)
	blockers := 0
	for _, finding := range result.Findings {
		if finding.Severity == "blocker" && finding.Kind == "FlowSchema" {
			blockers++
		}
	}
	require.Equal(b, c.blockers(), blockers)
	require.Len(b, result.Components, c.operators)

	baseline := "pluto is not on PATH"
	if path := peer("pluto"); path != "" {
		pluto := measure(b, 3, c.Command(path, "detect-all-in-cluster", "--target-versions", "k8s=v"+largeTarget+".0", "--output", "json"))
		require.Contains(b, pluto.Stdout, "FlowSchema", pluto.Stderr)
		baseline = fmt.Sprintf("pluto %v: %.1f times (CPU %.1f)", pluto, pluto.wall.Seconds()/scan.wall.Seconds(), pluto.cpu.Seconds()/scan.cpu.Seconds())
	}
	figure("scan of the large cluster", scan.String(), baseline, "10 times as fast")
	idle := measure(b, 5, c.Headway(b, "version"))
	figure("its memory beyond that of headway version", fmt.Sprintf("%.0f MiB", scan.peakMiB-idle.peakMiB), "version "+idle.String(), "48 MiB")

	before := filepath.Join(b.TempDir(), "before.json")
	preflight := measure(b, 5, c.Headway(b, "preflight", "--target", largeTarget, "--output", "json", "--save", before))
	require.Contains(b, preflight.Stderr, "Blocked")
	require.Contains(b, preflight.Stdout, `"blocked": []`)
	verify := measure(b, 5, c.Headway(b, "verify", "--before", before))
	require.Contains(b, verify.Stdout, "no regression, the control plane is still on", verify.Stderr)
	besideScan := func(command string, cost usage) {
		figure(command+" of the large cluster", cost.String(), fmt.Sprintf("scan %v: %.2f times", scan, cost.wall.Seconds()/scan.wall.Seconds()), "1.5 times")
	}
	besideScan("preflight", preflight)
	besideScan("verify", verify)
}

// agentRun is what one report cost.
type agentRun struct {
	wall, agentCPU, serverCPU time.Duration
	secretReads               int
}

// benchmarkAgent holds the agent still between reports, so that each is measured from its start.
func benchmarkAgent(b *testing.B, c *largeCluster) {
	const interval, runs = 2 * time.Second, 5
	reports := make(chan struct{}, 1)
	sink := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		reports <- struct{}{}
	}))
	defer sink.Close()
	command := c.Command(lab.Binary(b, "headway-agent"), "--server", sink.URL, "--interval", interval.String())
	command.Env = append(command.Env, "HEADWAY_TOKEN=token")

	var agent *lab.Process
	var agentCPU time.Duration
	var idleMiB int
	run := func(start func()) agentRun {
		reads, serverCPU, started := c.secretReads(b), cpuTime(b, c.APIServerPID()), time.Now()
		start()
		<-reports
		cost := agentRun{wall: time.Since(started), serverCPU: cpuTime(b, c.APIServerPID()) - serverCPU, agentCPU: cpuTime(b, agent.Pid) - agentCPU}
		time.Sleep(interval * 3 / 4)
		require.NoError(b, agent.Signal(syscall.SIGSTOP))
		cost.secretReads, agentCPU, idleMiB = c.secretReads(b)-reads, cpuTime(b, agent.Pid), memoryMiB(b, agent.Pid, "VmRSS")
		return cost
	}
	// The API server collects its garbage in some runs, which then take twice as long.
	median := func(measure func(round int) agentRun) agentRun {
		var all []agentRun
		for round := range runs {
			all = append(all, measure(round))
		}
		slices.SortFunc(all, func(x, y agentRun) int { return cmp.Compare(x.wall, y.wall) })
		return all[runs/2]
	}
	first := median(func(int) agentRun {
		if agentCPU = 0; agent != nil {
			agent.Stop()
		}
		return run(func() { agent = command.Start(b) })
	})
	upgraded := max(1, c.releases/100)
	next := median(func(round int) agentRun {
		c.changeALittle(b, round, upgraded)
		time.Sleep(interval)
		return run(func() { require.NoError(b, agent.Signal(syscall.SIGCONT)) })
	})

	share := func(what string, part, whole time.Duration, goal string) {
		figure("agent, 1% changed: "+what, part.Round(time.Millisecond).String(),
			fmt.Sprintf("first run %v: %.2f", whole.Round(time.Millisecond), part.Seconds()/whole.Seconds()), goal)
	}
	share("time", next.wall, first.wall, "a third")
	share("API server CPU", next.serverCPU, first.serverCPU, "a third")
	share("its own CPU", next.agentCPU, first.agentCPU, "none")
	figure("agent, 1% changed: requests for Secrets", strconv.Itoa(next.secretReads), fmt.Sprintf("%d upgraded; first run %d", upgraded, first.secretReads), "one more than were upgraded")
	figure("agent, memory between runs", fmt.Sprint(idleMiB, " MiB"), fmt.Sprintf("peak %d MiB", memoryMiB(b, agent.Pid, "VmHWM")), "40 MiB; peak inside the chart's limit")
}

// changeALittle upgrades some releases, and changes four Deployments and ten pods for each.
func (c *largeCluster) changeALittle(b *testing.B, round, releases int) {
	c.create(b, "/api/v1/namespaces/*/secrets", releases, c.storedRelease(4+round, "deployed"))
	patch := fmt.Appendf(nil, `{"metadata": {"labels": {"app.kubernetes.io/version": "%d"}}}`, round)
	for path, count := range map[string]int{"/apis/apps/v1/namespaces/%s/deployments/app-%d": 4 * releases, "/api/v1/namespaces/%s/pods/pod-%d": 10 * releases} {
		for i := range count {
			require.NoError(b, c.client.Patch(types.MergePatchType).AbsPath(fmt.Sprintf(path, c.namespace(i), i)).Body(patch).Do(b.Context()).Error())
		}
	}
}

var secretReadCounter = regexp.MustCompile(`apiserver_request_total\{code="200".*dry_run="All".*resource="secrets",.* (\d+)`)

// secretReads is how many of Headway's requests for Secrets the API server has answered.
func (c *largeCluster) secretReads(b *testing.B) int {
	metrics, err := c.client.Get().AbsPath("/metrics").DoRaw(b.Context())
	require.NoError(b, err)
	reads := 0
	for _, line := range secretReadCounter.FindAll(metrics, -1) {
		reads += firstNumber(b, secretReadCounter, line)
	}
	return reads
}

func cpuTime(b *testing.B, pid int) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	require.NoError(b, err)
	var user, system int64
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:15], " "), &user, &system)
	require.NoError(b, err)
	return time.Duration(user+system) * 10 * time.Millisecond
}

func memoryMiB(b *testing.B, pid int, field string) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(b, err)
	return firstNumber(b, regexp.MustCompile(field+`:\s*(\d+)`), status) / 1024
}

func firstNumber(b *testing.B, pattern *regexp.Regexp, text []byte) int {
	match := pattern.FindSubmatch(text)
	require.NotNil(b, match, "found no %s", pattern)
	number, err := strconv.Atoi(string(match[1]))
	require.NoError(b, err)
	return number
}

func BenchmarkManyCRDs(b *testing.B) {
	c := &largeCluster{Cluster: lab.Start(b, largeRunning), namespaces: 1}
	c.client = discovery.NewDiscoveryClientForConfigOrDie(c.Config).RESTClient()
	count := scaled(2000)
	c.create(b, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", count, func(i int) []byte {
		return fmt.Appendf(nil, `{"metadata": {"name": "things%[1]d.group%[2]d.example.com"}, "spec": {
			"group": "group%[2]d.example.com", "scope": "Namespaced", "names": {"kind": "Thing%[1]d", "plural": "things%[1]d"},
			"versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}]}}`, i, i/10)
	})
	require.Eventually(b, func() bool {
		return strings.Count(c.Kubectl(b, "api-resources", "-o", "name").Run(b).Stdout, ".example.com") == count
	}, 10*time.Minute, time.Second)

	scan := c.Headway(b, "scan", "--output", "json")
	first, later := measure(b, 1, scan), measure(b, 3, scan)
	require.Zero(b, first.Code, first.Stdout+first.Stderr)
	figure(fmt.Sprintf("scan with %d CRDs", count), later.String(), fmt.Sprintf("%v while the server sets up storage", first.wall.Round(time.Millisecond)), "seconds")
}
