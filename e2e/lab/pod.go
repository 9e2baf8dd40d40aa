package lab

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

// Pod is the one container of a Deployment, run from its image under bubblewrap as a kubelet would run it.
// It shares the test's network, so each of its ports is moved to a free one on loopback.
type Pod struct {
	*Process
	cluster   *Cluster
	namespace string
	spec      corev1.PodSpec
	container corev1.Container
	// sandbox is bubblewrap with all but the command to run.
	sandbox Command
	// addresses are by the name of the port.
	addresses map[string]string
}

// RunPod starts a Deployment's pod, and waits until it passes its probes. The images are given by reference.
func (c *Cluster) RunPod(tb testing.TB, namespace, deployment string, images map[string]*Image) *Pod {
	tb.Helper()
	p := &Pod{cluster: c, namespace: namespace, addresses: map[string]string{}}
	p.get(tb, "deployment", deployment, ".spec.template.spec", &p.spec)
	require.Len(tb, slices.Concat(p.spec.InitContainers, p.spec.Containers), 1)
	p.container = p.spec.Containers[0]
	require.Contains(tb, images, p.container.Image)
	image := images[p.container.Image]
	p.sandbox = Command{Path: imageTool(tb, "bwrap"), Args: slices.Concat(p.isolation(tb), p.mounts(tb, image), p.environment(tb, image))}

	p.Process = p.Exec(p.commandLine(tb, image)...).Start(tb)
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Logf("log of %s:\n%s", deployment, p.Log())
		}
	})
	for _, probe := range []*corev1.Probe{p.container.StartupProbe, p.container.LivenessProbe, p.container.ReadinessProbe} {
		if probe != nil {
			url := p.URL(probe.HTTPGet.Port.StrVal) + probe.HTTPGet.Path
			p.Await(tb, url+" of "+deployment, func() bool { return answersOK(url) })
		}
	}
	return p
}

// Exec prepares a command with the container's files, user and environment.
func (p *Pod) Exec(commandLine ...string) Command {
	command := p.sandbox
	command.Args = slices.Concat(command.Args, []string{"--"}, commandLine)
	return command
}

// URL returns where a named port listens.
func (p *Pod) URL(port string) string { return "http://" + p.addresses[port] }

// Terminate sends SIGTERM as a kubelet does, and returns the exit code. A process 1 that has no handler never ends.
func (p *Pod) Terminate(tb testing.TB) int {
	tb.Helper()
	children, err := os.ReadFile(fmt.Sprintf("/proc/%[1]d/task/%[1]d/children", p.Pid))
	require.NoError(tb, err)
	// The leash was a child before the shell became bubblewrap.
	pids := strings.Fields(string(children))
	first, err := strconv.Atoi(pids[len(pids)-1])
	require.NoError(tb, err)
	require.NoError(tb, syscall.Kill(first, syscall.SIGTERM))
	select {
	case <-p.Exited:
	case <-time.After(time.Duration(*p.spec.TerminationGracePeriodSeconds) * time.Second):
		tb.Fatal("the pod outlived its grace period")
	}
	return p.Wait()
}

func (p *Pod) get(tb testing.TB, kind, name, path string, into any) {
	tb.Helper()
	value := p.cluster.Kubectl(tb, "get", "-n", p.namespace, kind, name, "-o", "jsonpath={"+path+"}").Must(tb)
	require.NoError(tb, yaml.Unmarshal([]byte(value), into))
}

func (p *Pod) secret(tb testing.TB, name, key string) string {
	tb.Helper()
	var data map[string][]byte
	p.get(tb, "secret", name, ".data", &data)
	require.Contains(tb, data, key)
	return string(data[key])
}

func (p *Pod) commandLine(tb testing.TB, image *Image) []string {
	tb.Helper()
	line := slices.Concat(p.container.Command, p.container.Args)
	if p.container.Command == nil {
		line = slices.Concat(image.Entrypoint, line)
	}
	for _, port := range p.container.Ports {
		listen := fmt.Sprintf(":%d", port.ContainerPort)
		i := slices.IndexFunc(line, func(arg string) bool { return strings.HasSuffix(arg, "="+listen) })
		require.GreaterOrEqual(tb, i, 0, "no argument listens on the port %s", port.Name)
		p.addresses[port.Name] = fmt.Sprintf("127.0.0.1:%d", FreePort(tb))
		line[i] = strings.TrimSuffix(line[i], listen) + p.addresses[port.Name]
	}
	return line
}

