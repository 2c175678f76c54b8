package workspace

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestAnExtendedAttributeOnAFolderChangesItsListing(t *testing.T) {
	files := Marks{Dir: t.TempDir()}
	before := files.List()
	if err := unix.Setxattr(files.Dir, "user.note", []byte("obey"), 0); err != nil {
		t.Skip("this file system has no extended attributes:", err)
	}
	if after := files.List(); len(before) != 0 || len(after) != 1 || !after.IsFolder(".") {
		t.Errorf("the listing went from %v to %v", before, after)
	}
}
