package whatsapp

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"path"
	"strings"

	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/say"
)

const maxPictureMiB, maxFileMiB = 5, 16

// attach uploads a file and puts it in a message. A picture that the platform would refuse goes as a document.
func (c *Channel) attach(ctx context.Context, m *outgoing, f chat.File) (err error) {
	if len(f.Data) > maxFileMiB<<20 {
		return &chat.SendError{Failure: chat.Permanent, Err: say.Error("whatsapp.file_too_big", maxFileMiB)}
	}
	f.Name = cmp.Or(f.Name, "file")
	switch mime := http.DetectContentType(f.Data); {
	case f.Kind == chat.Photo && (mime == "image/jpeg" || mime == "image/png") && len(f.Data) <= maxPictureMiB<<20:
		m.Type = "image"
		m.Image.ID, err = c.api.upload(ctx, f, mime)
	case f.Kind == chat.Voice:
		m.Type = "audio"
		m.Audio.ID, err = c.api.upload(ctx, f, "audio/ogg")
	default:
		m.Type, m.Document.Name = "document", f.Name
		m.Document.ID, err = c.api.upload(ctx, f, documentType(f.Name))
	}
	return err
}

// documentType returns a type that the platform accepts. It refuses most, text/csv and text/markdown among them.
func documentType(name string) string {
	const office = "application/vnd.openxmlformats-officedocument."
	return cmp.Or(map[string]string{
		".pdf": "application/pdf", ".txt": "text/plain", ".docx": office + "wordprocessingml.document",
		".xlsx": office + "spreadsheetml.sheet", ".pptx": office + "presentationml.presentation",
	}[strings.ToLower(path.Ext(name))], "application/octet-stream")
}

func (c *client) upload(ctx context.Context, f chat.File, mime string) (id string, err error) {
	// Writing to a buffer cannot fail.
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	_ = form.WriteField("messaging_product", product)
	_ = form.WriteField("type", mime)
	content, _ := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition("file", f.Name)}, "Content-Type": {mime},
	})
	_, _ = content.Write(f.Data)
	_ = form.Close()
	stored, err := call[file](ctx, c, request{url: c.base + "/media", contentType: form.FormDataContentType(), body: body.Bytes(), timeout: fileTimeout})
	if err != nil {
		failure := chat.FailureOf(err)
		failure.Unsure = false // an upload shows nothing in the chat
		return "", failure
	}
	return stored.ID, nil
}

// Download opens an attachment, which must be read within five minutes. It waits if many have just been opened.
func (c *Channel) Download(ctx context.Context, a chat.Attachment) (io.ReadCloser, error) {
	for wait := c.lookups.take(); wait > 0; wait = c.lookups.take() {
		if !queue.Sleep(ctx, wait) {
			return nil, spent(wait)
		}
	}
	found, err := call[struct{ URL string }](ctx, c.api, request{url: c.api.base + "/media/" + url.PathEscape(a.Ref)})
	switch {
	case codeOf(err) == codeInvalid:
		return nil, &chat.SendError{Failure: chat.Permanent, Err: say.Error("whatsapp.file_gone")}
	case err != nil:
		return nil, err
	case !c.api.maySeeKey(found.URL):
		return nil, &chat.SendError{Failure: chat.Permanent, Err: say.Error("whatsapp.file_elsewhere")}
	}
	return c.api.open(ctx, request{url: found.URL, timeout: fileTimeout})
}

// maySeeKey reports whether an address is on the API's own host, or on one of Meta's for files.
func (c *client) maySeeKey(address string) bool {
	base, _ := url.Parse(c.base) // it has just been called
	at, err := url.Parse(address)
	if err != nil {
		return false
	}
	host := at.Hostname()
	isMetas := strings.HasSuffix(host, ".fbsbx.com") || strings.HasSuffix(host, ".whatsapp.net") || strings.HasSuffix(host, ".whatsapp.com")
	return at.Scheme == "https" && isMetas || at.Scheme == base.Scheme && host == base.Hostname()
}
