package config

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"brolly/internal/plaintext/lazy"
)

// Variable is a value that stands for the .env variable of that name.
type Variable string

// Secret stores a value in .env, replacing any of the same name, and returns the variable to use in config.yaml.
// An empty value stores nothing.
func (d *Draft) Secret(name, value string) Variable {
	if value == "" {
		return ""
	}
	name = variableName(name)
	if outer := os.Getenv(name); outer != "" && outer != value { // the environment would override .env
		name = "BROLLY_" + name
	}
	spellings := []string{name + "=" + value, name + "='" + value + "'", name + "=" + strconv.Quote(value)}
	fitting := slices.IndexFunc(spellings, func(line string) bool {
		env, _ := parseEnv("", line) // one that does not parse does not fit
		return env[name] == value
	})
	if fitting < 0 {
		d.err = cmp.Or(d.err, fmt.Errorf("the value for %s cannot be written in .env; copy it again, by itself", name))
		return ""
	}
	defines := lazy.Compile(lineDefining(name))
	if !defines.MatchString(d.env) {
		d.env = strings.TrimRight(d.env, "\n") + "\n" + name + "="
	}
	d.env = strings.Trim(defines.ReplaceAllLiteralString(d.env, spellings[fitting]), "\n") + "\n"
	return Variable(name)
}

// lineDefining is a pattern for the line of .env that sets a variable.
func lineDefining(name string) string { return `(?m)^[ \t]*(?i:export[ \t]+)?` + name + `[ \t]*=.*` }

// NewSecret is like Secret, but adds a number to the name if the name already holds a different value.
func (d *Draft) NewSecret(name, value string) Variable {
	env, _ := parseEnv("", d.env) // Config reports any error
	free := variableName(name)
	holdsOther := func(name string) bool { return env[name] != "" && env[name] != value }
	for n := 2; holdsOther(free) || holdsOther("BROLLY_"+free); n++ {
		free = variableName(name) + "_" + strconv.Itoa(n)
	}
	return d.Secret(free, value)
}

// DropSecrets removes from .env the variables that an earlier draft used and this one does not.
func (d *Draft) DropSecrets(earlier *Draft) {
	still := d.variablesUsed()
	for _, name := range earlier.variablesUsed() {
		if !slices.Contains(still, name) {
			d.env = lazy.Compile(lineDefining(name)+`\n?`).ReplaceAllString(d.env, "")
		}
	}
}

// variablesUsed names, in capitals, the variables that either file refers to on a line that is not a comment.
func (d *Draft) variablesUsed() (names []string) {
	for line := range strings.Lines(d.text + "\n" + d.env) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for _, match := range braces.FindAllStringSubmatch(line, -1) {
			names = append(names, strings.ToUpper(match[1]))
		}
	}
	return names
}

func variableName(name string) string {
	name = lazy.Compile(`\W`).ReplaceAllString(strings.ToUpper(name), "_")
	return lazy.Compile(`^\d|^$`).ReplaceAllString(name, "_$0")
}
