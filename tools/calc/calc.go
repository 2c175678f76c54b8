// Package calc evaluates arithmetic with exact fractions, so that money adds up.
package calc

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
	"unicode/utf8"
)

const (
	longestExpression = 1000 // characters
	deepestNesting    = 50
	mostDigits        = 1000 // numbers lie between 1e-1000 and 1e1000 in size, or are 0

	shownDigits   = 15 // significant, of a rounded result
	shownDecimals = 40 // at most, of an exact one
)

// Eval returns the value of an expression as a decimal. One that could not be
// written exactly ends in " (rounded)". Errors are worded for a model.
//
// It reads + - * / ^ (or **), mod, parentheses, sqrt, abs, round, floor, ceil,
// min and max. A percentage is a hundredth, except that one added to or taken
// from an amount is a share of that amount: 200+15% is 230. Halves round away
// from zero, and mod has the sign of its divisor.
func Eval(expression string) (string, error) {
	if utf8.RuneCountInString(expression) > longestExpression {
		return "", fmt.Errorf("the expression is over %d characters; work it out in parts", longestExpression)
	}
	text := strings.TrimRight(strings.Map(plain, expression), " =")
	if text == "" {
		return "", errors.New("the expression is empty; give one such as (12.5 + 3) * 4")
	}
	p := &parser{text: []rune(text)}
	result, err := p.sum()
	if err != nil {
		return "", err
	}
	if p.peek() != end {
		return "", p.unexpected("an operator")
	}
	return result.String(), nil
}

// plain maps each character to its ASCII form, one for one, so that errors give the right positions. NFKC would
// not do: it turns 5² into 52.
func plain(r rune) rune {
	switch {
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	case strings.ContainsRune("×✕⋅", r):
		return '*'
	case r == '÷':
		return '/'
	case r == '−' || r == '–':
		return '-'
	case strings.ContainsRune("\t\r\n\u00a0\u3000", r):
		return ' '
	}
	return r
}

func (n number) String() string {
	decimals, terminates := n.FloatPrec()
	if !n.inexact && terminates && decimals <= shownDecimals {
		return n.FloatString(decimals)
	}
	var text string
	if size := n.size(); size < -7 || size >= 30 {
		mantissa, exponent, _ := strings.Cut(n.float().Text('e', shownDigits-1), "e")
		text = trimZeros(mantissa) + "e" + strings.TrimPrefix(exponent, "+")
	} else {
		text = trimZeros(n.FloatString(max(shownDigits-1-size, 4))) // a large sum keeps its cents
	}
	if shown, _ := new(big.Rat).SetString(text); n.inexact || shown.Cmp(n.Rat) != 0 {
		text += " (rounded)"
	}
	return text
}

func trimZeros(decimal string) string {
	return strings.TrimSuffix(strings.TrimRight(decimal, "0"), ".")
}
