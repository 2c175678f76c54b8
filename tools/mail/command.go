package mail

import (
	"context"
	"strings"

	"brolly/bot"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/tools"
)

func (f Service) command() bot.Command {
	return bot.Command{Name: "mail", Aliases: []string{"email", "inbox"}, About: "mail.help", Topic: bot.Everyday, Use: useOf, Offline: true, Run: f.run}
}

// useOf tries the text both with and without its first word, which may name a mailbox.
func useOf(text string) bot.Use {
	_, rest := bot.FirstWord(text)
	use := bot.Shows
	for _, o := range []order{readOrder(text), readOrder(rest)} {
		if o.isDraft {
			return bot.Writes
		} else if o.acts() {
			use = bot.Adjusts
		}
	}
	return use
}

// order is what the text of a /mail asks for. With no action it asks for a listing.
type order struct {
	action  action
	isDraft bool
	// rest is the draft, the numbers of listed messages, or a search.
	rest string
}

func (o order) acts() bool { return o.action.done != "" }

var (
	// chineseVerb finds a verb at either end of a text, where no space need set it off.
	chineseVerb = lazy.CompileWords(`^(?:标记?[为成]?)?(取消(?:星标|标记|红旗)|加星标?|归档|存档|已读|未读|星标|红旗|删除|移动|草稿|查看|打开|搜索)` +
		`|(?:标记?[为成]?)?(取消星标|加星标?|归档|已读|未读|星标|删除)$`)
	// marking matches "mark 2 as read".
	marking = lazy.Compile(`(?i)^mark\s+(.+?)\s+(?:as\s+)?(read|unread|flagged|important)$`)
	// moving matches what follows "move": the messages, and the folder.
	moving = lazy.Compile(`(?i)^(.+?)(?:\s+(?:in)?to\s+|\s*[到至]\s*)(.+)$|^([\d\s,-]+)\s+(\D.*)$`)
	// verbLast matches "2 archive" and "1-3 move to Bills".
	verbLast = lazy.Compile(`(?i)^(.+?)\s+(?:mark\s+)?(?:as\s+)?([a-z]+)(\s+(?:in)?to\s.+)?$`)
	// markAs matches the words before the verb of "mark as read 2".
	markAs = lazy.Compile(`(?i)^mark\s+(as\s+)?`)
)

// verbOf splits a text into its verb and the rest.
func verbOf(text string) (verb, rest string) {
	if found := marking.FindStringSubmatch(text); found != nil {
		return strings.ToLower(found[2]), found[1]
	}
	if found := verbLast.FindStringSubmatch(text); found != nil && numberList.MatchString(bot.HalfWidth(found[1])) {
		if _, isAction := actionNamed(found[2]); isAction {
			return strings.ToLower(found[2]), found[1] + found[3]
		}
	}
	if found := chineseVerb.FindStringSubmatch(text); found != nil {
		rest = strings.Trim(strings.Replace(text, found[0], "", 1), " ：:把")
		if found[1] != "" || numberList.MatchString(bot.HalfWidth(rest)) {
			return found[1] + found[2], rest
		}
	}
	return bot.FirstWord(markAs.ReplaceAllString(text, ""))
}

func readOrder(text string) order {
	verb, rest := verbOf(text)
	what, isAction := actionNamed(verb)
	switch {
	case bot.IsAny(verb, "draft", "草稿"):
		return order{isDraft: true, rest: rest}
	case bot.IsAny(verb, "unread", "未读") && rest == "":
		return order{rest: "is:unread"}
	case bot.IsAny(verb, "flagged", "starred", "星标") && rest == "":
		return order{rest: "is:flagged"}
	case bot.IsAny(verb, "search", "find", "list", "show", "open", "查看", "打开", "搜索"):
		return order{rest: rest}
	case !isAction:
		return order{rest: text}
	}
	if found := moving.FindStringSubmatch(rest); found != nil && what.needsFolder() {
		rest, what.change.To = strings.TrimSpace(found[1]+found[3]), strings.Trim(found[2]+found[4], `"“”`)
	}
	return order{action: what, rest: rest}
}

