package pages

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"

	g "maragu.dev/gomponents"

	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

const (
	maxUploadBytes = 50 << 20
	// maxUploads is low because the workspace is measured for each file.
	maxUploads = 100
)

var fileRoutes = []webapp.Route{
	{Pattern: "GET /files", Serve: filesPage, Menu: webapp.Entry{Title: "folder.title", Icon: ui.Folder}},
	{Pattern: "GET /files/download", Serve: download},
	{Pattern: "POST /files/upload", Serve: upload, MaxBody: maxUploadBytes},
	{Pattern: "POST /files/delete", Serve: deleteFile},
}

func filesPage(v *webapp.Visit) error {
	folder := path.Clean(v.Value("in"))
	entries, err := v.App.Workspaces.Of(v.Caller).Folder(folder)
	if err != nil {
		return webapp.NotFound()
	}
	stable.Sort(entries, func(a, b fs.DirEntry) int { return cmp.Compare(b.Type()&fs.ModeDir, a.Type()&fs.ModeDir) })
	shown, links := paged(v, entries)
	page := webapp.Page{Title: v.Lang.Say("folder.title"), Body: g.Group{
		ui.Form(address("/files/upload", "in", folder), h.Class("card"), h.EncType("multipart/form-data"),
			ui.Field(v.Lang.Say("folder.add", maxUploadBytes>>20), "file", h.Type("file"), h.Multiple(), h.Required()), ui.Button(v.Lang.Say("folder.upload"))),
		rows("files",
			g.If(len(entries) == 0, ui.Empty(ui.Folder, v.Lang.Say("folder.empty"))),
			g.Map(shown, func(entry fs.DirEntry) g.Node { return fileRow(v, folder, entry) }), links),
	}}
	if folder != "." {
		page.Title, page.Back = path.Base(folder), address("/files", "in", path.Dir(folder))
	}
	return v.Page(page)
}

func fileRow(v *webapp.Visit, folder string, entry fs.DirEntry) g.Node {
	name, title := path.Join(folder, entry.Name()), plaintext.Visible(entry.Name())
	if entry.IsDir() {
		return h.A(h.Class("row"), h.Href(address("/files", "in", name)), ui.Folder, ui.RowText(title, ""), ui.Next)
	}
	var detail string
	if info, err := entry.Info(); err == nil {
		detail = fileSize(info.Size()) + " · " + v.Prefs.Moment(info.ModTime())
	}
	return ui.Form("/files/delete", h.Class("row"), ui.Confirm(v.Lang.Say("folder.delete_ask", title)), ui.Hidden("path", name),
		h.A(h.Class("row grow"), h.Href(address("/files/download", "path", name)), h.Attr("download"), ui.RowText(title, detail)),
		ui.IconButton(ui.Cross, v.Lang.Say("folder.delete", title)))
}

func fileSize(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprint((bytes+1023)>>10, " KB")
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
}

func download(v *webapp.Visit) error {
	name := v.R.FormValue("path")
	file, err := v.App.Workspaces.Of(v.Caller).Open(name)
	if err != nil {
		return webapp.NotFound()
	}
	defer file.Close()
	return v.File(path.Base(name), file)
}

// upload streams each file into the workspace, which marks it as outside content and never overwrites another.
func upload(v *webapp.Visit) error {
	parts, err := v.R.MultipartReader()
	if err != nil {
		return say.Error("folder.choose")
	} else if v.R.ContentLength > maxUploadBytes {
		return &http.MaxBytesError{Limit: maxUploadBytes}
	}
	var saved say.List
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			break
		}
		var name string
		if len(saved) == maxUploads {
			err = say.Error("folder.too_many", maxUploads)
		} else if err == nil && part.FileName() != "" {
			name, err = v.App.Workspaces.Of(v.Caller).Save(path.Clean(v.Value("in"))+"/"+part.FileName(), part, maxUploadBytes)
		}
		if err != nil {
			return say.Error("folder.not_saved", len(saved), err)
		} else if name != "" {
			saved = append(saved, path.Base(name))
		}
	}
	if len(saved) == 0 {
		return say.Error("folder.choose")
	}
	return v.Notice(v.Lang.Say("folder.saved", saved))
}

func deleteFile(v *webapp.Visit) error {
	name := v.R.FormValue("path")
	if err := v.App.Workspaces.Of(v.Caller).Remove(name); errors.Is(err, fs.ErrNotExist) {
		return webapp.NotFound()
	} else if err != nil {
		return err
	}
	return v.Notice(v.Lang.Say("folder.deleted", path.Base(name)))
}
