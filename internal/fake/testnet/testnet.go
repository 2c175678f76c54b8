// Package testnet connects real HTTP clients to the fakes, either over loopback
// or in memory. A goroutine waiting on a real socket stops the fake clock of
// testing/synctest, so tests that need time to pass use the in-memory network.
package testnet

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"
)

// Net is a network on which only the test's own servers can be reached.
type Net struct {
	t        testing.TB
	inMemory bool

	mu        sync.Mutex
	listeners map[string]net.Listener
	conns     map[*pipeEnd]bool
}

// Loopback returns a network of real sockets on 127.0.0.1.
func Loopback(t testing.TB) *Net {
	return &Net{t: t, listeners: map[string]net.Listener{}}
}

// Memory returns a network for use inside a synctest bubble.
func Memory(t testing.TB) *Net {
	n := &Net{t: t, inMemory: true, listeners: map[string]net.Listener{}, conns: map[*pipeEnd]bool{}}
	t.Cleanup(n.CutAll)
	return n
}

// Serve serves h until the test ends and returns its URL, without a final slash.
func (n *Net) Serve(h http.Handler) string {
	listener := n.Listen()
	server := &http.Server{Handler: h, ReadHeaderTimeout: time.Hour}
	go func() { _ = server.Serve(listener) }()
	n.t.Cleanup(func() { _ = server.Close() })
	return "http://" + listener.Addr().String()
}

// Listen opens a port until the test ends.
func (n *Net) Listen() net.Listener {
	n.mu.Lock()
	defer n.mu.Unlock()
	var listener net.Listener
	if n.inMemory {
		addr := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 10000 + len(n.listeners)}
		listener = &pipeListener{addr: addr, conns: make(chan net.Conn), closed: make(chan struct{})}
	} else {
		var err error
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			n.t.Fatal(err)
		}
	}
	n.listeners[listener.Addr().String()] = listener
	n.t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// Dial connects to one of the network's servers and refuses any other address.
func (n *Net) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	n.mu.Lock()
	listener := n.listeners[address]
	n.mu.Unlock()
	switch listener := listener.(type) {
	case nil:
		return nil, &net.OpError{Op: "dial", Net: network, Err: fmt.Errorf("%s is not a server of this test", address)}
	case *pipeListener:
		client, server := newPipe(listener.addr)
		select {
		case listener.conns <- server:
		case <-listener.closed:
			return nil, &net.OpError{Op: "dial", Net: network, Err: net.ErrClosed}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		n.mu.Lock()
		defer n.mu.Unlock()
		n.conns[client] = true
		return client, nil
	default:
		return new(net.Dialer).DialContext(ctx, network, address)
	}
}

// CutAll breaks every open in-memory connection.
func (n *Net) CutAll() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for conn := range n.conns {
		_ = conn.Close()
	}
	clear(n.conns)
}

// Transport returns a new transport that dials this network.
func (n *Net) Transport() *http.Transport {
	transport := &http.Transport{DialContext: n.Dial}
	n.t.Cleanup(transport.CloseIdleConnections)
	return transport
}

// Client returns a new client that dials this network.
func (n *Net) Client() *http.Client { return &http.Client{Transport: n.Transport()} }
