package schedules

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/workspace"
)

const (
	heartbeatFile     = "HEARTBEAT.md"
	maxChecklistBytes = 8000
)

// AcceptAction is the action of the button that accepts a checklist as shown. Its argument is for Accept.
const AcceptAction queue.Action = "accept checklist"

// checklist reads the one beside MEMORY.md, or else the one in the workspace, which can be written from a chat.
func (s *Scheduler) checklist(in scope.ID) (text string, own bool, err error) {
	if text, err = plaintext.ReadFile(filepath.Join(in.Dir(s.Home), heartbeatFile)); err != nil || text != "" {
		return text, true, err
	}
	text, _ = workspace.New(in.Workspace(s.Home), 0).Read(heartbeatFile, 1, 0) // there may be none
	own, err = store.Read(s.DB, func(tx *store.Tx) bool {
		return workspace.Marks{Scope: in, Dir: in.Workspace(s.Home)}.Own(tx, heartbeatFile)
	})
	return text, own, err
}

// heartbeat follows the checklist, if it is own words or has been accepted. An empty one costs nothing.
func (s *Scheduler) heartbeat(j Job, task queue.Task, lang say.Lang) (found finding) {
	checklist, own, err := s.checklist(j.Caller.Scope)
	if found.Err = err; err != nil || !hasItems(checklist) {
		return found
	}
	checklist = plaintext.Head(checklist, maxChecklistBytes)
	digest := fmt.Sprintf("%.16x", sha256.Sum256([]byte(checklist)))
	if !own && digest != j.Checklist {
		return s.askAboutChecklist(j, checklist, digest, lang)
	}
	task.Silent, task.Own = true, true
	task.Prompt = "Go through this checklist.\n\n" + checklist
	found.task = &task
	found.keep = func(tx *store.Tx) { _, _ = s.adoptChecklist(tx, j.Caller.Scope, j.ID, digest) } // Check has found the job
	return found
}

// askAboutChecklist asks at most once a day.
func (s *Scheduler) askAboutChecklist(j Job, checklist, digest string, lang say.Lang) (found finding) {
	asked := sighting{Items: []string{digest, time.Now().Format(time.DateOnly)}}
	last, err := s.lastSighting(j)
	if found.Err = err; err != nil || slices.Equal(last.Items, asked.Items) {
		return found
	}
	found.keep = keeping(j, asked)
	found.Message = queue.Text(say.ChecklistAsk.In(lang)).WithCode(plaintext.Visible(checklist))
	found.Message.Offer = queue.Ask(
		queue.Choice{Label: say.ApprovalAllow.In(lang), Action: AcceptAction, Arg: fmt.Sprint(j.ID, " ", digest), Word: "approve"},
		queue.Choice{Label: say.ApprovalDeny.In(lang), Action: queue.Dismiss, Word: "deny"})
	return found
}

// adoptChecklist has a heartbeat follow a checklist from now on. The grants that were given for another end.
func (s *Scheduler) adoptChecklist(tx *store.Tx, in scope.ID, id uint64, digest string) (Job, error) {
	j, err := Get(tx, in, id)
	if err == nil && j.Checklist != digest {
		j.Checklist, j.Grants = digest, nil
		s.save(tx, j, j)
	}
	return j, err
}

// Accept carries out a press of the button under a checklist, and words the result.
func (s *Scheduler) Accept(tx *store.Tx, by chat.Caller, arg string) (string, error) {
	var id uint64
	var digest string
	if _, err := fmt.Sscan(arg, &id, &digest); err != nil {
		return "", err
	}
	j, err := s.adoptChecklist(tx, by.Scope, id, digest)
	return s.Receipt(j, by, s.People.For(tx, by)), err
}

func hasItems(checklist string) bool {
	for line := range strings.Lines(checklist) {
		line = strings.Trim(line, " \t\r\n-*[]")
		if line != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "<!--") {
			return true
		}
	}
	return false
}
