// Package lists keeps shopping lists, to-do lists and the like. Each item is a
// record of its own, so that two people's changes never overwrite each other.
package lists

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/tools/shelf"
)

const (
	maxItems     = 200
	maxItemChars = 200
	// maxWithLinks limits an item with its links, which do not count towards maxItemChars.
	maxWithLinks = 2000
	maxLists     = 50
	maxNameChars = 30
)

var (
	items = store.NewTable[Item]("list_items")
	// removedShared keeps each item that was removed from a shared list, in its author's scope, so that /forget
	// can find its copies.
	removedShared = store.NewTable[Item]("taken_off")
)

var allLists = shelf.Shelf{
	Command: "/list", Contents: items.Bucket, Shared: store.NewTable[bool]("shared_lists"),
	Synonyms: [][]string{
		{"shopping", "groceries", "grocery", "to-buy", "购物", "购物单", "买菜", "采购", "購物", "購物單", "購物清單", "買菜", "採購"},
		{"todo", "to-do", "todos", "to-dos", "待办", "待办事项", "待辦", "待辦事項", "待辦清單"},
		{"packing", "行李"},
		{"chores", "chore", "家务", "家務"},
		{"gifts", "gift", "礼物", "禮物"},
		{"wishlist", "wish", "心愿", "心愿单", "愿望", "心願", "心願單", "願望"},
		{"read-later", "稍后读", "稍后阅读", "稍後讀", "稍後閱讀"},
		{"movies", "films", "电影", "電影"},
	},
}

const linkPattern = `(?i)https?://[^\s，、；]*[^\s，、；,;]`

var link = lazy.Compile(linkPattern)

// Item is one thing on a list.
type Item struct {
	ID   uint64 `json:"id"`
	List string `json:"list"`
	Text string `json:"text"`
	By   string `json:"by,omitempty"`
	// Author added it, and Own is true if it is their own words.
	Author scope.ID `json:"author,omitempty"`
	Own    bool     `json:"own,omitempty"`
	// Origin is the chat that it was added in or shared from.
	Origin scope.ID `json:"origin,omitempty"`
}

// repeats reports whether two items say the same. Letter case matters only in a link.
func (i Item) repeats(other Item) bool {
	return strings.EqualFold(i.Text, other.Text) && slices.Equal(link.FindAllString(i.Text, -1), link.FindAllString(other.Text, -1))
}

func (i Item) isTooLong() bool {
	return utf8.RuneCountInString(i.Text) > maxWithLinks || utf8.RuneCountInString(link.ReplaceAllString(i.Text, "")) > maxItemChars
}

// OwnFor reports whether the whole list counts as own words for a reader. On a shared list, that is so only if the
// reader added every item.
func (l List) OwnFor(tx *store.Tx, reader scope.ID) bool { return l.ownsAll(l.Items(tx), reader) }

// ownsAll is OwnFor for just some of the list's items, with its name.
func (l List) ownsAll(some []Item, reader scope.ID) bool {
	ofHousehold := l.Scope == scope.Household
	return (!ofHousehold || chat.IsName(l.Name)) && !slices.ContainsFunc(some, func(i Item) bool {
		return !i.Own || ofHousehold && i.Author != reader
	})
}

func (i Item) key() string { return i.List + "\x00" + store.Key(i.ID) }

// List names a list.
type List shelf.Place

func (l List) place() shelf.Place { return shelf.Place(l) }

// Open returns the list that a name means in a chat.
func Open(tx *store.Tx, by chat.Caller, name string) (List, error) {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(shelf.Tidy(name), ":："), "-list"), "清单")
	p, err := allLists.Open(tx, by, name)
	if err != nil {
		return List{}, err
	} else if p.Name == "" || utf8.RuneCountInString(p.Name) > maxNameChars {
		return List{}, say.Error("list.no_name", maxNameChars)
	}
	if common := (List{p.Scope, allLists.Key(p.Name)}); common.IsCommon() {
		return common, nil
	}
	return List(p), nil
}

// All returns a chat's lists, and the shared ones if it may use them.
func All(tx *store.Tx, by chat.Caller) (all []List) {
	for _, p := range allLists.All(tx, by) {
		all = append(all, List(p))
	}
	return all
}

// hasManyUsers reports whether it is the household's or a group's.
func (l List) hasManyUsers() bool { return l.Scope == scope.Household || l.Scope.IsGroup() }

// IsCommon reports whether it is one of the lists that everyone is taken to have.
func (l List) IsCommon() bool { return l.Name == "shopping" || l.Name == "todo" }

