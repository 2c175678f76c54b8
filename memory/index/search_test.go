package index

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"brolly/internal/store"
	"brolly/internal/store/scope"
)

func TestWordsAreFoundInAnyScriptAndSpelling(t *testing.T) {
	cases := []struct {
		text    string
		queries []string
	}{
		{"周五带猫去医院打疫苗", []string{"疫苗", "猫", "猫什么时候打针"}},
		{"NAS备份在周日", []string{"nas 备份", "ＮＡＳ", "備份"}},
		{"We were running to the Café", []string{"runs", "ran", "CAFE", "cafe\u0301"}},
		{"Mum’s children bought an iPhone15", []string{"mum", "child", "buying", "iphone 15"}},
		{"I won't go", nil},
		{"She won the raffle", []string{"winning"}},
		{"Große Straße in Łódź", []string{"STRASSE", "lodz"}},
		{"Die Wohnungen sind teuer", []string{"Wohnung"}},
		{"Мою кошку зовут Ёлка", []string{"кошка", "елки"}},
		{"Ο καφές είναι έτοιμος", []string{"ΚΑΦΕΣ"}},
		{"毎朝コーヒーを飲みます", []string{"コーヒー", "ｺｰﾋｰ"}},
		{"고양이는 병원에 갔어요", []string{"고양이", "병원"}},
		{"แมวของฉันชื่อส้ม", []string{"แมว"}},
		{"मेरी बिल्ली सो रही", []string{"बिल्ली"}},
		{"هذا كِتَاب جديد", []string{"كتاب"}},
	}
	var texts []string
	for _, c := range cases {
		texts = append(texts, c.text)
	}
	db := indexOf(t, notes(texts...)...)
	for i, c := range cases {
		for _, query := range c.queries {
			t.Run(query, func(t *testing.T) {
				wantRefs(t, find(t, db, query), strconv.Itoa(i))
				if got := Rank(texts, query); !slices.Equal(got, []int{i}) {
					t.Errorf("in memory, found %v, want %d", got, i)
				}
			})
		}
	}
	for _, query := range []string{"", "the of", "?! 🙂", "\xff\x00", "zebra"} {
		wantRefs(t, find(t, db, query))
		if got := Rank(texts, query); len(got) > 0 {
			t.Errorf("in memory, %q found %v", query, got)
		}
	}
}

func TestOnlyARareTopicIsStrong(t *testing.T) {
	texts := []string{
		"my cat is called Tuanzi", "我的猫叫团子", "hi, thanks! ok, see you tomorrow",
		"你好，谢谢，好的，明天见", "I called the plumber about the sea view flat",
	}
	check := func(t *testing.T, search func(query string) []Hit) {
		for query, want := range map[string][]string{
			"what is my cat called?": {"0"}, "我的猫叫什么？": {"1"}, "I'm taking Tuanzi to the vet": {"0"}, "团子生病了": {"1"},
			"hi": nil, "thanks": nil, "ok what about tomorrow": nil, "你好": nil, "谢谢": nil, "好的，那明天呢": nil,
			"what is it called?": nil, "组团旅游": nil,
		} {
			if got := refs(strong(search(query))); !slices.Equal(got, want) {
				t.Errorf("%q strongly found %v, want %v", query, got, want)
			}
		}
	}
	t.Run("5 docs", func(t *testing.T) {
		db := indexOf(t, notes(texts...)...)
		check(t, func(query string) []Hit { return find(t, db, query) })
		wantRefs(t, strong(find(t, db, "write a long poem about ships, storms and the sea")))
	})
	t.Run("50,000 docs", func(t *testing.T) {
		words, docs := newBabble(), notes(texts...)
		for i := len(docs); i < 50_000; i++ {
			everyday := []string{"weather", "called", "thanks", "tomorrow", "我的快递", "叫外卖", "什么", "明天"}[i%8]
			docs = append(docs, Doc{Ref: strconv.Itoa(i), At: now, Thread: "chat", Text: words.text(2) + everyday})
		}
		db := imported(t, docs)
		check(t, func(query string) []Hit { return find(t, db, query) })
		if hits := find(t, db, "weather"); len(hits) != 10 || len(strong(hits)) > 0 {
			t.Errorf("an everyday word found %v", hits)
		}
	})
}

