package records

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/document/chart"
	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/stable"
	"brolly/schedules/period"
)

var (
	chartWords = lazy.Compile(`(?i)(?:^|\s)(?:as )?(?:an? )?(?:(?:(?:pie|bar|line) ?)?(?:chart|graph|plot)s?(?: (?:pie|bars?|line))?|pie)(?: of)?(?:\s|$)|` +
		`画?个?(?:(?:饼状?|柱状|柱形|条形|折线|曲线|趋势|统计)图|图表)|画个?图|(?:^|\s)图(?:\s|$)`)
	kindWords = map[chart.Kind][]string{chart.Pie: {"pie", "饼"}, chart.Bar: {"bar", "柱", "条"}, chart.Line: {"line", "线", "趋势"}}
)

// readChartKind returns the kind of chart that a text names, if any.
func readChartKind(text string) chart.Kind {
	words := han.Fold(strings.ToLower(strings.Join(chartWords.FindAllString(text, -1), " ")))
	for _, kind := range []chart.Kind{chart.Pie, chart.Bar, chart.Line} {
		if slices.ContainsFunc(kindWords[kind], func(word string) bool { return strings.Contains(words, word) }) {
			return kind
		}
	}
	return ""
}

// isReading reports whether the book's amounts in some unit are readings, such as weight, whose sum means nothing.
func (b Book) isReading(unit string) bool {
	return bot.IsAny(allBooks.Key(b.Name), "weight", "blood-pressure", "blood-sugar", "temperature", "体温", "height", "身高", "mood", "心情") ||
		bot.IsAny(strings.ToLower(unit), "kg", "lb", "斤", "cm", "mmhg", "mmol/l", "mg/dl", "bpm", "°c", "℃", "°f", "%")
}

// plot is the entries of one unit that a chart shows.
type plot struct {
	entries []Entry
	// readings is true if entries are averaged, and not added up.
	readings bool
	prefs    people.Prefs
	unit     string
	// figure words the total, or the latest reading. remark is set if entries in other units are left out.
	figure, remark string
}

// plot picks those of some entries that are in their commonest unit. There must be at least one.
func (b Book) plot(all []Entry, prefs people.Prefs) plot {
	_, totals := sums(all, func(Entry) string { return "" })
	total := slices.MaxFunc(totals, func(a, b *sum) int { return a.count - b.count })
	p := plot{prefs: prefs, unit: total.last.Unit, figure: prefs.Lang.Say("records.chart_total", total.amount())}
	p.entries = slices.DeleteFunc(slices.Clone(all), func(e Entry) bool { return !strings.EqualFold(e.Unit, p.unit) })
	if p.readings = b.isReading(p.unit); p.readings {
		p.figure = prefs.Lang.Say("records.chart_latest", plaintext.Join(" ", total.last.Amount, p.unit))
	}
	if len(totals) > 1 {
		p.remark = prefs.Lang.Say("records.chart_one_unit", total.amount())
	}
	return p
}

// drawing is a book's chart. Its picture is empty if it could not be drawn, and its remark then says why.
type drawing struct {
	png    []byte
	remark string
}

// draw charts the entries in the selection's commonest unit. An empty kind or grouping is chosen to suit them.
func (s Selection) draw(prefs people.Prefs, kind chart.Kind, q Query) (d drawing) {
	lang, all := prefs.Lang, withoutRepayments(s.Entries)
	if len(all) == 0 {
		return d
	}
	p := s.Book.plot(all, prefs)
	d.remark = p.remark
	first, last := period.DateOf(s.First, prefs.Location), period.DateOf(s.Last, prefs.Location)
	by := cmp.Or(q.groupedBy(), p.suitableGrouping(kind, last.Sub(first)))

	c := chart.Chart{Kind: cmp.Or(kind, chart.Bar), Title: plaintext.Join(" · ", s.Book.Name, q.Category), Rest: lang.Say("chart.rest")}
	var values []float64
	if by == "category" || by == "person" {
		c.Labels, values = p.largestFirst(by)
	} else if c.Labels, values = p.overTime(by, first, last); kind == "" && p.readings {
		c.Kind = chart.Line
	}
	c.Series = []chart.Series{{Values: values}}
	c.Subtitle = lang.Say("records.chart_span", first.Format(time.DateOnly), last.Format(time.DateOnly), p.figure)
	picture, err := chart.Draw(c)
	if err != nil {
		return drawing{remark: lang.Say("records.no_chart", err)}
	}
	d.png = picture.PNG
	return d
}

func (p plot) suitableGrouping(kind chart.Kind, span time.Duration) string {
	hasCategories := slices.ContainsFunc(p.entries, func(e Entry) bool { return e.Category != p.entries[0].Category })
	switch {
	case kind == chart.Pie || hasCategories && !p.readings && kind != chart.Line:
		return "category"
	case span < 62*day || p.readings && span < 400*day:
		return "day"
	case span < 6*365*day:
		return "month"
	}
	return "year"
}

// values returns the sum or the average of each group, by the group's name.
func (p plot) values(by string) map[string]float64 {
	values := map[string]float64{}
	names, groups := sums(p.entries, grouping(by, p.prefs.Location))
	for i, group := range groups {
		if values[names[i]], _ = group.total().Float64(); p.readings {
			values[names[i]] /= float64(group.count)
		}
	}
	return values
}

// largestFirst returns a label and a value for each category or person. Of many sums, the smallest are put together.
func (p plot) largestFirst(by string) (labels []string, values []float64) {
	const maxBars = 15
	byName := p.values(by)
	names := slices.Sorted(maps.Keys(byName))
	stable.Sort(names, func(a, b string) int { return cmp.Compare(math.Abs(byName[b]), math.Abs(byName[a])) })
	for i, name := range names {
		if i < maxBars || p.readings {
			labels, values = append(labels, cmp.Or(name, p.prefs.Lang.Say("records.other"))), append(values, byName[name])
		} else {
			labels[maxBars-1] = p.prefs.Lang.Say("chart.rest")
			values[maxBars-1] += byName[name]
		}
	}
	return labels, values
}

// overTime returns a label and a value for each day, week, month or year from one date to another, even an empty one.
func (p plot) overTime(by string, first, last time.Time) (labels []string, values []float64) {
	byName, nameOf := p.values(by), grouping(by, time.UTC)
	layout := map[string]string{"month": "2006-01", "year": "2006"}[by]
	switch sameYear := first.Year() == last.Year(); {
	case by == "day" && sameYear && first.Month() == last.Month():
		layout = "2"
	case layout == "" && sameYear:
		layout = "01-02"
	case layout == "":
		layout = time.DateOnly
	}
	// One label too many is enough for the chart to be refused.
	for date := first; !date.After(last) && len(labels) <= chart.MaxLabels; date = period.Of(by, date, -1).First {
		value, found := byName[nameOf(Entry{At: date})]
		if !found && (p.readings || date.After(period.DateOf(p.prefs.Now(), p.prefs.Location))) {
			value = math.NaN()
		}
		labels, values = append(labels, date.Format(layout)), append(values, value)
	}
	return labels, values
}