// run handles /mail.
func (f Service) run(r *bot.Request) error {
	a, err := f.account(r.Caller, "")
	if err != nil {
		return err
	}
	text := r.Text
	if first, rest := bot.FirstWord(text); first != "" && !readOrder(text).acts() {
		if named, err := f.account(r.Caller, first); err == nil {
			a, text = named, rest
		}
	}
	o := readOrder(text)
	switch number := bot.HalfWidth(o.rest); {
	case o.isDraft:
		return f.draftByCommand(r, a, o.rest)
	case o.acts():
		return f.actByCommand(r, a, o)
	case isAmong(o.rest, "help", "帮助"):
		return r.Tell("mail.how")
	case numberList.MatchString(number):
		return f.show(r, number)
	}
	folder, query := cutFolder(o.rest)
	return f.list(r, a, folder, query)
}

var inFolder = lazy.Compile(`(?i)(?:^|\s)(?:in|folder|文件夹)[:：](?:"([^"]+)"|(\S+))`)

// cutFolder takes a term such as in:archive out of a search.
func cutFolder(query string) (folder, rest string) {
	if found := inFolder.FindStringSubmatch(query); found != nil {
		return found[1] + found[2], strings.Replace(query, found[0], "", 1)
	}
	return "", query
}

func (f Service) actByCommand(r *bot.Request, a *Account, o order) (err error) {
	var mails []ref
	switch numbers := bot.HalfWidth(o.rest); {
	case r.ByModel() && o.action.throwsAway():
		// A number or a search may mean other mail by the time that it is approved. mail_change names what it binds to.
		err = say.Error("mail.throw_by_id")
	case o.rest == "" || o.action.needsFolder():
		err = say.Error("mail.how")
	case numberList.MatchString(numbers) || meansAll(numbers):
		a, mails, err = f.numbered(r, numbers)
	default:
		mails, err = a.allMatches(r.Ctx, o.rest)
	}
	if err != nil {
		return err
	}
	receipt, err := a.act(r.Ctx, r.Lang, o.action, mails)
	if err != nil {
		return err
	}
	return r.Say(r.Receipt(receipt))
}

// allMatches returns every message that a search finds, unless there are too many to change at once.
func (a *Account) allMatches(ctx context.Context, search string) (mails []ref, err error) {
	folder, query := cutFolder(search)
	found, err := a.Search(ctx, folder, query, maxListed)
	switch {
	case err != nil:
		return nil, err
	case found.Total == 0:
		return nil, say.Error("mail.no_match", a.Address)
	case found.Total > maxListed:
		return nil, say.Error("mail.too_many", maxListed)
	}
	for _, m := range found.Messages {
		mails = append(mails, m.ref())
	}
	return mails, nil
}

var draftFields = lazy.Compile(`(?is)^(?:to[: ]\s*|给)?(.*?)\s*[|｜\n]\s*(.*?)\s*[|｜\n]\s*(.*)$`)

// draftByCommand reads "ADDRESSES | SUBJECT | TEXT", with bars or line breaks, or the labelled lines that Edit takes.
func (f Service) draftByCommand(r *bot.Request, a *Account, text string) error {
	args, labelled := editLetter(sendArgs{}, text)
	if !labelled || strings.ContainsAny(args.To, "|｜") {
		fields := draftFields.FindStringSubmatch(text)
		if fields == nil {
			return say.Error("mail.draft_how")
		}
		args = sendArgs{To: fields[1], Subject: fields[2], Text: fields[3]}
	}
	args.Account = a.Name
	_, l, err := f.letter(tools.Call{Caller: r.Caller}, args)
	if err != nil {
		return err
	}
	receipt, err := a.saveDraft(r.Ctx, r.Lang, l)
	if err != nil {
		return err
	}
	return r.Say(r.Receipt(receipt))
}
