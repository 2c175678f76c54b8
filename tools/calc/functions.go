package calc

import (
	"errors"
	"math/big"
	"slices"
)

type function struct {
	usage       string
	least, most int // arguments
	apply       func(args []number) (number, error)
}

func lookUp(name string) (function, bool) {
	unary := func(apply func(number) number) (function, bool) {
		return function{name + "(x)", 1, 1, func(args []number) (number, error) { return apply(args[0]), nil }}, true
	}
	switch name {
	case "abs":
		return unary(abs)
	case "floor":
		return unary(floor)
	case "ceil":
		return unary(func(n number) number { return floor(n.negated()).negated() })
	case "sqrt":
		return function{"sqrt(x)", 1, 1, func(args []number) (number, error) { return raise(args[0], half()) }}, true
	case "round":
		return function{"round(x) or round(x, decimals)", 1, 2, round}, true
	case "min", "max":
		return function{name + "(a, b, ...)", 2, longestExpression, func(args []number) (number, error) {
			pick := slices.MinFunc[[]number]
			if name == "max" {
				pick = slices.MaxFunc[[]number]
			}
			picked := pick(args, func(a, b number) int { return a.Cmp(b.Rat) })
			picked.percent = false
			return picked, nil
		}}, true
	}
	return function{}, false
}

func half() number { return number{Rat: big.NewRat(1, 2)} }

func abs(n number) number { return number{Rat: new(big.Rat).Abs(n.Rat), inexact: n.inexact} }

func round(args []number) (number, error) {
	n, decimals := args[0], whole(0)
	if len(args) == 2 {
		decimals = args[1]
	}
	if !decimals.IsInt() || abs(decimals).Cmp(whole(shownDecimals).Rat) > 0 {
		return number{}, errors.New("round takes a whole number of decimals from -40 to 40")
	}
	scale, err := raise(whole(10), decimals)
	if err != nil {
		return number{}, err
	}
	scaled := abs(n)
	scaled.Mul(scaled.Rat, scale.Rat).Add(scaled.Rat, half().Rat)
	rounded := floor(scaled)
	if n.Sign() < 0 {
		rounded = rounded.negated()
	}
	return divide(rounded, scale)
}
