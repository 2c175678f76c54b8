package config

import (
	"slices"
	"strings"

	"brolly/internal/chat"
	"brolly/internal/plaintext/lazy"
)

// Channel is a platform's driver, with what the rest of brolly reads of its section.
type Channel struct {
	chat.Settings
	Driver chat.Driver
}

// Channels lists every platform, on or off.
//
//go:noinline
func (c *Config) Channels() (all []Channel) {
	for _, driver := range c.Drivers {
		all = append(all, Channel{driver.Settings(), driver})
	}
	return all
}

// ChannelsOn lists the platforms that have an account.
func (c *Config) ChannelsOn() []Channel {
	return slices.DeleteFunc(c.Channels(), func(channel Channel) bool { return !channel.On() })
}

// Channel returns a platform's settings, or the zero Channel if there is no such platform.
//
//go:noinline
func (c *Config) Channel(platform chat.Platform) Channel {
	for _, channel := range c.Channels() {
		if channel.Platform == platform {
			return channel
		}
	}
	return Channel{}
}

// webMember matches the id of a member in the web app, which has no section of its own.
var webMember = lazy.Compile(`^web:p\d+$`)

// checkWhose checks the value of a "for" key. If an id has no platform in front, it adds the platform whose
// section lists that id, if any does.
func (d *decoder) checkWhose(s setting) error {
	id := s.String()
	if word := strings.ToLower(id); word == "owner" || word == "household" || webMember.MatchString(word) {
		s.SetString(word)
		return nil
	}
	channels := d.config.Channels()
	prefix, rest, _ := strings.Cut(id, ":")
	given := d.config.Channel(chat.Platform(strings.ToLower(prefix)))
	if given.Driver != nil {
		channels, id = []Channel{given}, rest
	}
	var meanings []string
	valid := false
	for _, c := range channels {
		if given.Driver == nil && c.Platform.Traits().Personal {
			continue // any word would pass for one of its ids
		}
		valid = valid || c.Driver.CheckID("user", id) == nil || c.Driver.CheckID("group", id) == nil
		if id == c.Owner {
			meanings = append(meanings, "owner")
		} else if given.Driver != nil || slices.Contains(c.Allow, id) || slices.Contains(c.Groups, id) {
			meanings = append(meanings, string(c.Platform)+":"+id)
		}
	}
	switch meanings = slices.Compact(meanings); {
	case !valid:
		return d.fail(s.path, "expected owner, household, or the id of a person or a group; /whoami shows it")
	case len(meanings) > 1:
		return d.fail(s.path, "more than one platform has this id; write "+strings.Join(meanings, " or "))
	case len(meanings) == 1:
		s.SetString(meanings[0])
	}
	return nil
}

// checkMember checks the "for" of an account that talks to one person.
func (d *decoder) checkMember(s setting) error {
	if err := d.checkWhose(s); err == nil {
		platform, id, _ := strings.Cut(s.String(), ":")
		driver := d.config.Channel(chat.Platform(platform)).Driver
		if platform == "owner" || webMember.MatchString(s.String()) || driver != nil && driver.CheckID("user", id) == nil {
			return nil
		}
	}
	section, _, _ := strings.Cut(s.path, ".")
	return d.fail(s.path, `expected owner, a member's id such as "telegram:1002", or "`+section+`:NAME" for somebody who has no other chat`)
}

// checkOneEach checks that no person has two accounts on a platform, and that no two people share one.
func (d *decoder) checkOneEach() error {
	for _, c := range d.config.Channels() {
		for i, login := range c.Accounts {
			clashes := func(other chat.Login) bool { return other.Name == login.Name || other.Secret == login.Secret }
			if c.Platform.Traits().Personal && slices.ContainsFunc(c.Accounts[:i], clashes) {
				return d.fail(indexed(string(c.Platform)+".accounts", i), "an earlier account has the same person or the same secret; each person needs one of their own, named by for")
			}
		}
	}
	return nil
}
