package outbound

import "net/http"

// Network makes the clients of one daemon, all through its proxy.
type Network struct {
	// Proxy is the config's top-level setting. Dial, if set, replaces the real network.
	Proxy string
	Dial  Dial

	transports []*http.Transport
}

// Transport returns a new transport. A proxy that is not empty replaces the top-level one.
func (n *Network) Transport(proxy string) *http.Transport {
	transport := Transport(n.Proxy, proxy, n.Dial)
	n.transports = append(n.transports, transport)
	return transport
}

// Client returns a client with a new Transport.
func (n *Network) Client(proxy string) *http.Client {
	return &http.Client{Transport: n.Transport(proxy)}
}

// CloseIdle closes the idle connections of every transport.
func (n *Network) CloseIdle() {
	for _, transport := range n.transports {
		transport.CloseIdleConnections()
	}
}
