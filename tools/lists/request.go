package lists

import (
	"errors"
	"strconv"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/tools/shelf"
)

// unbroken matches the texts whose commas and semicolons do not end an item: links and numbers.
var unbroken = lazy.Compile(linkPattern + `|\d(?:,\d+)+`)

var itemEnd = lazy.Compile(`[\n，、;；,]|$`)

// splitItems splits text into items at line ends, commas and semicolons.
func splitItems(text string) (items []string) {
	masked := unbroken.ReplaceAllStringFunc(text, func(found string) string { return strings.Repeat("x", len(found)) })
	start := 0
	for _, gap := range itemEnd.FindAllStringIndex(masked, -1) {
		if item := strings.TrimSpace(text[start:gap[0]]); item != "" {
			items = append(items, item)
		}
		start = gap[1]
	}
	return items
}

var listVerbs = map[string]string{
	"add":     "add",
	"添加":      "add",
	"done":    "done",
	"remove":  "done",
	"完成":      "done",
	"删除":      "done",
	"删掉":      "done",
	"去掉":      "done",
	"移除":      "done",
	"划掉":      "done",
	"勾掉":      "done",
	"clear":   "clear",
	"清空":      "clear",
	"share":   "share",
	"共享":      "share",
	"merge":   "merge",
	"合并":      "merge",
	"unshare": "unshare",
	"取消共享":    "unshare",
	"停止共享":    "unshare",
}

// tickVerb matches words that tick off an item. They can also begin one, as in "delete old photos" or 删除旧照片, so
// they count only before an item's full text.
var tickVerb = lazy.CompileWords(`(?i)^(?:(?:delete|bought)[\s:：]|完成|删除|删掉|去掉|移除|划掉|勾掉|买了)[\s:：]*`)

// itemsToTick splits a text into items, unless it is all one of the list's, as "bread, sliced" may be.
func itemsToTick(tx *store.Tx, l List, text string) []string {
	if _, whole := l.named(tx, text); whole {
		return []string{text}
	}
	return splitItems(text)
}

func holdsAll(tx *store.Tx, l List, wanted []string) bool {
	if len(wanted) > maxItems {
		return false
	}
	for _, text := range wanted {
		if _, found := l.named(tx, text); !found {
			return false
		}
	}
	return len(wanted) > 0
}

// request is the text of a /list, read.
type request struct {
	// verb is "show", "rename", or a value of listVerbs.
	verb, name, items string
	page              int
	// allItems is set if the verb came first, as in "/list add eggs". It is the items in case no list was named.
	allItems string
	// tickable is set if the items start with a tickVerb. It is what follows that word.
	tickable string
}

func readRequest(text string) (request, error) {
	first, rest := bot.FirstWord(text)
	second, items := bot.FirstWord(rest)
	verbFirst, verb := listVerbs[han.Fold(first)], listVerbs[han.Fold(second)]
	page, notPage := strconv.Atoi(items)
	newName, renames := shelf.NewName(rest)
	switch {
	case second == "":
		return request{verb: "show", name: first}, nil
	case renames && verbFirst == "":
		return request{verb: "rename", name: first, items: newName}, nil
	case verbFirst == "" && shelf.SharingVerb(rest) != "":
		return request{verb: shelf.SharingVerb(rest), name: first}, nil
	case first == "stop" && second == "sharing":
		return readRequest("unshare " + items)
	case takesItems(verbFirst):
		return request{verb: verbFirst, name: second, items: items, allItems: rest}, nil
	case verbFirst != "" && items != "":
		return request{}, say.Error("list.how")
	case verbFirst != "":
		return request{verb: verbFirst, name: second}, nil
	case second == "page" && notPage == nil, takesItems(verb) && items == "":
		return request{verb: "show", name: first, page: page}, nil
	case takesItems(verb), verb != "" && items == "":
		return request{verb: verb, name: first, items: items}, nil
	case tickVerb.MatchString(rest):
		return request{verb: "add", name: first, items: rest, tickable: tickVerb.ReplaceAllString(rest, "")}, nil
	}
	return request{verb: "add", name: first, items: rest}, nil // as in "clear the gutters"
}

