package chat

import (
	"slices"
	"strings"
)

// MediaKind says how a file is presented in a chat.
type MediaKind string

// The kinds of media. Other stands for stickers, videos and the like.
const (
	Photo    MediaKind = "photo"
	Voice    MediaKind = "voice"
	Document MediaKind = "document"
	Other    MediaKind = "other"
)

// Attachment refers to a file that is still on the platform.
type Attachment struct {
	Kind MediaKind `json:"kind"`
	// Ref is what Download needs.
	Ref string `json:"ref,omitempty"`
	// Name is the file's name, or for Other what the thing is, such as "sticker".
	Name string `json:"name,omitempty"`
	MIME string `json:"mime,omitempty"`
	Size int64  `json:"size,omitempty"`
	// Own is true for a voice note that the sender recorded. Any other sound is outside content.
	Own bool `json:"own,omitempty"`
}

// Untranscribed is the Name of a voice note that only the platform could have put in words, and did not.
const Untranscribed = "a voice note without a transcript"

// IsCalendar reports whether it is an iCalendar file.
func (a Attachment) IsCalendar() bool {
	return strings.HasSuffix(strings.ToLower(a.Name), ".ics") || strings.HasPrefix(strings.ToLower(a.MIME), "text/calendar")
}

// File is an upload. Kind is Photo, Voice (Ogg Opus) or Document.
type File struct {
	Kind MediaKind
	Name string
	Data []byte
}

// KindOfFile says how to treat what was sent as a file, by its MIME type.
func KindOfFile(mime string) MediaKind {
	switch {
	case slices.Contains([]string{"image/jpeg", "image/png", "image/webp", "image/gif"}, mime):
		return Photo
	case strings.HasPrefix(mime, "audio/"):
		return Voice
	}
	return Document
}