// Called is the list's name in a language.
func (l List) Called(lang say.Lang) string {
	if phrase, found := map[string]say.Phrase{"shopping": "list.shopping", "todo": "list.todo"}[l.Name]; found {
		return phrase.In(lang)
	}
	return l.Name
}

// placeIn is the list's place, by its name in a language if commands take that name.
func (l List) placeIn(lang say.Lang) shelf.Place {
	if name := l.Called(lang); allLists.Key(name) == l.Name {
		l.Name = name
	}
	return l.place()
}

// Items returns those that are not ticked off, the oldest first.
func (l List) Items(tx *store.Tx) (all []Item) {
	for _, name := range allLists.Spellings(l.Name) {
		all = append(all, items.List(tx, l.Scope, name+"\x00")...)
	}
	stable.Sort(all, func(a, b Item) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// Count is how many items it has.
func (l List) Count(tx *store.Tx) (count int) {
	for _, name := range allLists.Spellings(l.Name) {
		for range items.Bucket.Scan(tx, l.Scope, name+"\x00", "") {
			count++
		}
	}
	return count
}

// Add stores the items that the list lacks, and returns those.
func (l List) Add(tx *store.Tx, wanted []Item) (added []Item, err error) {
	return l.addUpTo(tx, wanted, maxItems)
}

// addUpTo is Add with another limit on the list's length. Unsharing can leave a list with more than maxItems, and
// Undo and renaming must not lose those.
func (l List) addUpTo(tx *store.Tx, wanted []Item, most int) (added []Item, err error) {
	has := l.Items(tx)
	if len(has) == 0 && len(allLists.InScope(tx, l.Scope)) >= maxLists {
		return nil, say.Error("list.full", maxItems, maxLists)
	}
	for _, item := range wanted {
		item.List, item.Text = l.Name, plaintext.Line(item.Text, maxWithLinks+1)
		switch {
		case item.isTooLong():
			return nil, say.Error("list.too_long", maxItemChars, maxWithLinks)
		case item.Text == "" || slices.ContainsFunc(has, item.repeats):
			continue
		case len(has) >= most:
			return nil, say.Error("list.full", maxItems, maxLists)
		}
		has, added = append(has, item), append(added, item)
	}
	for i := range added {
		if added[i].ID == 0 {
			added[i].ID = items.NextID(tx)
		}
		items.Put(tx, l.Scope, added[i].key(), added[i])
	}
	return added, nil
}

// named returns the item whose whole text is some words, as they were typed or else as another keyboard would type them.
func (l List) named(tx *store.Tx, words string) (Item, bool) {
	all := l.Items(tx)
	at := slices.IndexFunc(all, func(item Item) bool { return strings.EqualFold(item.Text, words) })
	if loose := plaintext.Loose(words); at < 0 && loose != "" {
		at = slices.IndexFunc(all, func(item Item) bool { return plaintext.Loose(item.Text) == loose })
	}
	if at < 0 {
		return Item{}, false
	}
	return all[at], true
}

// Match returns the item that equals some words or, if there is none, the only one that contains them. If several do,
// its error quotes them only if they are the reader's own words.
func (l List) Match(tx *store.Tx, words string, reader chat.Caller) (Item, error) {
	if item, found := l.named(tx, words); found {
		return item, nil
	}
	near := slices.DeleteFunc(l.Items(tx), func(item Item) bool { return !plaintext.HasWords(item.Text, words) })
	name := l.Called(reader.Lang)
	switch {
	case len(near) == 0:
		return Item{}, say.Error("list.not_on", name, name)
	case len(near) == 1:
		return near[0], nil
	case !l.ownsAll(near, reader.Scope):
		return Item{}, say.Error("list.several_unseen", words, name)
	}
	return Item{}, say.Error("list.several", words, texts(near, reader.Lang))
}

// Remove deletes the items that are still there, and returns those.
func (l List) Remove(tx *store.Tx, unwanted []Item) (removed []Item) {
	for _, item := range unwanted {
		if stored, found := items.Get(tx, l.Scope, item.key()); found {
			items.Delete(tx, l.Scope, item.key())
			removed = append(removed, stored)
			if l.Scope == scope.Household && stored.Author != "" {
				removedShared.Put(tx, stored.Author, stored.Words(), stored)
			}
		}
	}
	return removed
}

// Words is the item with the name of its list.
func (i Item) Words() string { return i.List + ": " + i.Text }

// ShownIn reports whether a text shows the item together with the name of its list, as listings and receipts do.
func (i Item) ShownIn(text string) bool {
	l, names := List{Name: allLists.Key(i.List)}, slices.Clone(allLists.Spellings(i.List))
	for _, lang := range say.Languages() {
		names = append(names, l.Called(lang))
	}
	return strings.Contains(text, i.Text) && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
}
