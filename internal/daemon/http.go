package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// listen opens the port, if the config asks for one.
func (d *Daemon) listen() (err error) {
	if d.Config.HTTP.Listen == "" || d.options.ShortLived || d.port != nil {
		return nil
	}
	if d.port, err = d.options.Listen("tcp", d.Config.HTTP.Listen); err != nil {
		return fmt.Errorf("http.listen: %w; free that port or choose another", err)
	}
	return nil
}

// inheritPort shares the socket of the daemon that is being replaced, so that no request
// is refused meanwhile, or else opens the new one.
func (d *Daemon) inheritPort(old *Daemon) error {
	shared, open := old.port.(*net.TCPListener)
	if !open || old.Config.HTTP.Listen != d.Config.HTTP.Listen {
		return d.listen()
	}
	file, err := shared.File()
	if err != nil {
		return err
	}
	defer file.Close()
	d.port, err = net.FileListener(file)
	return err
}

func (d *Daemon) serveHTTP() {
	if d.port == nil {
		return
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", d.serveHealth)
	mux.HandleFunc("GET /metrics", d.serveMetrics)
	for _, hook := range d.Config.HTTP.Hooks {
		mux.Handle("POST /hooks/"+hook.Name, d.Scheduler.Hook(hook))
	}
	if d.App != nil {
		mux.Handle("/", d.App)
	}
	server := &http.Server{
		Handler:        d.cutAtEnd(mux),
		ConnContext:    func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) },
		ReadTimeout:    10 * time.Second,
		WriteTimeout:   20 * time.Second,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       slog.NewLogLogger(d.Log.Handler(), slog.LevelWarn),
	}
	d.background.Go(func() { _ = server.Serve(d.port) }) // it returns only because of Shutdown
	// With a context that has ended, Shutdown closes the port and the idle connections, and waits for nothing.
	context.AfterFunc(d.intake, func() { _ = server.Shutdown(d.intake) })
}

// A request's context holds its connection, and the function that spares it from being cut.
type (
	connKey  struct{}
	spareKey struct{}
)

// cutAtEnd cuts the connection of a request that is still open when the daemon stops taking things in. Its client
// then tries again, and reaches the next daemon.
func (d *Daemon) cutAtEnd(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn := r.Context().Value(connKey{}).(net.Conn)
		spare := context.AfterFunc(d.intake, func() { _ = conn.Close() })
		defer spare()
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), spareKey{}, spare)))
	})
}

// reloadFor reloads the config for a request, which stays open to tell how that went.
func (d *Daemon) reloadFor(r *http.Request) error {
	if spare, served := r.Context().Value(spareKey{}).(func() bool); served {
		spare()
	}
	return d.host.Reload()
}

// serveHealth names the parts but not their problems, since anyone who reaches the port may ask.
func (d *Daemon) serveHealth(w http.ResponseWriter, _ *http.Request) {
	status, lines := http.StatusOK, ""
	for _, c := range d.conditions() {
		if c.Vital && c.Problem != nil {
			status = http.StatusServiceUnavailable
			lines += c.Name + " failing\n"
		} else if c.Vital {
			lines += c.Name + " ok\n"
		}
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprint(w, lines)
}
