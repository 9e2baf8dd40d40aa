package fetch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// git runs the user's git, which may write no file that is larger than a repository's limit.
func (c *Client) git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	limited := fmt.Sprintf(`ulimit -c 0; ulimit -f %d 2>/dev/null; exec git "$@"`, c.gitBytes/512)
	cmd := exec.CommandContext(ctx, "sh", append([]string{"-c", limited, "sh", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second
	// A Git hook that runs Headway sets these for the user's own repository.
	own := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_INDEX_FILE" || name == "GIT_WORK_TREE"
	})
	cmd.Env = slices.Concat(own, env, []string{"GIT_ALLOW_PROTOCOL=http:https:ssh", "GIT_TERMINAL_PROMPT=0"})
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", err
	}
	// What git starts can hold the pipe open after git is killed.
	context.AfterFunc(ctx, func() { _ = stdout.Close() })
	out, readErr := c.readAll(stdout)
	if readErr != nil {
		readErr = cmp.Or(ctx.Err(), readErr)
		cancel()
	}
	if err := cmd.Wait(); err != nil && readErr == nil {
		return "", fmt.Errorf("git: %s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return string(out), readErr
}

// gitRemote runs a git that contacts an address, and refuses the hosts that other downloads refuse.
func (c *Client) gitRemote(ctx context.Context, address, dir string, args ...string) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	remote := urlOf(address)
	if err := c.checkHost(ctx, remote.Hostname()); err != nil {
		return "", err
	}
	if c.hasProxy(ctx, remote) {
		return c.git(ctx, dir, nil, args...)
	}
	relay, err := c.startRelay(ctx)
	if err != nil {
		return "", err
	}
	out, err := c.git(ctx, dir, []string{"no_proxy=", "NO_PROXY="}, append([]string{"-c", "http.proxy=" + relay.address}, args...)...)
	if failure := relay.failure.Load(); err != nil && failure != nil {
		err = *failure
	}
	return out, err
}

// urlOf gives an SSH address the scheme that a user's configuration may rewrite it to.
func urlOf(address string) *url.URL {
	remote, err := url.Parse(address)
	if err != nil || remote.Host == "" {
		_, host, _ := strings.Cut(address, "@")
		remote = &url.URL{Host: host[:max(0, strings.IndexAny(host, ":/"))]}
	}
	if remote.Scheme != "http" {
		remote.Scheme = "https"
	}
	return remote
}

// checkHost is for SSH and for the user's own proxy, which pass by the relay.
func (c *Client) checkHost(ctx context.Context, host string) error {
	addresses, _ := net.DefaultResolver.LookupHost(ctx, host) // It may be a name that only ssh or the proxy knows.
	for _, address := range addresses {
		if err := c.dialer.Control("tcp", net.JoinHostPort(address, "0"), nil); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) hasProxy(ctx context.Context, remote *url.URL) bool {
	proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: remote})
	configured, _ := c.git(ctx, os.TempDir(), nil, "config", "--get-urlmatch", "http.proxy", remote.String()) // It fails if there is none.
	return proxy != nil || strings.TrimSpace(configured)+os.Getenv("all_proxy")+os.Getenv("ALL_PROXY") != ""
}
