package rights

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"brolly/internal/chat"
)

// where words the chats in which a role may take an action in some work.
func where(t *testing.T, role chat.Role, action Action, work Place) string {
	var allowed Place
	for _, kind := range []Place{Private, ClosedGroup, OpenGroup, ClosedHouseholdGroup, OpenHouseholdGroup} {
		if (Seat{role, kind | work}).May(action) {
			allowed |= kind
		}
	}
	words, named := map[Place]string{0: "no", chats: "yes", Private: "in private", groups: "in groups", openGroups: "in open groups",
		Private | householdGroups: "in private and household groups"}[allowed]
	if !named {
		t.Errorf("%s may %s in chats that have no name: %b", role, action, allowed)
	}
	return words
}

// row words all that the table says of an action.
func row(t *testing.T, action Action) string {
	var cells string
	var works []string
	for i, work := range []Place{Conversation, Task, SubAgent} {
		var roles []string
		for _, role := range []chat.Role{chat.Owner, chat.Member, chat.Guest, chat.Stranger} {
			roles = append(roles, where(t, role, action, work))
		}
		if here := strings.Join(roles, " | "); here != "no | no | no | no" {
			if cells = cmp.Or(cells, here); cells != here {
				t.Errorf("%s has other roles in other work", action)
			}
			works = append(works, []string{"conversations", "tasks", "sub-agents"}[i])
		}
	}
	return cells + " | " + strings.Join(works, ", ")
}

// The manual is the test's expectation, so a right cannot change without someone writing that down.
func TestTheManualShowsEveryCellOfTheTable(t *testing.T) {
	page, err := os.ReadFile("../../../docs/rights.md")
	if err != nil {
		t.Fatal(err)
	}
	documented := map[Action]string{}
	for _, line := range regexp.MustCompile(`(?m)^\| (Commands|Tools|Buttons|To): (.*?) \| (.*) \|$`).FindAllStringSubmatch(string(page), -1) {
		for name := range strings.SplitSeq(strings.ReplaceAll(line[2], "`", ""), ", ") {
			documented[map[string]Action{"Commands": Action(name), "Tools": Tool(name), "Buttons": Button(name), "To": Action(name)}[line[1]]] = line[3]
		}
	}
	for action := range table {
		if got := row(t, action); documented[action] != got {
			t.Errorf("%s: the table says %q, and docs/rights.md %q", action, got, documented[action])
		}
		delete(documented, action)
	}
	if len(documented) > 0 {
		t.Errorf("docs/rights.md has actions that the table lacks: %v", documented)
	}
}

func TestWhatHasNoRowOrNoPlaceIsRefused(t *testing.T) {
	if (Seat{chat.Owner, Private | Conversation}).May(Tool("new_tool")) || (Seat{Role: chat.Owner}).May(Command("help")) {
		t.Error("it was allowed")
	}
}

// Each tool's name and each button's action is found in the source, whether or not this config would offer it.
func TestEveryToolAndButtonHasARow(t *testing.T) {
	tool := regexp.MustCompile(`tools\.Spec\[.*?\]\{\s*Name: +"(\w+)"|searchTool += "(\w+)"`)
	button := regexp.MustCompile(`\w +(?:queue\.)?Action = "([\w ]+)"`)
	declared := map[Action]bool{}
	err := fs.WalkDir(os.DirFS("../../.."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || path.Dir(name) == "internal/people/rights" {
			return err
		}
		source, err := os.ReadFile("../../../" + name)
		named := tool.FindAllStringSubmatch(string(source), -1)
		if specs := strings.Count(string(source), "tools.Spec["); specs > len(named) {
			t.Errorf("%s has a tool whose name does not come first in its Spec", name)
		}
		for _, found := range named {
			declared[Tool(found[1]+found[2])] = true
		}
		for _, found := range button.FindAllStringSubmatch(string(source), -1) {
			declared[Button(found[1])] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for action := range table {
		if !declared[action] && (strings.HasPrefix(string(action), "tool ") || strings.HasPrefix(string(action), "button ")) {
			t.Errorf("there is no %s", action)
		}
		delete(declared, action)
	}
	if len(declared) > 0 {
		t.Errorf("these have no row in the table: %v", declared)
	}
}