func TestAnAnswerIsFoundByItsQuestion(t *testing.T) {
	db := indexOf(t)
	for _, doc := range []Doc{
		{Ref: "yesterday", At: now.Add(-24 * time.Hour), Thread: "a", Text: "good night"},
		{Ref: "before", At: now, Thread: "a", Text: "ready"},
		{Ref: "question", At: now, Thread: "a", Text: "Which dentist did you choose?"},
		{Ref: "elsewhere", At: now, Thread: "b", Text: "buy milk"},
		{Ref: "alone", At: now, Text: "reminder sent"},
		{Ref: "answer", At: now.Add(time.Minute), Thread: "a", Text: "Dr Okafor"},
		{Ref: "later", At: now.Add(2 * time.Hour), Thread: "a", Text: "lunch"},
	} {
		add(t, db, doc)
	}
	hits := find(t, db, "dentist")
	if got := refs(hits); len(got) != 3 || !slices.Contains(got[:2], "answer") || got[2] != "before" {
		t.Errorf("got %v", hits)
	}
	wantRefs(t, strong(hits), "question")
}

func TestAReplyCountsForTheWordsThatWereAskedAndNotForTheRest(t *testing.T) {
	for _, c := range []struct{ query, asks, tells string }{
		{"dentist", "Lovely weather. Which dentist?!", "Lovely dentist. Which weather?"},
		{"牙医", "天气不错。牙医怎样？", "牙医不错！天气怎样？"},
	} {
		db := indexOf(t,
			Doc{Ref: "asks", At: now, Thread: "a", Text: c.asks}, Doc{Ref: "answer", At: now, Thread: "a", Text: "ok"},
			Doc{Ref: "tells", At: now, Thread: "b", Text: c.tells}, Doc{Ref: "aside", At: now, Thread: "b", Text: "ok"},
		)
		if got := refs(find(t, db, c.query)); len(got) != 4 || got[0] != "answer" || got[3] != "aside" {
			t.Errorf("%q found %v", c.query, got)
		}
	}
}

func TestInAShortHistoryARareWordOutweighsTheWrongDateOrSpeaker(t *testing.T) {
	docs := slices.Repeat([]Doc{{Ref: "other", At: now, Speaker: "Ann", Text: "tea"}}, 20)
	db := indexOf(t, append(docs, Doc{Ref: "passport", At: now.AddDate(0, 0, -5), Speaker: "Li", Text: "passport"})...)
	for _, query := range []string{"I need the passport today", "Ann's passport"} {
		if hits := find(t, db, query); hits[0].Ref != "passport" {
			t.Errorf("%q found %v", query, hits)
		}
	}
}

func TestTheDateAndTheSpeakerDecideBetweenEqualMatches(t *testing.T) {
	db := indexOf(t,
		Doc{Ref: "May", At: now.AddDate(0, -10, 0), Speaker: "Li", Text: "pottery class 陶艺"},
		Doc{Ref: "February", At: now.AddDate(0, -1, 0), Speaker: "Li", Text: "pottery class 陶艺"},
		Doc{Ref: "Ann", At: now.AddDate(0, 0, -9), Speaker: "Ann Okafor", Text: "pottery class 陶艺"},
		Doc{Ref: "小明", At: now.AddDate(0, 0, -8), Speaker: "王小明", Text: "pottery class 陶艺"},
		Doc{Ref: "timed", At: now.AddDate(0, 0, -7), Speaker: "Li", Text: "pottery class Friday 陶艺"},
		Doc{Ref: "yesterday", At: now.AddDate(0, 0, -1), Speaker: "Li", Text: "pottery class 陶艺"},
		Doc{Ref: "newest", At: now, Speaker: "Li", Text: "pottery class 陶艺"},
	)
	for query, want := range map[string]string{
		"pottery": "newest", "Ann's pottery": "Ann", "小明的陶艺": "小明", "pottery last May": "May", "上个月的陶艺": "February",
		"when is pottery?": "timed", "what did we discuss yesterday?": "yesterday",
	} {
		if hits := find(t, db, query); len(hits) == 0 || hits[0].Ref != want {
			t.Errorf("%q found %v, want %s first", query, hits, want)
		}
	}
}

func TestNearbyMessagesDecideBetweenEqualMatches(t *testing.T) {
	var docs []Doc
	for _, topic := range []string{"Lisbon", "Oslo"} {
		for i, text := range []string{topic, "one", "two", "three", "hotel booked"} {
			docs = append(docs, Doc{Ref: topic + strconv.Itoa(i), At: now, Thread: topic, Text: text})
		}
	}
	got := refs(find(t, indexOf(t, docs...), "Lisbon hotel"))
	if at := slices.Index(got, "Lisbon4"); at < 0 || at > slices.Index(got, "Oslo4") {
		t.Errorf("got %v", got)
	}
}

func TestSkippedDocsLeaveRoomForOthers(t *testing.T) {
	db := indexOf(t, notes(slices.Repeat([]string{"tea"}, 300)...)...)
	skip := func(ref string) bool { return len(ref) > 1 || ref == "0" }
	wantRefs(t, searchIn(t, db, scope.Owner, Query{Text: "tea", Limit: 2, Skip: skip}), "9", "8")
	wantRefs(t, searchIn(t, db, scope.Owner, Query{Text: "tea"}))
}

