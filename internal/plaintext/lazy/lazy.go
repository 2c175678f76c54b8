// Package lazy compiles a regular expression when it is first used. brolly has hundreds, and a home uses few of them,
// so compiling them all at the start would cost megabytes.
package lazy

import (
	"regexp"
	"strings"
	"sync"

	"brolly/internal/plaintext/han"
)

// Regexp has the commonest methods of regexp.Regexp. Compiled gives the others.
type Regexp struct{ Compiled func() *regexp.Regexp }

// Compile returns a pattern that panics at its first use if it is malformed. Inlining it would copy its closures into
// the program once for each pattern.
//
//go:noinline
func Compile(pattern string) *Regexp {
	return &Regexp{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

// CompileWords is Compile for a pattern whose simplified Chinese also matches traditional. What it finds is as it was
// typed, so pass that through han.Fold to compare it. The pattern must not have a Chinese character at the end of a
// range, or a class such as [:alpha:].
//
//go:noinline
func CompileWords(pattern string) *Regexp {
	return &Regexp{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(inEitherScript(pattern)) })}
}

func inEitherScript(pattern string) string {
	var out strings.Builder
	var inClass, escaped bool
	for _, r := range pattern {
		if !escaped && (r == '[' || r == ']') {
			inClass = r == '['
		}
		escaped = !escaped && r == '\\'
		if others := han.Variants(r); others == "" || inClass {
			out.WriteString(string(r) + others)
		} else {
			out.WriteString("[" + string(r) + others + "]")
		}
	}
	return out.String()
}

func (r *Regexp) MatchString(text string) bool {
	return r.Compiled().MatchString(text)
}

func (r *Regexp) Match(text []byte) bool {
	return r.Compiled().Match(text)
}

func (r *Regexp) FindString(text string) string {
	return r.Compiled().FindString(text)
}

func (r *Regexp) FindStringIndex(text string) []int {
	return r.Compiled().FindStringIndex(text)
}

func (r *Regexp) FindStringSubmatch(text string) []string {
	return r.Compiled().FindStringSubmatch(text)
}

func (r *Regexp) FindStringSubmatchIndex(text string) []int {
	return r.Compiled().FindStringSubmatchIndex(text)
}

func (r *Regexp) FindSubmatch(text []byte) [][]byte {
	return r.Compiled().FindSubmatch(text)
}

func (r *Regexp) FindIndex(text []byte) []int {
	return r.Compiled().FindIndex(text)
}

func (r *Regexp) FindAllString(text string, n int) []string {
	return r.Compiled().FindAllString(text, n)
}

func (r *Regexp) FindAllStringIndex(text string, n int) [][]int {
	return r.Compiled().FindAllStringIndex(text, n)
}

func (r *Regexp) FindAllStringSubmatch(text string, n int) [][]string {
	return r.Compiled().FindAllStringSubmatch(text, n)
}

func (r *Regexp) FindAllStringSubmatchIndex(text string, n int) [][]int {
	return r.Compiled().FindAllStringSubmatchIndex(text, n)
}

func (r *Regexp) ReplaceAllString(text, with string) string {
	return r.Compiled().ReplaceAllString(text, with)
}

func (r *Regexp) ReplaceAllLiteralString(text, with string) string {
	return r.Compiled().ReplaceAllLiteralString(text, with)
}

func (r *Regexp) ReplaceAllStringFunc(text string, with func(string) string) string {
	return r.Compiled().ReplaceAllStringFunc(text, with)
}

func (r *Regexp) Split(text string, n int) []string {
	return r.Compiled().Split(text, n)
}
