package lab

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	// NewestPackaged is the last minor that conda-forge has. Later ones are built from e2e/kubernetes.
	NewestPackaged = "1.34"
	// Newest is the last minor that can be built.
	Newest = "1.37"

	envtest = "sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3"
	// unoptimised makes Kubernetes's code build much sooner, and it is still fast enough for tests.
	unoptimised = "-gcflags=k8s.io/...=-N -l -dwarf=false"
)

// All reports whether to run the wider matrices too, as `make test-all` does.
func All() bool { return os.Getenv("HEADWAY_TEST_ALL") != "" }

// SkipUnlessAll leaves a test to `make test-all`.
func SkipUnlessAll(tb testing.TB) {
	tb.Helper()
	if !All() {
		tb.Skip("make test-all runs it")
	}
}

// Kubernetes returns etcd, kubectl or one of Kubernetes's servers, for a minor such as "1.24".
// Above NewestPackaged, kubectl is that minor's.
func Kubernetes(tb testing.TB, minor, program string) string {
	tb.Helper()
	switch {
	case minor > NewestPackaged && strings.HasPrefix(program, "kube") && program != "kubectl":
		return buildKubernetes(tb, minor, program)
	case minor > NewestPackaged:
		return Kubernetes(tb, NewestPackaged, program)
	case !hasMicromamba():
		return install(tb, "envtest-"+minor, program, func(dir string) *exec.Cmd {
			link := `mkdir -p "$1" && assets=$(go run "$2" use "$3.x" -p path) && ln -sfn "$assets" "$1/bin"`
			return exec.Command("sh", "-c", link, "sh", dir, envtest, minor)
		})
	case program == "etcd":
		return Conda(tb, "etcd=3.4.16", program)
	case minor == "1.15" || minor == "1.16":
		return Conda(tb, "kubernetes="+minor+".4", program)
	case program == "kubectl":
		return Conda(tb, "kubernetes-client="+minor, program)
	}
	return Conda(tb, "kubernetes-server="+minor, program)
}

// apiServer returns the program and the flags that serve a minor. Each build takes minutes, so
// outside `make test-all` the newest server emulates the other minors that would need one.
func apiServer(tb testing.TB, minor string) (path string, flags []string) {
	tb.Helper()
	if !All() && NewestPackaged < minor && minor < Newest {
		return Kubernetes(tb, Newest, "kube-apiserver"), []string{"--emulated-version=" + minor}
	}
	return Kubernetes(tb, minor, "kube-apiserver"), nil
}

// companion returns the controller manager or the scheduler for a server. Outside `make test-all`
// it is never one that would have to be built.
func companion(tb testing.TB, minor, program string) string {
	tb.Helper()
	if !All() {
		minor = min(minor, NewestPackaged)
	}
	return Kubernetes(tb, minor, program)
}

// CurrentEtcd builds the etcd of e2e/etcd. Unlike conda-forge's, it can tell an API server that a watch
// cache is current, so lists cost what they do in production.
func CurrentEtcd(tb testing.TB) string {
	tb.Helper()
	const server = "go.etcd.io/etcd/server/v3"
	module := filepath.Join(Root(), "e2e", "etcd")
	return install(tb, "etcd-"+requiredVersion(tb, module, server), "etcd", func(dir string) *exec.Cmd {
		return buildIn(module, "-ldflags=-s -w", "-o", filepath.Join(dir, "bin", "etcd"), server)
	})
}

func buildKubernetes(tb testing.TB, minor, program string) string {
	tb.Helper()
	module := filepath.Join(Root(), "e2e", "kubernetes", minor)
	release := requiredVersion(tb, module, "k8s.io/kubernetes")
	return install(tb, "kubernetes-"+release, program, func(dir string) *exec.Cmd {
		link := fmt.Sprintf("-ldflags=-s -w -X %[1]s.gitVersion=%s -X %[1]s.gitMajor=1 -X %[1]s.gitMinor=%[3]s",
			"k8s.io/component-base/version", release, strings.TrimPrefix(minor, "1."))
		return buildIn(module, unoptimised, link, "-o", filepath.Join(dir, "bin", program), "k8s.io/kubernetes/cmd/"+program)
	})
}

func requiredVersion(tb testing.TB, module, dependency string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join(module, "go.mod"))
	require.NoError(tb, err)
	return string(regexp.MustCompile(regexp.QuoteMeta(dependency) + ` (v\S+)`).FindSubmatch(text)[1])
}

// buildIn builds in a module that is outside the workspace.
func buildIn(module string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", append([]string{"build", "-C", module, "-trimpath"}, args...)...)
	cmd.Env = append(os.Environ(), "GOWORK=off", "CGO_ENABLED=0")
	return cmd
}
