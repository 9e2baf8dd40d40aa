// Package fetch downloads the charts and remote bases that files name, and keeps those that cannot change.
package fetch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/renameio/v2"

	"headway/agent/inventory"
)

const (
	// maxBytes limits one download. The index of a large chart repository has tens of megabytes.
	maxBytes = 100 << 20
	// maxGitBytes limits a commit's download, and its files. A repository holds far more than the manifests.
	maxGitBytes = 512 << 20
	// maxTotalBytes limits all downloads together, most of which a client keeps in memory.
	maxTotalBytes = 2 << 30
	// patience is how long one download may take.
	patience = 2 * time.Minute
)

// Client downloads each thing once.
type Client struct {
	cache     string
	keychain  authn.Keychain
	dialer    *net.Dialer
	transport http.RoundTripper
	gitBytes  int64
	// calls holds each download's sync.OnceValues.
	calls      sync.Map
	downloaded atomic.Int64
}

// New returns a client that keeps downloads in a folder, and logs in to registries with a keychain.
func New(cache string, keychain authn.Keychain) *Client {
	dialer := newDialer()
	return &Client{cache: cache, keychain: keychain, dialer: dialer, transport: transportOver(dialer), gitBytes: maxGitBytes}
}

// Transport is for addresses that scanned files name.
func Transport() http.RoundTripper { return transportOver(newDialer()) }

func newDialer() *net.Dialer { return &net.Dialer{Timeout: 15 * time.Second, Control: refuseLinkLocal} }

func transportOver(dialer *net.Dialer) http.RoundTripper {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = dialer.DialContext
	transport.ResponseHeaderTimeout = 30 * time.Second
	return transport
}

// awsMetadata is the one metadata service that does not have a link-local address.
var awsMetadata = netip.MustParsePrefix("fd00:ec2::/32")

// refuseLinkLocal keeps a file from naming a cloud's metadata service. Private addresses are where many charts are kept.
func refuseLinkLocal(_, address string, _ syscall.RawConn) error {
	at, err := netip.ParseAddrPort(address)
	if err == nil && (at.Addr().Unmap().IsLinkLocalUnicast() || awsMetadata.Contains(at.Addr())) {
		return errors.New("nothing is fetched from a link-local address")
	}
	return err
}

func once[T any](ctx context.Context, c *Client, key string, work func(context.Context) (T, error)) (T, error) {
	call, _ := c.calls.LoadOrStore(key, sync.OnceValues(func() (T, error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		return work(ctx)
	}))
	return call.(func() (T, error))()
}

func (c *Client) path(key ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(key, "\x00")))
	return filepath.Join(c.cache, hex.EncodeToString(sum[:16]))
}

// cached returns what is kept at a path, or else downloads and keeps it.
func (c *Client) cached(ctx context.Context, path string, download func(context.Context) ([]byte, error)) ([]byte, error) {
	if data, err := os.ReadFile(path); err == nil {
		return data, nil
	}
	return once(ctx, c, path, func(ctx context.Context) ([]byte, error) {
		data, err := download(ctx)
		if err == nil && os.MkdirAll(c.cache, 0o700) == nil {
			_ = renameio.WriteFile(path, data, 0o600) // Without a cache, it is downloaded again.
		}
		return data, err
	})
}

// File returns what an HTTP address holds now.
func (c *Client) File(ctx context.Context, address string) ([]byte, error) {
	return once(ctx, c, "file "+address, func(ctx context.Context) ([]byte, error) { return c.get(ctx, address) })
}

func (c *Client) get(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", inventory.UserAgent)
	response, err := (&http.Client{Transport: c.transport}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %d %s", request.URL.Redacted(), response.StatusCode, http.StatusText(response.StatusCode))
	}
	return c.readAll(response.Body)
}

func (c *Client) readAll(r io.Reader) ([]byte, error) {
	if c.downloaded.Load() > maxTotalBytes {
		return nil, fmt.Errorf("%d GiB have been downloaded already", maxTotalBytes>>30)
	}
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if c.downloaded.Add(int64(len(data))); len(data) > maxBytes {
		return nil, tooLarge(maxBytes)
	}
	return data, err
}

func tooLarge(limit int64) error { return fmt.Errorf("it is larger than %d MiB", limit>>20) }
