// Package lab starts the real parts that end-to-end tests and benchmarks run against:
// control planes, kubectl, helm and Headway's own binaries.
package lab

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Command is a program to run. Env is added to the test's own environment.
type Command struct {
	Path  string
	Args  []string
	Env   []string
	Dir   string
	Stdin string
}

// Result is what a finished command left.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run waits for the command. A non-zero exit is a result, not a test failure.
func (c Command) Run(tb testing.TB) Result {
	tb.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), c.Path, c.Args...)
	cmd.Env, cmd.Dir = append(os.Environ(), c.Env...), c.Dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(tb, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Must runs the command, requires it to succeed and returns its output.
func (c Command) Must(tb testing.TB) string {
	tb.Helper()
	result := c.Run(tb)
	require.Zero(tb, result.Code, "%s %s\n%s%s", filepath.Base(c.Path), strings.Join(c.Args, " "), result.Stdout, result.Stderr)
	return result.Stdout
}

// Process is a command that runs in the background.
type Process struct {
	*os.Process
	// Exited is closed when the process has ended.
	Exited  <-chan struct{}
	logPath string
	leash   io.Closer
	cmd     *exec.Cmd
}

// leashed kills the command when its input closes, so a test that crashes leaves nothing running.
const leashed = `exec 3<&0 </dev/null; (read -r _ <&3; kill -9 $$ 2>/dev/null) & exec "$@" 3<&-`

// Start runs the command in the background until the test ends.
func (c Command) Start(tb testing.TB) *Process {
	tb.Helper()
	process := c.start(tb, tb.TempDir())
	tb.Cleanup(process.Stop)
	return process
}

func (c Command) start(tb testing.TB, logDir string) *Process {
	tb.Helper()
	log, err := os.CreateTemp(logDir, filepath.Base(c.Path)+"-*.log")
	require.NoError(tb, err)
	defer log.Close()
	cmd := exec.Command("sh", append([]string{"-c", leashed, "sh", c.Path}, c.Args...)...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = append(os.Environ(), c.Env...), c.Dir, log, log
	leash, err := cmd.StdinPipe()
	require.NoError(tb, err)
	require.NoError(tb, cmd.Start())
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	return &Process{Process: cmd.Process, Exited: exited, logPath: log.Name(), leash: leash, cmd: cmd}
}

// Stop kills the process, as kill -9 does, and waits for it.
func (p *Process) Stop() {
	_ = p.leash.Close()
	<-p.Exited
}

// Wait returns the exit code, once the process has ended by itself.
func (p *Process) Wait() int {
	<-p.Exited
	return p.cmd.ProcessState.ExitCode()
}

// Log returns what the process has written so far.
func (p *Process) Log() string {
	content, _ := os.ReadFile(p.logPath)
	return string(content)
}

// Await polls until ready holds. It fails, with the end of the log, if the process exits first.
func (p *Process) Await(tb testing.TB, what string, ready func() bool) {
	tb.Helper()
	deadline := time.After(3 * time.Minute)
	for !ready() {
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-p.Exited:
		case <-deadline:
		}
		log := p.Log()
		tb.Fatalf("gave up waiting for %s:\n%s", what, log[max(0, len(log)-4000):])
	}
}

var ports = struct {
	sync.Mutex
	next int
}{next: os.Getpid() * 200}

// FreePort returns a loopback port that nothing listens on. It lies below the ephemeral
// range, so no outgoing connection takes it while a server restarts.
func FreePort(tb testing.TB) int {
	tb.Helper()
	ports.Lock()
	defer ports.Unlock()
	for range 1000 {
		ports.next++
		port := 10000 + ports.next%22000
		if listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port)); err == nil {
			require.NoError(tb, listener.Close())
			return port
		}
	}
	tb.Fatal("no free port")
	return 0
}

// WriteFiles writes files, given by relative path, into a new directory and returns it.
func WriteFiles(tb testing.TB, files map[string]string) string {
	tb.Helper()
	dir := tb.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(tb, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}
