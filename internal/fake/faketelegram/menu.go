package faketelegram

import (
	"net/http"
	"regexp"
	"unicode/utf8"
)

const (
	maxCommands    = 100
	maxDescription = 256
)

var commandName = regexp.MustCompile(`^[a-z0-9_]{1,32}$`)

type command struct {
	Name        string `json:"command"`
	Description string `json:"description"`
}

// Menu lists the names in the default command menu.
func (s *Server) Menu() (names []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.menus[""] {
		names = append(names, c.Name)
	}
	return names
}

// MenuDescriptions lists the descriptions in the menu for a language code, or
// for "" in the default menu.
func (s *Server) MenuDescriptions(language string) (descriptions []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.menus[language] {
		descriptions = append(descriptions, c.Description)
	}
	return descriptions
}

func (s *Server) setMenu(r *http.Request) *refusal {
	commands, refused := parse[[]command](r, "commands")
	language := r.FormValue("language_code")
	switch {
	case refused != nil:
		return refused
	case len(commands) > maxCommands:
		return badRequest("BOT_COMMANDS_TOO_MUCH")
	case language != "" && len(language) != 2:
		return badRequest("invalid language code specified")
	}
	for _, c := range commands {
		if !commandName.MatchString(c.Name) {
			return badRequest("BOT_COMMAND_INVALID")
		}
		if c.Description == "" || utf8.RuneCountInString(c.Description) > maxDescription {
			return badRequest("BOT_COMMAND_DESCRIPTION_INVALID")
		}
	}
	s.menus[language] = commands
	return nil
}
