package service

import (
	"net"
	"os"
	"strconv"
	"time"
)

// Notify tells systemd something, if it is listening.
func Notify(state string) {
	socket := os.Getenv("NOTIFY_SOCKET")
	if socket == "" {
		return
	}
	// If this fails, systemd's own timeout says so.
	if conn, err := net.Dial("unixgram", socket); err == nil {
		_, _ = conn.Write([]byte(state))
		conn.Close()
	}
}

// Watchdog ticks as often as systemd should hear that the daemon is alive, or never.
func Watchdog() <-chan time.Time {
	micros, _ := strconv.ParseInt(os.Getenv("WATCHDOG_USEC"), 10, 64) // zero if there is no watchdog
	return time.Tick(time.Duration(micros) * time.Microsecond / 3)
}
