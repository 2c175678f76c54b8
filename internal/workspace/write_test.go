package workspace

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/iotest"
)

func TestEachModeCanBeUndoneFromJSON(t *testing.T) {
	d := with(t, nil)
	var changes []Change
	for _, step := range []struct {
		mode          Mode
		content, want string
	}{{Create, "a\n", "a\n"}, {Append, "b\n", "a\nb\n"}, {Replace, "c", "c"}} {
		c, err := d.Write("./n/f", step.content, step.mode)
		must(t, err)
		wantFile(t, d, "n/f", step.want)
		changes = append(changes, c)
	}
	_, err := d.Write("n/f", "b", Create)
	wantError(t, err, "already exists")
	if diff := changes[1].Diff(); diff != "--- a/n/f\n+++ b/n/f\n@@ -1 +1,2 @@\n a\n+b\n" {
		t.Errorf("diff %q", diff)
	}
	data, err := json.Marshal(changes)
	must(t, err)
	var stored []Change
	must(t, json.Unmarshal(data, &stored))
	wantError(t, d.Undo(stored[1]), "changed since")
	must(t, d.Undo(stored[2]))
	wantFile(t, d, "n/f", "a\nb\n")
	must(t, d.Undo(stored[1]))
	must(t, d.Undo(stored[0]))
	if text, _ := d.Read("n", 0, 0); text != emptyFolder {
		t.Errorf("left %q", text)
	}
}

func TestReplaceKeepsPermissionsAndLinks(t *testing.T) {
	d := with(t, map[string]string{"a/f": "old", "b/locked": "old"})
	must(t, os.Chmod(d.at("a/f"), 0o770))
	must(t, os.Chmod(d.at("b/locked"), 0o444))
	must(t, os.Symlink("../a/f", d.at("b/link")))
	_, err := d.Write("b/link", "new", Replace)
	must(t, err)
	wantFile(t, d, "a/f", "new")
	if info, err := os.Stat(d.at("a/f")); err != nil || info.Mode() != 0o770 {
		t.Errorf("got %v, %v", info, err)
	}
	_, err = d.Write("b/locked", "new", Replace)
	wantError(t, err, "read-only")
}

func TestAFailedWriteLeavesTheOldFileWhole(t *testing.T) {
	d := with(t, map[string]string{"f": "old"})
	_, err := d.Write("f", strings.Repeat("x", maxEditable+1), Replace)
	wantError(t, err, "over the limit")

	// A limit on file size fails the write half way, as a full disk would.
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	_, err = d.Write("f", strings.Repeat("x", maxEditable), Replace)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	wantError(t, err, "too large")
	if text, _ := d.Read(".", 0, 0); text != "f (3 bytes)\n" {
		t.Errorf("left %q", text)
	}
}

func TestQuotaStopsGrowthButNotShrinking(t *testing.T) {
	d := New(with(t, map[string]string{"a/f": strings.Repeat("x", 20)}).path, 10)
	_, err := d.Write("g", "x", Create)
	wantError(t, err, "quota of 10 bytes")
	_, err = d.Write("a/f", "12345", Replace)
	must(t, err)
	_, err = d.Save("g", strings.NewReader("123456"), 99)
	wantError(t, err, "quota")
	_, err = d.Save("g", strings.NewReader("12345"), 99)
	must(t, err)
	if used, err := d.Usage(); used != 10 {
		t.Errorf("usage %d, %v", used, err)
	}
}

func TestConcurrentAppendsAreAllKept(t *testing.T) {
	d := with(t, nil)
	var group sync.WaitGroup
	for range 10 {
		group.Go(func() {
			if _, err := d.Write("f", "x", Append); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	wantFile(t, d, "f", "xxxxxxxxxx")
}

func TestEditAndAppendKeepTheFormat(t *testing.T) {
	for before, want := range map[string]string{
		"a\nb\n":                   "c\nd\n\n",
		"\uFEFFz\r\na\r\nb\r\n":    "\uFEFFz\r\nc\r\nd\r\n\r\n",
		"\xe9\r\na\r\nb\ny\nz\n":   "\xe9\r\nc\nd\ny\nz\n\n",
		"\xff\xfea\x00\n\x00b\x00": "\xff\xfec\x00\n\x00d\x00\n\x00",
		"\xfe\xff\x00a\x00\n\x00b": "\xfe\xff\x00c\x00\n\x00d\x00\n",
	} {
		d := with(t, map[string]string{"f": before})
		_, err := d.Edit("f", "a\nb", "c\nd")
		must(t, err)
		_, err = d.Write("f", "\n", Append)
		must(t, err)
		wantFile(t, d, "f", want)
	}
}

func TestEditExplainsWhyTheOldTextDidNotMatch(t *testing.T) {
	const code = "func a() {\n\treturn total + 1\n}\nfunc b() {\n\t// 明天记得买牛奶 zzz\n}\n"
	d := with(t, map[string]string{"f": code})
	for old, want := range map[string]string{
		"func a() {\n    return total + 1": "[From line 1]\nfunc a() {\n\treturn total + 1",
		"明天记得买鸡蛋":                          "[From line 5]\n\t// 明天记得买牛奶",
		"func":                             `2 times in "f", at lines 1, 4;`,
		"zz":                               "2 times",
		"quite different":                  "nothing is close",
		"":                                 "empty",
		"new":                              "the same",
	} {
		_, err := d.Edit("f", old, "new")
		wantError(t, err, want)
	}
	wantFile(t, d, "f", code)
}

func TestSaveGivesSafeUniqueNames(t *testing.T) {
	d := with(t, nil)
	for _, c := range [][2]string{
		{"in/报告 1.pdf", "in/报告_1.pdf"}, {"in/报告 1.pdf", "in/报告_1-2.pdf"}, {"in/..", "in/file"}, {"in/", "in/file-2"},
		{"-a;\nb.txt", "a__b.txt"}, {".env", "file.env"}, {strings.Repeat("中", 999) + ".a", strings.Repeat("中", 40) + ".a"},
	} {
		if got, err := d.Save(c[0], strings.NewReader("x"), 1); got != c[1] {
			t.Errorf("%q saved as %q, %v", c[0], got, err)
		}
		wantFile(t, d, c[1], "x")
	}
}

func TestAFailedSaveLeavesNothing(t *testing.T) {
	d := with(t, nil)
	_, err := d.Save("f", rand.Reader, 1000)
	wantError(t, err, "over the limit")
	_, err = d.Save("f", io.MultiReader(strings.NewReader("x"), iotest.ErrReader(errors.New("dropped"))), 1000)
	wantError(t, err, "dropped")
	if text, _ := d.Read(".", 0, 0); text != emptyFolder {
		t.Errorf("left %q", text)
	}
}

func BenchmarkLargestEditableFile(b *testing.B) {
	var text strings.Builder
	for i := 0; text.Len() < maxEditable-99; i++ {
		fmt.Fprintf(&text, "this is line %d of the file\n", i)
	}
	d := with(b, map[string]string{"f": text.String()})
	b.Run("near matches", func(b *testing.B) {
		for b.Loop() {
			if _, err := d.Edit("f", "this is line 7 of a file", ""); err == nil {
				b.Fatal("matched")
			}
		}
	})
	c, err := d.Write("f", strings.ToUpper(text.String()), Replace)
	must(b, err)
	b.Run("diff of every line", func(b *testing.B) {
		for b.Loop() {
			c.Diff()
		}
	})
}
