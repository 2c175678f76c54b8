// Package chat holds the types that the bot and its platform adapters share.
package chat

// Platform names a place where people talk to brolly.
type Platform string

// The platforms that have an adapter.
const (
	Telegram Platform = "telegram"
	Discord  Platform = "discord"
	Terminal Platform = "terminal"
)

// Address says where a conversation happens. It never changes, and it travels
// with a turn, its tools and its jobs, so a reply cannot reach another audience.
type Address struct {
	Platform Platform `json:"platform"`
	// Chat is the person's user id in a private chat, and otherwise the id of
	// the Telegram group or Discord channel.
	Chat string `json:"chat"`
	// Thread is the Telegram topic, the Discord thread or the terminal's folder, if any.
	Thread string `json:"thread,omitempty"`
	Group  bool   `json:"group,omitempty"`
}

// String is the address as a storage key.
func (a Address) String() string {
	key := string(a.Platform) + ":" + a.Chat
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
	if a.Platform != Terminal {
		return ""
	}
	return a.Thread
}
