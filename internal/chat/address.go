// Package chat holds the types that the bot and the platforms' drivers share.
package chat

import "strings"

// Address says where a conversation happens. It never changes, and it travels
// with a turn, its tools and its jobs, so a reply cannot reach another audience.
type Address struct {
	Platform Platform `json:"platform"`
	// Account names the bot's account, on a platform where it can have several.
	Account string `json:"account,omitempty"`
	// Chat is the platform's id for the private chat or the group.
	Chat string `json:"chat"`
	// Thread is the topic or thread within it, or the terminal's folder, if any.
	Thread string `json:"thread,omitempty"`
	Group  bool   `json:"group,omitempty"`
}

// escapeID hides the signs that end a part of a key. The queues use the two control characters.
var escapeID = strings.NewReplacer("%", "%25", "/", "%2F", "\x00", "%00", "\x01", "%01")

// Channel names the bot's account that serves the address, as "telegram" or "whatsapp/ann".
func (a Address) Channel() string {
	if a.Account == "" {
		return string(a.Platform)
	}
	return string(a.Platform) + "/" + strings.ReplaceAll(escapeID.Replace(a.Account), ":", "%3A")
}

// String is the address as a storage key: channel:chat/thread. The thread comes last, so it needs no escaping.
func (a Address) String() string {
	key := a.Channel() + ":" + escapeID.Replace(a.Chat)
	if a.Thread != "" {
		key += "/" + a.Thread
	}
	return key
}

// WholeChat is the address without its thread.
func (a Address) WholeChat() Address {
	a.Thread = ""
	return a
}

// TerminalAt is the address of the terminal chat that works in a folder, given
// as an absolute path, or of the ordinary one if folder is empty.
func TerminalAt(folder string) Address {
	return Address{Platform: Terminal, Chat: "owner", Thread: folder}
}

// Folder is the folder that a terminal chat works in, if it has one.
func (a Address) Folder() string {
	if !a.Platform.Traits().LocalFiles {
		return ""
	}
	return a.Thread
}
