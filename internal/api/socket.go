// Package api is the command line's way in: HTTP over a private unix socket,
// served by whichever process holds the database.
package api

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const (
	socketName = "brolly.sock"
	// maxSocketPath is macOS's limit, which is lower than Linux's.
	maxSocketPath = 103
)

// atSocket calls use with a path to the home's socket that fits a socket's address.
func atSocket(home string, use func(path string) error) error {
	path := filepath.Join(home, socketName)
	if len(path) <= maxSocketPath {
		return use(path)
	}
	// TMPDIR may be as long as the home.
	short, err := os.MkdirTemp("/tmp", "brolly")
	if err != nil {
		return err
	}
	defer os.RemoveAll(short)
	if err := os.Symlink(home, filepath.Join(short, "home")); err != nil {
		return err
	}
	return use(filepath.Join(short, "home", socketName))
}

// Server serves a home's socket.
type Server struct {
	http *http.Server
	path string
}

// Serve starts serving. Only the holder of the database's lock may call it, so a
// socket that is there already is a dead process's.
func Serve(home string, routes http.Handler) (*Server, error) {
	s := &Server{&http.Server{Handler: routes}, filepath.Join(home, socketName)}
	if err := os.Remove(s.path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	err := atSocket(home, func(path string) error {
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
		if err != nil {
			return err
		}
		listener.SetUnlinkOnClose(false)
		if err := os.Chmod(path, 0o600); err != nil {
			return errors.Join(err, listener.Close())
		}
		go func() { _ = s.http.Serve(listener) }() // it returns only because of Close
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("cannot make the socket %s: %w; choose a home on a local disk with --home", s.path, err)
	}
	return s, nil
}

// Close lets calls finish until ctx ends.
func (s *Server) Close(ctx context.Context) error {
	err := os.Remove(s.path)
	if s.http.Shutdown(ctx) != nil {
		return errors.Join(err, s.http.Close())
	}
	return err
}

// Client calls the process that holds a home.
type Client struct{ http *http.Client }

// NewClient returns a client without connecting.
func NewClient(home string) Client {
	dial := func(ctx context.Context, _, _ string) (conn net.Conn, err error) {
		err = atSocket(home, func(path string) (err error) {
			conn, err = new(net.Dialer).DialContext(ctx, "unix", path)
			return err
		})
		return conn, err
	}
	return Client{&http.Client{Transport: &http.Transport{
		DisableKeepAlives:     true,
		ExpectContinueTimeout: time.Hour,
		DialContext:           dial,
	}}}
}
