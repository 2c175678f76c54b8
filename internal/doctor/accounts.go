package doctor

import (
	"context"
	"errors"
	"fmt"

	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/secret"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/tools"
)

// Lender returns the connected accounts, from whichever process holds the home.
type Lender func(context.Context) ([]accounts.Loan, error)

// borrow leaves a home that has no accounts unopened, so that the check of its database finds it as it was.
func (e *checker) borrow(ctx context.Context, lend Lender) ([]accounts.Loan, error) {
	if lend == nil || !store.Expected(e.home) {
		return nil, nil
	}
	db, err := store.Open(store.Path(e.home), 0)
	some := errors.Is(err, store.ErrLocked)
	if err == nil {
		some, _ = store.Read(db, func(tx *store.Tx) bool { return len(accounts.All(tx)) > 0 }) // that check reports damage
		db.Close()
	}
	if !some {
		return nil, nil
	}
	return lend(ctx)
}

// keepLoans puts the owner's working accounts in the scratch database, where the features find them.
func keepLoans(scratch *store.DB, loans []accounts.Loan, secrets *secret.Redactor) error {
	borrowed := &accounts.Store{DB: scratch, Secrets: secrets}
	return scratch.Write(func(tx *store.Tx) {
		for _, loan := range loans {
			if loan.Scope == scope.Owner && !loan.Dead && loan.Problem == "" {
				borrowed.Put(tx, loan.Account)
			}
		}
	})
}

// accountChecks says how each of the owner's accounts stands, and each member's that is a chat or has stopped. It
// only counts the members' others.
func accountChecks(loans []accounts.Loan) (checks []check) {
	var others int
	for _, loan := range loans {
		detail := "connected"
		if loan.Scope != scope.Owner && !loan.Dead && !chat.Platform(loan.Kind).Traits().Personal {
			others++
			continue
		} else if loan.Grant != nil {
			detail = "its sign-in works"
		}
		checks = append(checks, settled(loanName(loan), detail, loanProblem(loan)))
	}
	if others > 0 {
		return append(checks, settled("members' accounts", fmt.Sprintf("%d connected", others), nil))
	}
	return checks
}

// stoppedParts has the self-test name each account that is known not to work. Nothing is asked of its service.
func stoppedParts(loans []accounts.Loan) (parts []part) {
	for _, loan := range loans {
		if problem := loanProblem(loan); problem != nil {
			step := tools.Step{Name: "sign in", Run: func(context.Context) (string, error) { return "", problem }}
			trial := tools.Trial{Plan: "send nothing, since it is known not to work", Steps: []tools.Step{step}}
			parts = append(parts, part{loanName(loan), fmt.Sprintf("account %d (%s)", len(parts)+1, loan.Kind), trial})
		}
	}
	return parts
}

func loanName(loan accounts.Loan) string {
	if loan.Scope == scope.Owner {
		return "account " + loan.Name
	}
	return fmt.Sprintf("%s of %s", loan.Kind, loan.Member)
}

const errLapsed = tools.Mismatch("it needs a new sign-in")

// loanProblem says why an account does not work, if that is so. A member's is only a warning.
func loanProblem(loan accounts.Loan) error {
	switch isOwners := loan.Scope == scope.Owner; {
	case loan.Dead && isOwners:
		return fmt.Errorf("%w; run `brolly connect %s`", errLapsed, loan.Name)
	case loan.Dead:
		command := accounts.Command(string(loan.Kind), loan.MemberID)
		return warn("%w; they send /connect in a private chat, or you run `%s` with them", errLapsed, command)
	case loan.Problem == "":
		return nil
	case isOwners:
		return errors.New(loan.Problem)
	}
	return warn("%s", loan.Problem)
}
