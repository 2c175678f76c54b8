// Package fakemail is a mailbox for tests, on go-imap's and go-smtp's own servers.
package fakemail

import (
	"errors"
	"io"
	"log"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// The one account.
const (
	Address  = "me@home.test"
	Password = "dummy-mail-password"
)

// Server is the fake. Its methods are safe for concurrent use.
type Server struct {
	user *imapmemserver.User

	mu      sync.Mutex
	sent    []string
	signIns int
	// onSend runs once a message is taken, before its sender is told.
	onSend func()
}

// Serve serves IMAP and SMTP until the test ends.
func Serve(t testing.TB, reading, sending net.Listener) *Server {
	s, boxes := &Server{user: imapmemserver.NewUser(Address, Password)}, imapmemserver.New()
	if boxes.AddUser(s.user); s.user.Create("INBOX", nil) != nil {
		t.Fatal("no inbox")
	}
	quiet := log.New(io.Discard, "", 0)
	reader := imapserver.New(&imapserver.Options{InsecureAuth: true, Logger: quiet, Caps: imap.CapSet{imap.CapIMAP4rev1: {}},
		NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			return counted{boxes.NewSession(), s}, nil, nil
		}})
	sender := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &submission{Server: s}, nil }))
	sender.AllowInsecureAuth, sender.ErrorLog = true, quiet
	// Both return only because of Close.
	go func() { _ = reader.Serve(reading) }()
	go func() { _ = sender.Serve(sending) }()
	t.Cleanup(func() { reader.Close(); sender.Close() })
	return s
}

type counted struct {
	imapserver.Session
	server *Server
}

func (c counted) Login(username, password string) error {
	c.server.mu.Lock()
	c.server.signIns++
	c.server.mu.Unlock()
	return c.Session.Login(username, password)
}

// Deliver puts a message in the inbox. Its lines may end in LF.
func (s *Server) Deliver(message string) {
	if _, err := s.user.Append("INBOX", strings.NewReader(strings.ReplaceAll(message, "\n", "\r\n")), &imap.AppendOptions{}); err != nil {
		panic(err)
	}
}

// Sent returns each message that was submitted, after its recipients.
func (s *Server) Sent() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sent
}

// SignIns counts the attempts to sign in over IMAP.
func (s *Server) SignIns() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.signIns
}

// OnSend has f run once a message is taken, before its sender is told.
func (s *Server) OnSend(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onSend = f
}

type submission struct {
	*Server
	signedIn bool
	to       string
}

func (*submission) AuthMechanisms() []string { return []string{sasl.Plain} }
func (*submission) Logout() error            { return nil }
func (s *submission) Reset()                 { s.to = "" }

func (s *submission) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, username, password string) error {
		if s.signedIn = username == Address && password == Password; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *submission) Mail(from string, _ *smtp.MailOptions) error {
	if !s.signedIn || from != Address {
		return errors.New("not yours to send from")
	}
	return nil
}

func (s *submission) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to += to + "\n"
	return nil
}

func (s *submission) Data(r io.Reader) error {
	data, err := io.ReadAll(r)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sent = append(s.sent, s.to+string(data)); s.onSend != nil {
		s.onSend()
	}
	return err
}
