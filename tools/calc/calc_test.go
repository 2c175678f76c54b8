package calc

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

var answers = map[string]string{
	"0.1+0.2": "0.3", "19.99*3": "59.97", "1/3*3": "1", "1/8": "0.125", "2+3*4": "14", "(2+3)*4": "20", "10-3-2": "5",
	"100/10/5": "2", "010+1": "11", ".5+5.": "5.5", "1+1=": "2", "-0": "0", "--3": "3", "2*-3": "-6", "+4": "4",
	"2^10": "1024", "2**3**2": "512", "-2^2": "-4", "(-2)^2": "4", "2^-2": "0.25", "0^0": "1", "0^0.5": "0", "1^999999999999": "1",
	"2^100": "1267650600228229401496703205376", "8^(2/3)": "4", "(-8)^(1/3)": "-2", "(-8)^(2/3)": "4", "4^-0.5": "0.5",
	"17 mod 5": "2", "-1 MOD 3": "2", "5.5 mod 2": "1.5", "17 % 5": "2", "17%5": "2", "17 % -5": "-3",

	"200*15%": "30", "15%*200": "30", "15% of 200": "30", "200+15%": "230", "200-15%": "170", "10%+5%": "0.15",
	"100+100*15%": "115", "80*(1-25%)": "60", "50%": "0.5", "50 %": "0.5", "10% - 3": "-2.9", "(100+10%)+10%": "121",

	"sqrt(16)": "4", "SQRT(0.25)": "0.5", "sqrt(0)": "0", "abs(-3.5)": "3.5", "floor(-1.5)": "-2", "ceil(1.01)": "2", "ceil(-1.5)": "-1",
	"round(2.5)": "3", "round(-2.5)": "-3", "round(1.005, 2)": "1.01", "round(1234,-2)": "1200", "round(sqrt(2),3)": "1.414",
	"min(3,1,2)": "1", "max(1, 2.5)": "2.5", "floor(sqrt(2)^2)": "2", "ceil(sqrt(3)^2)": "3",

	"1.5e3": "1500", "2E-3": "0.002", "1e-50": "1e-50", "１２．５×（３＋１）": "50", "10÷4−1": "1.5", "max（１，２）": "2", "２００＊１５％": "30",
	"1,234.50*2": "2469", "1,000,000/4": "250000", "sqrt(1,024)": "32", "max(100,200,300)": "300", "max((1,000), 5)": "1000",

	"1/3": "0.333333333333333 (rounded)", "-200/3": "-66.6666666666667 (rounded)", "sqrt(2)": "1.4142135623731 (rounded)",
	"sqrt(2)^2": "2 (rounded)", "sqrt(2)^2-2": "0 (rounded)", "10^0.3": "1.99526231496888 (rounded)",
	"1e-900^0.25": "1e-225", "(7^0.123)^(1000/123)-7": "0 (rounded)", "0.3^1.7": "0.12915348607498 (rounded)",
	"1e15/3": "333333333333333.3333 (rounded)", "1e40/3": "3.33333333333333e39 (rounded)", "1e-9/3": "3.33333333333333e-10 (rounded)",
	"round(300000*(0.06/12)/(1-(1+0.06/12)^-360), 2)": "1798.65", "round(1000*(1+0.05/365)^(365*30), 2)": "4481.23",
}

var refusals = map[string]string{
	" ": "empty", "1/0": "position 2: division by zero", "5 mod 0": "position 3: division by zero", "0^-1": "division by zero",
	"2+": "position 3: expected a number but found the end", "(1+2": "close the '(' at position 1", "1+2)": "position 4",
	"1 000": "position 3: expected an operator", "2(3)": "position 2", "1.2.3": "position 4", "5²": "found '²'", "１＋元": "position 3",
	"0x10": "position 2", "os.exit(1)": `unknown name "os"`, "sqrt 4": "'(' after sqrt", "sqrt(-1)": "no real square root",
	"min(1)": "min(a, b, ...)", "round(1, 2, 3)": "round(x, decimals)", "round(1, 0.5)": "whole number", "round(1, 99)": "-40 to 40",
	"1,5": "position 2: this comma", "0,125": "comma", "1234,567": "comma", "1,23,456": "comma", "1.234,56": "comma", "1,2345": "comma",
	"max(1,000)": "thousands or arguments", "round(1,234.5, 1)": "thousands or arguments", "max(1,500, 2)": "thousands or arguments",
	"100+10%+8%": "add up or compound", "15% 200": "expected an operator", "sqrt(2)*1e80 mod 7": "too large for its remainder",
	"9^9^9": "position 2: the number is out of range", "9^9^9^9": "out of range", "0.1^99999": "out of range", "2^1e30": "exponent",
	"1e999999999": "out of range", "1e-99999999999999999999": "out of range", "1e600*1e600": "position 6",
	strings.Repeat("(", 60) + "1": "nested more than 50", strings.Repeat("-", 99) + "1": "nested", strings.Repeat("1+", 501): "1000 characters",
}

func TestExpressionsGiveTheirExactOrRoundedValues(t *testing.T) {
	for expression, want := range answers {
		if got, err := Eval(expression); got != want || err != nil {
			t.Errorf("%s = %q, %v; want %s", expression, got, err, want)
		}
	}
}

func TestRefusalsNameThePositionAndCause(t *testing.T) {
	for expression, want := range refusals {
		if got, err := Eval(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s = %q, %v; want an error with %q", expression, got, err, want)
		}
	}
}

func TestBillsAgreeWithWholeCents(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		expression, total := "0", int64(0)
		for range 1 + random.IntN(20) {
			cents, count := random.Int64N(1e9), random.Int64N(41)-20
			expression += fmt.Sprintf(" + %d.%02d*%d", cents/100, cents%100, count)
			total += cents * count
		}
		if got, err := Eval(expression); got != trimZeros(big.NewRat(total, 100).FloatString(2)) {
			t.Fatalf("%s = %q, %v; want %d cents", expression, got, err, total)
		}
	}
}

func FuzzEval(f *testing.F) {
	for _, table := range []map[string]string{answers, refusals} {
		for expression := range table {
			f.Add(expression)
		}
	}
	f.Fuzz(func(t *testing.T, expression string) {
		result, err := Eval(expression)
		if err != nil || len(result) > longestExpression {
			return
		}
		shown, rounded := strings.CutSuffix(result, " (rounded)")
		again, err := Eval(shown)
		if !rounded && again != shown || err != nil && !strings.HasSuffix(shown, "e1001") {
			t.Errorf("%q = %q, which reads back as %q, %v", expression, result, again, err)
		}
	})
}

func BenchmarkEval(b *testing.B) {
	for name, expression := range map[string]string{
		"bill": "19.99*3+15%", "tower": "9^9^9", "costliest": strings.Repeat("2^.1+", 199) + "1",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = Eval(expression)
			}
		})
	}
}
