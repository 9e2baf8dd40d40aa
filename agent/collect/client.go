package collect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"

	"headway/agent/inventory"
	"headway/agent/version"
)

const (
	// maxInFlight bounds the load on the API server.
	maxInFlight = 12
	// requestTimeout is a little over the API server's own.
	requestTimeout = 70 * time.Second
	// maxThrottled is how long one request keeps waiting on a server that answers 429.
	maxThrottled = 3 * time.Minute
	// maxFailures is how often a request may meet a server error or a broken connection.
	maxFailures  = 3
	maxRedirects = 3
	retryDelay   = 250 * time.Millisecond
)

// client makes GET requests on client-go's transport, which holds the login. client-go's own
// clients would hold each response in memory twice, and register every API type at start-up.
//
// All requests share one HTTP/2 connection, although several of HTTP/1.1 would be quicker. Behind a load
// balancer they then reach one API server, so its version, its APIs and its link to etcd speak for every list.
type client struct {
	http  *http.Client
	base  *url.URL
	slots chan struct{}
}

func newClient(config *rest.Config) (*client, error) {
	config = rest.CopyConfig(config)
	config.UserAgent = inventory.UserAgent + "/" + version.Current
	base, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	inCluster := base.Hostname() == os.Getenv("KUBERNETES_SERVICE_HOST")
	// On a fast link, compressing costs the API server more than it saves.
	if inCluster || net.ParseIP(base.Hostname()).IsLoopback() {
		config.DisableCompression = true
	}
	// With a Proxy set, client-go makes a transport that no other client shares.
	if config.Proxy == nil {
		config.Proxy = http.ProxyFromEnvironment
		// A pod's HTTPS_PROXY leads outwards, and its NO_PROXY often lacks the API server's address.
		if inCluster {
			config.Proxy = http.ProxyURL(nil)
		}
	}
	config.WrapTransport = transport.Wrappers(limitReadAhead, config.WrapTransport)
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	// The transport would sign in at whatever host a redirect names.
	httpClient.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if next.URL.Scheme != base.Scheme || next.URL.Host != base.Host || len(via) > maxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return &client{http: httpClient, base: base, slots: make(chan struct{}, maxInFlight)}, nil
}

// limitReadAhead keeps HTTP/2 from buffering 4 MiB of each list that arrives faster than it is decoded.
func limitReadAhead(outer http.RoundTripper) http.RoundTripper {
	switch inner := outer.(type) {
	case *http.Transport:
		inner.HTTP2 = &http.HTTP2Config{MaxReceiveBufferPerStream: 256 << 10}
	case utilnet.RoundTripperWrapper:
		limitReadAhead(inner.WrappedRoundTripper())
	}
	return outer
}

// statusError leaves out the server's message, which can quote an object.
type statusError struct {
	code       int
	retryAfter time.Duration
}

func (e *statusError) Error() string {
	return fmt.Sprintf("the API server answered %d %s", e.code, http.StatusText(e.code))
}

func hasStatus(err error, code int) bool {
	status, ok := errors.AsType[*statusError](err)
	return ok && status.code == code
}

// errUnreadable stands for a decoder's error, which can quote an object too.
var errUnreadable = errors.New("the API server's answer was cut short or could not be decoded")

type request struct {
	path   string
	query  url.Values
	accept string
}

// answer is the body of a response.
type answer struct {
	io.Reader
	contentType string
}

// get hands the body of a successful response to read, again if the first attempt breaks off.
// A request keeps its slot while it waits, so a server that throttles gets fewer of them.
func (c *client) get(ctx context.Context, req request, read func(answer) error) error {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	var throttled time.Duration
	for failures := 0; ; {
		err := c.getOnce(ctx, req, read)
		delay := retryDelay
		switch status, answered := errors.AsType[*statusError](err); {
		case err == nil, os.IsTimeout(err):
			return err
		case answered && status.code == http.StatusTooManyRequests:
			delay = max(delay, status.retryAfter)
			throttled += delay
		case answered && (status.code < 500 || status.code == http.StatusGatewayTimeout):
			return err
		default:
			failures++
		}
		if failures == maxFailures || throttled > maxThrottled {
			return err
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *client) getOnce(ctx context.Context, req request, read func(answer) error) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	target := c.base.JoinPath(req.path)
	target.RawQuery = req.query.Encode()
	httpRequest, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return err
	}
	httpRequest.Header.Set("Accept", req.accept)
	response, err := c.http.Do(httpRequest)
	if err != nil {
		return err
	}
	defer func() {
		// HTTP/1.1 reuses a connection only if its response, a refusal too, was read to the end.
		_, _ = io.CopyN(io.Discard, response.Body, 64<<10)
		_ = response.Body.Close()
	}()
	if response.StatusCode != http.StatusOK {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return &statusError{code: response.StatusCode, retryAfter: time.Duration(seconds) * time.Second}
	}
	if read(answer{response.Body, response.Header.Get("Content-Type")}) != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return errUnreadable
	}
	return nil
}

// unreachable reports whether a request got no answer at all, other than by waiting too long.
func unreachable(err error) bool {
	failure, ok := errors.AsType[*url.Error](err)
	return ok && !errors.Is(failure, context.DeadlineExceeded)
}
