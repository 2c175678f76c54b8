package charts

import (
	"bytes"
	"image/png"
	"math"
	"testing"

	"brolly/internal/document/chart"
)

// A table that is read has one value for each label in each series.
func FuzzTable(f *testing.F) {
	f.Add("month,spent\nJan,\"1,200.50\"\nFeb,\nMar,15%")
	f.Add("# 支出\n\n| 月 | 甲 | 乙 |\n|---|---|---|\n| 一月 | -3 | 1e3 |\n| 二月 | 0 | 4 |")
	f.Add("a;1\nb;2\n")
	f.Fuzz(func(t *testing.T, data string) {
		c, err := chartArgs{Data: data}.chart()
		if err != nil {
			return
		}
		for _, s := range c.Series {
			if len(s.Values) != len(c.Labels) {
				t.Errorf("%d labels have %d values", len(c.Labels), len(s.Values))
			}
		}
	})
}

// Any numbers are refused, or give a picture that a phone can show.
func FuzzDraw(f *testing.F) {
	f.Add(uint8(0), "Jan", "Feb", 120.0, -95.5)
	f.Add(uint8(1), "2027-01-01", "2027-03-01", 1e14, math.NaN())
	f.Add(uint8(2), "rent", "food", 1e-300, 0.0)
	f.Fuzz(func(t *testing.T, kind uint8, firstLabel, secondLabel string, first, second float64) {
		picture, err := chart.Draw(chart.Chart{
			Kind:   []chart.Kind{chart.Bar, chart.Line, chart.Pie}[kind%3],
			Labels: []string{firstLabel, secondLabel}, Series: []chart.Series{{Values: []float64{first, second}}},
		})
		if err != nil {
			return
		}
		if size, err := png.DecodeConfig(bytes.NewReader(picture.PNG)); err != nil || max(size.Width, size.Height) > 2000 {
			t.Errorf("got %+v, %v", size, err)
		}
	})
}
