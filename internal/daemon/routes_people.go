package daemon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"brolly/internal/api"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/webapp"
)

// person returns the person whom the command line names, or the owner if it names nobody.
func (d *Daemon) person(tx *store.Tx, o owner, whose api.Whose) (chat.Caller, error) {
	s, err := d.scopeOf(tx, whose)
	if err != nil || s == scope.Owner {
		return o.Caller, err
	}
	for _, a := range d.People.Accounts(tx) {
		if a.Person == s {
			return d.People.InPrivate(tx, a), nil
		}
	}
	return chat.Caller{}, fmt.Errorf("%q is not a member; /people lists the ids", whose)
}

// signInLink tells a member when the link is for them, since whoever holds it can read their things.
func (d *Daemon) signInLink(tx *store.Tx, o owner, whose api.Whose) (string, error) {
	by, err := d.person(tx, o, whose)
	if err != nil {
		return "", err
	}
	if by.Person != scope.Owner {
		d.Outbox.Post(tx, by, queue.Text(by.Lang.Say("signin.made_for_you")))
	}
	return webapp.SignInLink(tx, d.Config.HTTP, d.People, by)
}

func (d *Daemon) addToken(tx *store.Tx, o owner, t api.TokenName) (string, error) {
	by, err := d.person(tx, o, t.For)
	name, nameErr := webapp.TokenName(t.Name)
	if err := cmp.Or(err, nameErr); err != nil {
		return "", err
	}
	return d.People.NewPass(tx, people.Token, name, by)
}

func (d *Daemon) listTokens(tx *store.Tx, o owner, whose api.Whose) (list api.Listing[api.Token], err error) {
	by, err := d.person(tx, o, whose)
	if err != nil {
		return list, err
	}
	var lines []string
	for _, p := range people.Passes(tx, by.Person, people.Token) {
		list.Items = append(list.Items, api.Token{Name: p.Name, Made: p.Made, Used: p.Used})
		lines = append(lines, fmt.Sprintf("%s  last used %s", p.Name, o.Moment(p.Used)))
	}
	list.Text = cmp.Or(strings.Join(lines, "\n"), "There are no tokens. `brolly token add NAME` makes one.")
	return list, nil
}

func (d *Daemon) removeToken(tx *store.Tx, o owner, t api.TokenName) (string, error) {
	by, err := d.person(tx, o, t.For)
	if err != nil {
		return "", err
	}
	tokens := people.Passes(tx, by.Person, people.Token)
	i := slices.IndexFunc(tokens, func(p people.Pass) bool { return p.Name == t.Name })
	if i < 0 {
		return "", fmt.Errorf("there is no token called %q; `brolly token list` names them", t.Name)
	}
	people.EndPass(tx, by.Person, tokens[i].ID)
	return fmt.Sprintf("The token %q no longer works.", t.Name), nil
}

func (d *Daemon) pair(tx *store.Tx, o owner, p api.Pairing) (list api.Listing[api.PairRequest], err error) {
	if p.Who != "" {
		list.Text, err = d.commands.AnswerRequest(tx, say.English, p.Who, !p.Refuse)
		return list, err
	}
	var lines []string
	for _, r := range people.Requests(tx) {
		list.Items = append(list.Items, api.PairRequest{ID: r.Key(), Name: r.Name(), At: r.At})
		lines = append(lines, fmt.Sprintf("%s  %s  asked %s", r.Key(), r.Name(), o.Moment(r.At)))
	}
	switch {
	case d.People.NeedsOwner(tx):
		list.Text = ClaimNotice(people.NewCode(tx, people.Claim, o.Caller))
	case len(lines) == 0:
		list.Text = "Nobody is waiting. /invite, in a chat, makes an invitation."
	default:
		list.Text = strings.Join(lines, "\n") + "\n\n`brolly pair ID` lets one in, and `brolly pair --refuse ID` keeps one out."
	}
	return list, nil
}

// ClaimNotice says what to do with a claim code.
func ClaimNotice(code string) string {
	return "The bot has no owner yet. Send it this code in a private message, within a day: " + code
}

// ClaimCode returns the code that makes its first sender the owner, or "" if the bot has one.
func (d *Daemon) ClaimCode() (code string, err error) {
	if unowned, err := store.Read(d.DB, d.People.NeedsOwner); err != nil || !unowned {
		return "", err
	}
	err = d.DB.Write(func(tx *store.Tx) { code = people.NewCode(tx, people.Claim, chat.Caller{}) })
	return code, err
}

// scopeOf finds the scope of a person or a group, by their id on a platform.
func (d *Daemon) scopeOf(tx *store.Tx, whose api.Whose) (scope.ID, error) {
	if s := cmp.Or(scope.ID(whose), scope.Owner); s == scope.Owner || s == scope.Household {
		return s, nil
	}
	switch found := d.People.ScopesWithID(tx, string(whose)); {
	case len(found) > 1:
		return "", fmt.Errorf("the id %q means different people on two platforms; write it as /people shows it, with its platform", whose)
	case len(found) == 0 || found[0] == "":
		return "", fmt.Errorf("nobody with the id %q has used the bot; /people lists the ids", whose)
	default:
		return found[0], nil
	}
}
