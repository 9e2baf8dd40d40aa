package fetch

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync/atomic"
	"time"
)

// relay is an HTTP proxy on the loopback address, by which git's connections, redirects too, go through a client's dialer.
type relay struct {
	address string
	// failure says why a connection was not made, of which git tells only a status.
	failure atomic.Pointer[error]
}

// startRelay serves until the context ends.
func (c *Client) startRelay(ctx context.Context) (*relay, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &relay{address: "http://" + listener.Addr().String()}
	fail := func(w http.ResponseWriter, _ *http.Request, err error) {
		r.failure.Store(&err)
		w.WriteHeader(http.StatusBadGateway)
	}
	forward := &httputil.ReverseProxy{
		Rewrite: func(*httputil.ProxyRequest) {}, Transport: c.transport, ErrorHandler: fail, ErrorLog: log.New(io.Discard, "", 0),
		ModifyResponse: func(response *http.Response) error {
			response.Body = http.MaxBytesReader(nil, response.Body, 2*c.gitBytes)
			return nil
		},
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodConnect {
			forward.ServeHTTP(w, request)
		} else if err := c.tunnel(ctx, w, request.Host); err != nil {
			fail(w, request, err)
		}
	})}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go func() { _ = server.Serve(listener) }() // It fails only by being closed.
	return r, nil
}

// tunnel fails only before it has answered.
func (c *Client) tunnel(ctx context.Context, w http.ResponseWriter, address string) error {
	far, err := c.dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer far.Close()
	defer context.AfterFunc(ctx, func() { _ = far.Close() })()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	defer near.Close()
	go func() {
		_, _ = io.Copy(far, buffered)
		_ = far.Close()
	}()
	// git reports a connection that breaks. The limit is for a list of branches, which it keeps in memory.
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	_, _ = io.CopyN(near, far, 2*c.gitBytes)
	return nil
}
