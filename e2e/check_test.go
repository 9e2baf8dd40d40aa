package e2e

import (
	"crypto/tls"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"k8s.io/client-go/util/cert"

	"headway/e2e/lab"
)

// fromManual returns the YAML block of docs/cli.md that starts with a file's name.
func fromManual(t *testing.T, file string) string {
	t.Helper()
	manual, err := os.ReadFile(filepath.Join(lab.Root(), "docs", "cli.md"))
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)# " + file + "\n(.*?)```").FindSubmatch(manual)
	require.NotNil(t, block, file)
	return string(block[1])
}

// behindTLS puts HTTPS in front of a server, and returns its URL and the path of its CA.
func behindTLS(t *testing.T, server *lab.Server) (address, caFile string) {
	t.Helper()
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	require.NoError(t, err)
	pair, err := tls.X509KeyPair(certificate, key)
	require.NoError(t, err)
	backend, err := url.Parse(server.URL)
	require.NoError(t, err)
	front := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(backend))
	front.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	front.StartTLS()
	t.Cleanup(front.Close)
	return front.URL, filepath.Join(lab.WriteFiles(t, map[string]string{"ca.pem": string(certificate)}), "ca.pem")
}

// The cluster audits as the manual says, to a file for scan and to the server for check.
func TestCheckAndScanAgreeOnAnAuditedCluster(t *testing.T) {
	t.Parallel()
	server := lab.Serve(t)
	address, caFile := behindTLS(t, server)
	_, token := server.AddCluster("prod eu")
	dir := lab.WriteFiles(t, map[string]string{
		"token":  token,
		"policy": fromManual(t, "audit-policy.yaml"),
		"webhook": strings.NewReplacer("https://headway.example.com", address, "/etc/kubernetes/headway-ca.pem", caFile, "CLUSTER_TOKEN", token).
			Replace(fromManual(t, "audit-webhook.yaml")),
	})
	cluster := lab.Start(t, "1.24", "--audit-policy-file="+dir+"/policy", "--audit-log-path="+dir+"/log",
		"--audit-webhook-config-file="+dir+"/webhook", "--audit-webhook-batch-max-wait=100ms")
	report := func() {
		cluster.Command(lab.Binary(t, "headway-agent"), "--server", server.URL, "--token-file", dir+"/token", "--once").Must(t)
	}
	check := func(args ...string) lab.Result {
		command := cluster.Headway(t, append([]string{"check", "--cluster", "prod eu", "--ca-file", caFile, "-o", "json"}, args...)...)
		command.Env = append(command.Env, "HEADWAY_SERVER="+address, "HEADWAY_TOKEN="+lab.AdminToken)
		return command.Run(t)
	}

	assert.Equal(t, 3, check("--target", "1.25").Code, "a cluster that has never reported")
	report()
	ready := check("--max-age", "1h")
	assert.Equal(t, 0, ready.Code, ready.Stdout+ready.Stderr)
	assert.Equal(t, "1.25", gjson.Get(ready.Stdout, "target").Str)

	stale := check("--max-age", "1ms")
	assert.Equal(t, 3, stale.Code)
	assert.Contains(t, stale.Stdout, "--max-age is 1ms")
	assert.Equal(t, 2, check("--cluster", "staging").Code, "a cluster that does not exist")
	assert.Equal(t, 2, check("--token-file", dir+"/token").Code, "a token that can only report")

	cluster.Apply(t, scanJob("v1beta1", "old"))
	cluster.Kubectl(t, "create", "clusterrolebinding", "alice", "--clusterrole=cluster-admin", "--user=alice").Must(t)
	cluster.AwaitRight(t, "alice", "list", "poddisruptionbudgets")
	cluster.Kubectl(t, "get", "poddisruptionbudgets.v1beta1.policy", "--as=alice").Must(t)
	assert.NotZero(t, cluster.Kubectl(t, "get", "poddisruptionbudgets.v1beta1.policy", "--as=bob").Run(t).Code)
	report()
	var checked lab.Result
	server.Await(t, "the audit webhook", func() bool {
		checked = check()
		return strings.Contains(checked.Stdout, "alice")
	})
	scanned := cluster.Headway(t, "scan", "--audit-log", dir+"/log", "-o", "json").Run(t)

	assert.Equal(t, []int{1, 1}, []int{scanned.Code, checked.Code})
	assert.Subset(t, blockedNames(scanned.Stdout), []string{"old", "alice"})
	assert.NotContains(t, scanned.Stdout, "bob", "a refused request")
	assert.Equal(t, blockedNames(scanned.Stdout), blockedNames(checked.Stdout))
}
