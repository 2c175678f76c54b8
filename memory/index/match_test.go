package index

import (
	"fmt"
	"strings"
	"testing"
)

func TestAboutFindsAFactByItsSubject(t *testing.T) {
	facts := []string{"I am severely allergic to peanuts", "我对虾过敏", "我的猫叫团子", "Dad's birthday is on 3 May"}
	for n := range 300 {
		facts = append(facts, fmt.Sprintf("I finished book number %d from the library list", n), fmt.Sprintf("第%d本书已经还给图书馆", n))
	}
	for message, want := range map[string]int{
		"Give me a recipe for noodles with peanut sauce from a library book": 0,
		"What are my allergies?": 0,
		strings.Repeat("lorem ipsum ", 300) + "peanuts" + strings.Repeat(" dolor sit", 300): 0,
		"晚饭做油焖大虾怎么样":             1,
		"猫能吃巧克力吗":                2,
		"what should I get dad?": 3,
	} {
		if found := About(facts, message, true); len(found) == 0 || found[0] != want {
			t.Errorf("%.40q: got %v, want %d first", message, found[:min(len(found), 3)], want)
		}
	}
	if found := About(facts, "good morning, thanks!", true); len(found) > 0 {
		t.Errorf("small talk found %v", found)
	}
}

func TestSecretsAreFoundInAQueryAndOrdinaryWordsAreNot(t *testing.T) {
	secrets := NewSecrets(
		[]string{"My passport number is X9314427", "my wifi password is tulipfield", "I was diagnosed with lymphoma", "我的病历号是20481", "妈妈住在幸福里小区", "I like to travel"},
		nil, []string{"summarise this"}, []string{"Ferries leave Dover hourly. Order 55512345."})
	for query, want := range map[string]bool{
		"passport X9314427": true, "x 9 3 1 4 4 2 7": true, "ferry 4427": true, "Tulipfield": true, "t u l i p f i e l d": true,
		"lymphoma outlook": true, "幸福里 房价": true, "20481": true, "WDkzMTQ0Mjc=": true, "7244139": true,
		"Dover ferry times": false, "passport office phone number": false, "travel insurance": false, "order 55512345": false,
		"best wifi router under 200": false, "RTX4090 review": false, "上海天气": false, "": false,
	} {
		if got := secrets.In(query); got != want {
			t.Errorf("%q: got %t", query, got)
		}
	}
}