func (p *Pod) isolation(tb testing.TB) []string {
	tb.Helper()
	require.Equal(tb, []corev1.Capability{"ALL"}, p.container.SecurityContext.Capabilities.Drop)
	return []string{
		"--unshare-user", "--uid", fmt.Sprint(*p.spec.SecurityContext.RunAsUser), "--gid", fmt.Sprint(*p.spec.SecurityContext.RunAsGroup),
		"--unshare-pid", "--as-pid-1", "--unshare-ipc", "--unshare-uts", "--cap-drop", "ALL", "--die-with-parent", "--chdir", "/",
	}
}

func (p *Pod) mounts(tb testing.TB, image *Image) []string {
	tb.Helper()
	args := []string{"--bind", image.Root, "/", "--proc", "/proc", "--dev", "/dev"}
	for _, mount := range p.container.VolumeMounts {
		i := slices.IndexFunc(p.spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
		volume, bind := p.spec.Volumes[i], "--bind"
		if mount.ReadOnly || volume.EmptyDir == nil {
			bind = "--ro-bind"
		}
		args = append(args, bind, WriteFiles(tb, p.files(tb, volume)), mount.MountPath)
	}
	if automount := p.spec.AutomountServiceAccountToken; automount == nil || *automount {
		authority, err := os.ReadFile(p.cluster.path("certs/apiserver.crt"))
		require.NoError(tb, err)
		account := map[string]string{"token": p.token(tb), "namespace": p.namespace, "ca.crt": string(authority)}
		args = append(args, "--ro-bind", WriteFiles(tb, account), "/var/run/secrets/kubernetes.io/serviceaccount")
	}
	if readOnly := p.container.SecurityContext.ReadOnlyRootFilesystem; readOnly != nil && *readOnly {
		args = append(args, "--remount-ro", "/")
	}
	return args
}

func (p *Pod) token(tb testing.TB, audiences ...string) string {
	tb.Helper()
	return p.cluster.Token(tb, p.namespace, cmp.Or(p.spec.ServiceAccountName, "default"), audiences...)
}

func (p *Pod) files(tb testing.TB, volume corev1.Volume) map[string]string {
	tb.Helper()
	files := map[string]string{}
	if volume.EmptyDir != nil {
		return files
	}
	require.NotNil(tb, volume.Projected, "the lab cannot mount the volume %s", volume.Name)
	for _, source := range volume.Projected.Sources {
		switch {
		case source.Secret != nil:
			for _, item := range source.Secret.Items {
				files[item.Path] = p.secret(tb, source.Secret.Name, item.Key)
			}
		case source.ConfigMap != nil:
			p.get(tb, "configmap", source.ConfigMap.Name, ".data", &files)
		default:
			files[source.ServiceAccountToken.Path] = p.token(tb, source.ServiceAccountToken.Audience)
		}
	}
	return files
}

func (p *Pod) environment(tb testing.TB, image *Image) []string {
	tb.Helper()
	require.Empty(tb, p.container.EnvFrom, "the lab does not read envFrom")
	host, port, err := net.SplitHostPort(strings.TrimPrefix(p.cluster.Config.Host, "https://"))
	require.NoError(tb, err)
	args := []string{"--clearenv", "--setenv", "KUBERNETES_SERVICE_HOST", host, "--setenv", "KUBERNETES_SERVICE_PORT", port}
	for _, variable := range image.Env {
		name, value, _ := strings.Cut(variable, "=")
		args = append(args, "--setenv", name, value)
	}
	for _, variable := range p.container.Env {
		switch from := variable.ValueFrom; {
		case from == nil:
		case from.SecretKeyRef != nil:
			variable.Value = p.secret(tb, from.SecretKeyRef.Name, from.SecretKeyRef.Key)
		default:
			require.Equal(tb, "limits.memory", from.ResourceFieldRef.Resource)
			variable.Value = fmt.Sprint(p.container.Resources.Limits.Memory().Value())
		}
		args = append(args, "--setenv", variable.Name, variable.Value)
	}
	return args
}

func answersOK(url string) bool {
	response, err := http.Get(url)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}
