package commands

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

const noFallback = "off"

// routeWords holds the other ways to name a route, and routeLead the words that may come before one.
var (
	routeWords = map[string]string{
		"email": "mail", "e-mail": "mail", "mailbox": "mail", "邮件": "mail", "邮箱": "mail", "电子邮件": "mail",
		"web push": bot.Push, "webpush": bot.Push, "notification": bot.Push, "notifications": bot.Push, "browser": bot.Push,
		"推送": bot.Push, "通知": bot.Push, "浏览器": bot.Push, "网页": "web", "微信": "wechat", "weixin": "wechat", "电报": "telegram", "tg": "telegram",
	}
	routeLead = lazy.Compile(`^(?:(?:to|by|via|use|my)\s+|改用|改为|设为|发到|发|用|走)+`)
)

// routeLabel words a value of the fallback.
func routeLabel(route string, lang say.Lang) string {
	if label, found := map[string]say.Phrase{"": "value.off", noFallback: "value.off", "mail": "fallback.mail", bot.Push: "fallback.push"}[route]; found {
		return label.In(lang)
	}
	return cmp.Or(chat.Platform(route).Traits().Title, route)
}

// routes lists the fallbacks that would work for a person now, apart from the chat that they are in.
func (s *Set) routes(b *bot.Bot, by chat.Caller) (all []string, err error) {
	err = s.DB.View(func(tx *store.Tx) error {
		for _, c := range s.People.Chats(tx, by.Scope) {
			if c.Address != by.Address.WholeChat() && c.Address.Platform != chat.Web {
				all = append(all, string(c.Address.Platform))
			}
		}
		if b.Notified(tx, by.Scope) {
			all = append(all, bot.Push)
		}
		if _, none := b.OwnAddress(tx, by); none == nil {
			all = append(all, string(chat.Mail))
		}
		return nil
	})
	return slices.Compact(all), err
}

// FallbackChoice is the fallback as a setting with a few values.
func (s *Set) FallbackChoice(b *bot.Bot, by chat.Caller, prefs people.Prefs) (Choice, error) {
	routes, err := s.routes(b, by)
	fallback := setting{
		title:  "setting.fallback",
		values: append(routes, noFallback),
		words:  routeLabel,
		get:    func(p people.Prefs) string { return cmp.Or(p.Fallback, noFallback) },
	}
	return fallback.choice("fallback", prefs, prefs.Lang), err
}

func (s *Set) fallback(r *bot.Request) error {
	if r.Text == "" {
		return s.showFallback(r)
	}
	route := routeLead.ReplaceAllString(strings.ToLower(strings.Trim(bot.HalfWidth(r.Text), " .。")), "")
	if route = cmp.Or(routeWords[han.Fold(route)], route); bot.IsOff(route) {
		return save(r, "setting.fallback", routeLabel(noFallback, r.Lang), func(p *people.Profile) { p.Fallback = "" })
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		shown, err := s.checkRoute(tx, r, route)
		if err != nil {
			return queue.Message{}, err
		}
		about := either(chat.Platform(route) == r.Caller.Address.Platform, r.Lang.Say("fallback.this_chat"), r.Lang.Say("fallback.about"))
		undo := changeProfile(tx, r.Caller.Scope, func(p *people.Profile) { p.Fallback = route })
		s.Outbox.RetryHeld(tx, r.Caller.Scope)
		return r.Receipt(queue.Receipt{Text: r.Lang.Say("setting.saved", say.Phrase("setting.fallback"), shown+"\n"+about), Undo: undo}), nil
	})
}

func (s *Set) showFallback(r *bot.Request) error {
	c, err := s.FallbackChoice(r.Bot, r.Caller, r.Prefs)
	if err != nil {
		return err
	}
	return r.Say(c.withoutChosen().message(r.Lang).WithText(r.Prefs.FallbackWarning(), r.Lang.Say("fallback.how")))
}

// checkRoute words a route that can reach the caller, or says what it still needs.
func (s *Set) checkRoute(tx *store.Tx, r *bot.Request, route string) (shown string, err error) {
	shown, platform := routeLabel(route, r.Lang), chat.Platform(route)
	if platform == chat.Mail {
		address, err := r.Bot.OwnAddress(tx, r.Caller)
		return shown + " · " + address, err
	}
	chats := s.People.Chats(tx, r.Caller.Scope)
	linked := slices.ContainsFunc(chats, func(c chat.Caller) bool { return c.Address.Platform == platform })
	switch {
	case route == bot.Push && r.Bot.Notified(tx, r.Caller.Scope), linked && (len(chats) > 1 || platform != r.Caller.Address.Platform):
		return shown, nil
	case route == bot.Push, platform == chat.Web && !linked:
		return "", say.Error("fallback.no_push")
	case linked:
		return "", say.Error("fallback.same", shown)
	case platform.Traits().Personal:
		return "", say.Error("fallback.not_connected", shown, platform)
	case s.Config.Channel(platform).Driver != nil:
		return "", say.Error("fallback.not_linked", shown)
	}
	return "", say.Error("fallback.how")
}

// routeStatus says how a person's messages can reach them, and whether its lines are free of outside content.
func (s *Set) routeStatus(tx *store.Tx, r *bot.Request) (lines []string, own bool) {
	own = true
	for _, h := range r.Bot.Health() {
		if h.Person == r.Caller.Scope && h.Problem != nil && !r.Caller.OwnerInPrivate() {
			lines, own = append(lines, "⚠ "+say.Why(r.Lang, h.Problem)), false
		}
	}
	waiting := s.Outbox.Undelivered(tx, r.Caller)
	for _, platform := range slices.Sorted(maps.Keys(waiting)) {
		if platform != r.Caller.Address.Platform {
			lines = append(lines, r.Lang.Say("status.held", platform.Traits().Title, waiting[platform]))
		}
	}
	if r.Prefs.Fallback != "" || r.Caller.Address.Platform.Traits().Window > 0 {
		lines = append(lines, r.Lang.Say("setting.is", say.Phrase("setting.fallback"), routeLabel(r.Prefs.Fallback, r.Lang)))
	}
	if warning := r.Prefs.FallbackWarning(); warning != "" {
		lines = append(lines, warning)
	}
	return lines, own
}
