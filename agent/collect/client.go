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

	"k8s.io/client-go/rest"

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
type client struct {
	// oneServer uses HTTP/2, so behind a load balancer the version, the APIs and the metrics are all one API server's.
	oneServer *http.Client
	// lists uses HTTP/1.1, which costs both ends less for long answers, and buffers none of them.
	lists *http.Client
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
	c := &client{base: base, slots: make(chan struct{}, maxInFlight)}
	if c.oneServer, err = c.connect(config); err != nil {
		return nil, err
	}
	config.NextProtos = []string{"http/1.1"}
	c.lists, err = c.connect(config)
	return c, err
}

func (c *client) connect(config *rest.Config) (*http.Client, error) {
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	// The transport would sign in at whatever host a redirect names.
	httpClient.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if next.URL.Scheme != c.base.Scheme || next.URL.Host != c.base.Host || len(via) > maxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return httpClient, nil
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
	isList bool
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
	httpClient := c.oneServer
	if req.isList {
		httpClient = c.lists
	}
	response, err := httpClient.Do(httpRequest)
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
