package outbound

import "net/netip"

// IsLoopback reports whether a host is this machine's own, which no other can reach by that name.
func IsLoopback(host string) bool {
	address, _ := netip.ParseAddr(host) // the zero address is not loopback
	return host == "localhost" || address.IsLoopback()
}