// readKnownRequest is readRequest, but first takes several words for one name if the chat has such a list.
func readKnownRequest(tx *store.Tx, by chat.Caller, text string) (request, error) {
	switch q, err := readRequest(text); {
	case q.allItems != "":
		return readRequest(q.verb + " " + allLists.JoinName(tx, by, q.allItems))
	case q.verb == "add":
		return readRequest(allLists.JoinName(tx, by, text))
	default:
		return q, err
	}
}

func takesItems(verb string) bool { return verb == "add" || verb == "done" }

// commandUse goes by the text alone. What the lists hold can turn an "add" into something milder, but never the reverse.
func commandUse(text string) bot.Use {
	switch q, _ := readRequest(text); q.verb {
	case "add":
		if shelf.MayShare(text) {
			return bot.Widens
		}
		return bot.Writes
	case "unshare", "rename":
		return bot.Writes
	case "done", "clear":
		return bot.Adjusts
	case "share", "merge":
		return bot.Widens
	}
	return bot.Shows
}

// resolve finds the request's list, and settles what depends on the lists that the chat has.
func (q *request) resolve(tx *store.Tx, by chat.Caller) (List, error) {
	l, err := Open(tx, by, q.name)
	all := All(tx, by)
	switch exists := err == nil && (allLists.Exists(tx, l.place()) || l.IsCommon()); {
	case errors.Is(err, say.Phrase("shelf.not_shared")), errors.Is(err, say.Phrase("shelf.not_here")):
		return l, err
	case !exists && q.allItems != "":
		// "/list add eggs" names no list, so it means the only one, or the shopping. The reply will quote the
		// name, which must therefore not be outside content.
		q.items = q.allItems
		if len(all) == 1 && (chat.IsName(all[0].Name) || all[0].OwnFor(tx, by.Scope)) {
			return all[0], nil
		}
		return Open(tx, by, "shopping")
	case err != nil:
		return l, err
	case !exists && q.verb == "show" && listVerbs[han.Fold(q.name)] != "":
		return l, say.Error("list.how")
	case q.verb == "merge":
		err = allLists.CheckMerge(tx, by, l.place(), q.name)
	case holdsAll(tx, l, itemsToTick(tx, l, q.tickable)):
		q.verb, q.items = "done", q.tickable
	case takesItems(q.verb) && len(splitItems(q.items)) == 0, q.verb == "clear" && len(l.Items(tx)) == 0:
		q.verb = "show"
	}
	return l, err
}

func describeCommand(tx *store.Tx, by chat.Caller, prefs people.Prefs, text string) string {
	q, _ := readKnownRequest(tx, by, text)
	l, err := q.resolve(tx, by)
	if err != nil {
		return ""
	}
	switch lang := prefs.Lang; q.verb {
	case "add":
		return describeEdit(title(l, lang), splitItems(q.items), nil, lang)
	case "done":
		return describeEdit(title(l, lang), nil, itemsToTick(tx, l, q.items), lang)
	case "clear":
		return lang.Say("describe.list_clear", title(l, lang))
	case "share", "merge":
		return lang.Say("describe.list_share", l.Called(lang))
	case "unshare":
		return lang.Say("describe.list_unshare", l.Called(lang))
	case "rename":
		return lang.Say("describe.rename", l.Called(lang), q.items)
	}
	return ""
}

// describeEdit words, for an approval, the adding and ticking off of items on a list.
func describeEdit(list string, add, remove say.List, lang say.Lang) string {
	var sentences []string
	if len(remove) > 0 {
		sentences = append(sentences, lang.Say("describe.list_tick", list, remove))
	}
	if len(add) > 0 {
		sentences = append(sentences, lang.Say("describe.list_add", list, add))
	}
	return strings.Join(sentences, "\n")
}
