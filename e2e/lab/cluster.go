package lab

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
)

// Users can each sign in with their name as the token. Only "admin" has rights from the start.
var Users = []string{"admin", "alice", "bob", "carol", "dave"}

// Cluster is a real etcd and kube-apiserver on loopback. It has no kubelets.
type Cluster struct {
	// Minor is the running version, such as "1.24".
	Minor string
	// Kubeconfig is the path of the admin's kubeconfig, and Config the same for client-go.
	Kubeconfig string
	Config     *rest.Config

	dir, etcdURL                 string
	port                         int
	etcd, apiServer, controllers *Process
}

// Start runs a cluster of the test's own. The flags are added to the API server's.
func Start(tb testing.TB, minor string, flags ...string) *Cluster {
	tb.Helper()
	skipIfShort(tb, "a control plane")
	return StartOn(tb, Kubernetes(tb, minor, "etcd"), minor, flags...)
}

// StartOn is Start with another etcd, such as CurrentEtcd.
func StartOn(tb testing.TB, etcd, minor string, flags ...string) *Cluster {
	tb.Helper()
	c := &Cluster{dir: tb.TempDir()}
	tb.Cleanup(c.stop)
	c.start(tb, etcd, minor, flags)
	return c
}

var shared = struct {
	sync.Mutex
	clusters map[string]*Cluster
}{clusters: map[string]*Cluster{}}

// Shared returns a cluster that all tests of the package use, so each keeps to its own
// namespaces and names, and none restarts it. The package's TestMain must call Main.
func Shared(tb testing.TB, minor string) *Cluster {
	tb.Helper()
	skipIfShort(tb, "a control plane")
	shared.Lock()
	defer shared.Unlock()
	if shared.clusters[minor] == nil {
		dir, err := os.MkdirTemp("", "headway-lab-")
		require.NoError(tb, err)
		c := &Cluster{dir: dir}
		c.start(tb, Kubernetes(tb, minor, "etcd"), minor, nil)
		shared.clusters[minor] = c
	}
	return shared.clusters[minor]
}

// skipIfShort keeps a test out of `make check`, which runs with -short.
func skipIfShort(tb testing.TB, need string) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("it needs " + need)
	}
}

// Main runs a package's tests and then removes its shared clusters.
func Main(m *testing.M) {
	m.Run()
	for _, c := range shared.clusters {
		c.stop()
		_ = os.RemoveAll(c.dir)
	}
}

func (c *Cluster) start(tb testing.TB, etcd, minor string, flags []string) {
	tb.Helper()
	c.port = FreePort(tb)
	c.etcdURL = fmt.Sprintf("http://127.0.0.1:%d", FreePort(tb))
	c.Config = &rest.Config{
		Host: fmt.Sprintf("https://127.0.0.1:%d", c.port), BearerToken: "admin", QPS: -1,
		TLSClientConfig: rest.TLSClientConfig{Insecure: true}, WarningHandler: rest.NoWarnings{},
	}
	c.Kubeconfig = c.KubeconfigFor(tb, "admin")
	c.writeCredentials(tb)
	c.etcd = Command{Path: etcd, Args: []string{
		"--data-dir", c.path("etcd"), "--unsafe-no-fsync", "--quota-backend-bytes=8000000000",
		"--listen-client-urls", c.etcdURL, "--advertise-client-urls", c.etcdURL,
		"--listen-peer-urls", fmt.Sprintf("http://127.0.0.1:%d", FreePort(tb)),
	}}.start(tb, c.dir)
	c.Restart(tb, minor, flags...)
}

// Restart runs the API server at a minor on the same etcd: an upgrade, a rollback or a plain
// restart. It stops the controller manager.
func (c *Cluster) Restart(tb testing.TB, minor string, flags ...string) {
	tb.Helper()
	c.Launch(tb, minor, flags...)
	client := discovery.NewDiscoveryClientForConfigOrDie(c.Config).RESTClient()
	c.apiServer.Await(tb, "kube-apiserver "+minor, func() bool {
		return !slices.ContainsFunc([]string{"/healthz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-system"}, func(path string) bool {
			return client.Get().AbsPath(path).MaxRetries(0).Do(tb.Context()).Error() != nil
		})
	})
	// Every version that a test starts is a check of the catalog. Flags can change what is served.
	if slices.ContainsFunc(flags, changesAPIs.MatchString) {
		return
	}
	if _, checked := catalogChecked.LoadOrStore(minor, true); !checked {
		Command{Path: Binary(tb, "catalog-drift"), Args: []string{"--kubeconfig", c.Kubeconfig}}.Must(tb)
	}
}

// Launch is Restart for a server that may never become healthy, so it does not wait.
func (c *Cluster) Launch(tb testing.TB, minor string, flags ...string) *Process {
	tb.Helper()
	stopAll(c.controllers, c.apiServer)
	c.Minor = minor
	args := []string{
		"--etcd-servers=" + c.etcdURL, "--cert-dir=" + c.path("certs"), "--bind-address=127.0.0.1",
		fmt.Sprintf("--secure-port=%d", c.port), "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--token-auth-file=" + c.path("tokens.csv"), "--authorization-mode=RBAC",
		"--service-cluster-ip-range=10.0.0.0/16", "--disable-admission-plugins=ServiceAccount",
		"--service-account-issuer=https://headway.test", "--service-account-key-file=" + c.path("sa.key"),
		"--service-account-signing-key-file=" + c.path("sa.key"), "--allow-privileged",
	}
	if minor < "1.20" {
		args = append(args, "--insecure-port=0")
	}
	program, emulation := apiServer(tb, minor)
	c.apiServer = Command{Path: program, Args: slices.Concat(args, emulation, flags)}.start(tb, c.dir)
	return c.apiServer
}

var (
	catalogChecked sync.Map
	changesAPIs    = regexp.MustCompile(`^--(runtime-config|emulated-version)`)
)

// StartControllers runs kube-controller-manager, and waits until it acts.
func (c *Cluster) StartControllers(tb testing.TB, flags ...string) {
	tb.Helper()
	c.controllers = Command{Path: companion(tb, c.Minor, "kube-controller-manager"), Args: append([]string{
		"--kubeconfig=" + c.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200", "--kube-api-burst=400",
		"--service-account-private-key-file=" + c.path("sa.key"),
	}, flags...)}.start(tb, c.dir)
	client := discovery.NewDiscoveryClientForConfigOrDie(c.Config).RESTClient()
	c.controllers.Await(tb, "kube-controller-manager", func() bool {
		return client.Get().AbsPath("/api/v1/namespaces/default/serviceaccounts/default").Do(tb.Context()).Error() == nil
	})
}

// APIServerPID lets a benchmark read what a client costs the server.
func (c *Cluster) APIServerPID() int { return c.apiServer.Pid }

func (c *Cluster) writeCredentials(tb testing.TB) {
	tb.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(tb, err)
	block := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	require.NoError(tb, os.WriteFile(c.path("sa.key"), block, 0o600))
	tokens := []byte("admin,admin,admin,system:masters\n")
	for _, user := range Users[1:] {
		tokens = fmt.Appendf(tokens, "%[1]s,%[1]s,%[1]s\n", user)
	}
	require.NoError(tb, os.WriteFile(c.path("tokens.csv"), tokens, 0o600))
}

func (c *Cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c *Cluster) stop() { stopAll(c.controllers, c.apiServer, c.etcd) }

func stopAll(processes ...*Process) {
	for _, process := range processes {
		if process != nil {
			process.Stop()
		}
	}
}
