package index

import "testing"

func TestAMatcherFindsTheWordsAndTheirPlainInflections(t *testing.T) {
	for _, c := range [][2]string{
		{"cat", "My CATS"}, {"cat", `a\ncat`}, {"团子", `{"text":"\u56e2\u5b50"}`}, {"ＺＯＲＢ", "a zorb"}, {"door code", "the code of the door"},
		{"jose", "José's birthday"}, {"Marie’s", "ask Marie"}, {"Straße", "strasse 5"}, {"oystein", "Øystein"}, {"wi-fi", "the Wi Fi"},
		{"allergies", "a nut allergy"}, {"children", "one child"}, {"egg", "Eggs"}, {"Marmot", "two marmots"}, {"box", "boxes"}, {"knife", "knives"},
		{"7731", "K7731902"}, {"Zebra7731", "zebra 7731"}, {"the", "in the end"}, {"kim", "我和Kim吃饭"}, {"🐈", "a 🐈 here"}, {"don't", "I DON'T"},
		{"C++", "a job in c++."}, {"(AB+)", "blood type AB+"},
		{"lymphoma", "example.org/?q=cure%2Clymphoma"}, {"团子", "/%E5%9B%A2%E5%AD%90"}, {"Kim吃饭", "我和kim吃饭了"}, {"किताब", "एक किताब है"},
		{"Мария", "подарок для Марии"}, {"Иван", "с Иваном"}, {"Оля", "позвонить Оле"}, {"собака", "гулял с собаками"}, {"Андрей", "у Андрея"},
		{"忧郁症", "陳醫師說我有憂鬱症"}, {"护照", "我的護照在保險箱"}, {"張偉", "张伟欠我钱"}, {"台北", "住在臺北"}, {"这里", "這裡"}, {"周末", "週末"},
	} {
		if !Matcher(c[0])(c[1]) {
			t.Errorf("%q is not found in %q", c[0], c[1])
		}
	}
	for _, noWord := range []string{"", "-", " * ", "（）。", "..."} {
		if Matcher(noWord) != nil {
			t.Errorf("%q is taken for a word", noWord)
		}
	}
}

func TestAMatcherTakesNoOtherWordOrName(t *testing.T) {
	for _, c := range [][2]string{
		{"Marie", "Mary is my mum"}, {"mary", "Marie is my aunt"}, {"Julie", "we fly in July"}, {"Daniel", "Danielle called"}, {"Christian", "Dr Christiansen"},
		{"universe", "at university"}, {"organ", "an organization"}, {"cat", "education"}, {"cat", "a category"}, {"locker", "an ad blocker"},
		{"Luca", "Lucas called"}, {"luca", "ask Lucas"}, {"Williams", "William called"}, {"news", "a new car"}, {"AIDS", "first aid"},
		{"Don", "I don't know"}, {"hi", "his hat"}, {"Doe", "it does"}, {"princess", "two princes"}, {"Rose", "it is rising"}, {"Drew", "a draw"},
		{"door code", "the door"}, {"12", "room 312"}, {"团子", "团圆的日子"}, {"Kim吃饭", "Hakim吃饭"},
		{"C++", "vitamin C daily"}, {"C++", "a C# job"},
		{"Мария", "у Марины"}, {"Иван", "пришёл Иванов"}, {"Вера", "я верю"}, {"стол", "столица"},
	} {
		if Matcher(c[0])(c[1]) {
			t.Errorf("%q is found in %q", c[0], c[1])
		}
	}
}