func TestALongQueryIsReadAtBothEnds(t *testing.T) {
	db := indexOf(t, notes("passport", "visa")...)
	wantRefs(t, find(t, db, "passport "+newBabble().text(100_000)+" visa"), "1", "0")
}

func TestAHugeWordIsFound(t *testing.T) {
	for _, word := range []string{strings.Repeat("x", 100_000), "ก" + strings.Repeat("\u0e49", 20_000)} {
		wantRefs(t, find(t, indexOf(t, notes(word)...), word), "0")
	}
}

func TestRelatedWordsAreFoundInBothLanguages(t *testing.T) {
	db := indexOf(t, notes("our puppy is Rex", "周五去看牙医", "Mum lands at six", "any pet will do")...)
	for query, want := range map[string][]string{"pets": {"3", "0"}, "dentist": {"1"}, "妈妈": {"2"}, "dog": {"0"}} {
		wantRefs(t, find(t, db, query), want...)
		wantRefs(t, searchIn(t, db, scope.Owner, Query{Text: query + " zebra", Limit: 10, Quick: true, Skip: func(ref string) bool { return ref == "3" }}))
	}
}

func TestTheKindOfAnswerDecidesBetweenEqualMatches(t *testing.T) {
	db := indexOf(t, notes("we moved to Leeds", "we moved 3 times", "we moved again, quietly")...)
	for query, want := range map[string]string{"where did we move?": "0", "how many moves?": "1"} {
		if hits := find(t, db, query); hits[0].Ref != want {
			t.Errorf("%q found %v, want %s first", query, hits, want)
		}
	}
}

func TestTheFirstMentionIsAmongTheHitsAndTheLatestLeadsThem(t *testing.T) {
	db := indexOf(t, notes(slices.Repeat([]string{"boiler serviced"}, 20)...)...)
	wantRefs(t, searchIn(t, db, scope.Owner, Query{Text: "boiler", Limit: 3}), "19", "18", "0")
}

func TestHitsThatAgreeComeFirst(t *testing.T) {
	// The wine is in no other hit, so the hit that has it agrees with none.
	texts := []string{"garden roses pruned", "garden roses planted", "garden wine cancelled", "wine", "garden party cleared"}
	read := func(ref string) string {
		n, _ := strconv.Atoi(ref)
		return texts[n]
	}
	wantRefs(t, searchIn(t, indexOf(t, notes(texts...)...), scope.Owner, Query{Text: "garden", Limit: 4, Read: read}), "1", "0", "4", "2")
}

func TestASearchThatCanFindNothingMakesNoTables(t *testing.T) {
	x := read(t, indexOf(t, notes("tea")...), func(tx *store.Tx) search {
		x := search{records: records{tx: tx, scope: scope.Owner}}
		x.totals = x.header()
		wantRefs(t, x.run(Query{Text: "where is the dog?", Limit: 10}))
		return x
	})
	if x.docs != nil {
		t.Error("it made room for scores")
	}
}

// wantFound checks that both kinds of search find just one of some texts, for each query.
func wantFound(t *testing.T, texts []string, queries map[string]int) {
	t.Helper()
	db := indexOf(t, notes(texts...)...)
	for query, want := range queries {
		if got := refs(find(t, db, query)); !slices.Equal(got, []string{strconv.Itoa(want)}) {
			t.Errorf("a search for %q finds %v, want %d", query, got, want)
		}
		if got := Rank(texts, query); !slices.Equal(got, []int{want}) {
			t.Errorf("a ranking for %q finds %v, want %d", query, got, want)
		}
	}
}

func TestSimplifiedAndTraditionalCharactersFindEachOther(t *testing.T) {
	wantFound(t, []string{"張偉欠我三千塊", "我的护照在保险箱"}, map[string]int{"张伟": 0, "張偉": 0, "護照": 1})
}

func TestANameThatIsAlsoAStopWordIsFound(t *testing.T) {
	wantFound(t, []string{
		"Will has the spare key", "An is my cousin", "Can's birthday", "May lives next door", "The WHO advises rest", "Ring IT about the laptop",
		"lunch with Dr He", "Will you water it?", "Can I have an apple? He is willing, and it will do.", "Who is there?",
	}, map[string]int{
		"Will": 0, "will": 0, "who is Will": 0, "What does Will have?": 0, "An": 1, "Can": 2, "May": 3, "who is May": 3, "WHO": 4, "IT": 5, "He": 6,
	})
}
