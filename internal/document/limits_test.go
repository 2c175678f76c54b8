package document

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"brolly/internal/document/office"
	"brolly/internal/document/pdf"
	fake "brolly/internal/fake/fakeoffice"
	"brolly/internal/fake/fakepdf"
)

// claiming returns an archive whose first part says that it unpacks to some size.
func claiming(size uint64) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	w, _ := archive.CreateRaw(&zip.FileHeader{Name: "_rels/.rels", UncompressedSize64: size, CompressedSize64: 99})
	_, _ = w.Write(bytes.Repeat([]byte(" "), 99))
	_ = archive.Close()
	return packed.Bytes()
}

func TestAFilePastALimitIsRefused(t *testing.T) {
	withoutPoppler(t)
	checkReasons(t, map[string]example{
		"size":            {make([]byte, MaxBytes+1), "document.too_large"},
		"unpacked size":   {claiming(office.MaxUnpacked + 1), "document.too_heavy"},
		"a false size":    {claiming(9), "document.damaged"},
		"XML's nesting":   {fake.Word(strings.Repeat("<w:p>", office.MaxDepth) + strings.Repeat("</w:p>", office.MaxDepth)), "document.too_deep"},
		"a PDF's memory":  {fakepdf.Drawn(strings.Repeat("q ", 5_000_000)), "document.too_heavy"},
		"a Word's memory": {fake.Word("<w:p>" + strings.Repeat("<r/>", 3_000_000) + "</w:p>"), "document.too_heavy"},
		"a page's size":   {fakepdf.Drawn(strings.Repeat(" ", pdf.MaxStream)), "document.too_heavy"},
		"a PDF's nesting": {fakepdf.Drawn(strings.Repeat("[", 1_000_000)), "document.damaged"},
	})
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	withoutPoppler(t)
	long := "<sst><si><t>" + strings.Repeat("rain ", 6000) + "</t></si></sst>"
	loop := fakepdf.Page("/Resources << /XObject << /X 5 0 R >> >>", "/X Do", fakepdf.Stream("/Subtype /Form", "BT /F 9 Tf (a) Tj ET /X Do"))
	stated := begin + "/Span << /ActualText (" + strings.Repeat("a", maxText/2) + ") >> BDC (a) Tj EMC"
	for name, c := range map[string]example{
		"pages":            {fakepdf.Text(slices.Repeat([]string{"a"}, pdf.MaxPages+1)...), "[Cut after page 2000 of 2001.]"},
		"one page's text":  {fakepdf.Drawn(begin + "(" + strings.Repeat("a", pdf.MaxPageCharacters+1) + ") Tj"), "[Page 1 could not be read in full.]"},
		"a form in itself": {loop, "a\n[Page 1 could not be read in full.]"},
		"a PDF's text":     {fakepdf.Drawn(stated, stated, stated), "[Cut in page 2 of 3.]"},
		"cells":            {fake.Workbook(fake.Sheet("s", strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 9999)), part("sharedStrings", long)), "The rest of the file was not read.]"},
		"columns":          {fake.Workbook(fake.Sheet("s", `<row><c r="ZZZZZZZZ1"><v>1</v></c></row>`)), "[A cell past the last column was not read.]"},
	} {
		got, err := Read(t.Context(), File{Data: c.file})
		if !strings.HasSuffix(got.Text, c.want) || len(got.Text) > maxText+100 {
			t.Errorf("%s: got %d bytes, %v", name, len(got.Text), err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	const line = "The plum rains reach the delta in June, and the washing never dries on the line."
	styles := part("styles", `<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="4"/></cellXfs>`)
	kinds := []struct {
		name  string
		sizes []int
		build func(size int) []byte
	}{
		{"PDF pages", []int{100, 1000}, func(n int) []byte { return fakepdf.Text(slices.Repeat([]string{strings.Repeat(line+"\n", 45)}, n)...) }},
		{"Word pages", []int{100, 1000}, func(n int) []byte { return fake.Word(strings.Repeat(styled(`<w:jc w:val="left"/>`, line), 45*n)) }},
		{"sheet rows", []int{5000, 50_000}, func(n int) []byte {
			var rows strings.Builder
			for i := range n {
				fmt.Fprintf(&rows, `<row r="%d"><c r="A%[1]d" s="1"><v>46082</v></c>`, i+1)
				for _, column := range "BDFH" {
					fmt.Fprintf(&rows, `<c r="%c%d" t="s"><v>0</v></c><c r="%c%[2]d" s="2"><v>%[2]d.25</v></c>`, column, i+1, column+1)
				}
				rows.WriteString("</row>")
			}
			return fake.Workbook(fake.Sheet("s", rows.String()), styles, part("sharedStrings", "<si><t>Groceries</t></si>"))
		}},
	}
	for _, kind := range kinds {
		for _, size := range kind.sizes {
			b.Run(fmt.Sprint(kind.name, " ", size), func(b *testing.B) {
				file, before := File{Data: kind.build(size)}, childSeconds()
				for b.Loop() {
					if got, err := Read(b.Context(), file); err != nil || strings.Contains(got.Text, "[Cut") {
						b.Fatal(len(got.Text), err)
					}
				}
				b.ReportMetric((childSeconds()-before)/float64(b.N), "child-cpu-s/op")
			})
		}
	}
}

func childSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage)
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func TestTheMainPartCountsOnceTowardsTheUnpackedSize(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range fake.Files(fake.Part{XML: "<document>" + strings.Repeat(fake.Paragraph("rain"), 99) + "</document>"}) {
		header := &zip.FileHeader{Name: name, CompressedSize64: uint64(len(content)), UncompressedSize64: uint64(len(content))}
		if name == "parts/main.xml" {
			header.UncompressedSize64 = office.MaxUnpacked * 3 / 4
		}
		w, _ := archive.CreateRaw(header)
		_, _ = w.Write([]byte(content))
	}
	_ = archive.Close()
	if _, err := office.Read(packed.Bytes(), 9); errors.Is(err, office.ErrTooLarge) {
		t.Error(err)
	}
}
