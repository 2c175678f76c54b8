package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"brolly/internal/chat"
	"brolly/internal/plaintext"
)

// Draft is config.yaml and .env with changes that are not saved yet. A change rewrites only the top-level section
// that it is in, and keeps the comments. Copying a Draft gives an independent one.
type Draft struct {
	home, text, env string
	drivers         []chat.Driver
	// err is the first change that could not be made.
	err error
}

// Fields is the keys and values of a section, in order. A field whose value is empty is not written.
type Fields []Field

// Field is a key and its value: a text, a Variable, a number, a bool, Fields, or a list of texts or of Fields.
type Field struct {
	Key   string
	Value any
}

// Edit starts a draft of a home's files.
func Edit(home string, drivers []chat.Driver) (*Draft, error) {
	d := &Draft{home: home, drivers: drivers}
	var textErr, envErr error
	d.env, envErr = readText(d.envPath())
	d.text, textErr = readText(d.path())
	return d, cmp.Or(envErr, textErr)
}

func (d *Draft) path() string    { return filepath.Join(d.home, "config.yaml") }
func (d *Draft) envPath() string { return filepath.Join(d.home, ".env") }

// Differs reports whether two drafts would save different files.
func (d *Draft) Differs(other *Draft) bool { return d.text != other.text || d.env != other.env }

// Save checks the draft and writes the files that it changes.
func (d *Draft) Save() error {
	saved, err := Edit(d.home, d.drivers)
	if err == nil {
		_, err = d.Config()
	}
	if err == nil && d.env != saved.env {
		err = plaintext.WriteFile(d.envPath(), d.env)
	}
	if err == nil && d.text != saved.text {
		err = plaintext.WriteFile(d.path(), d.text)
	}
	return err
}

// WithoutLine returns a draft's error without its file and line, since the draft has not been saved.
func WithoutLine(err error) string {
	_, problem, _ := strings.Cut(err.Error(), ".yaml line ")
	return cmp.Or(strings.TrimLeft(problem, "0123456789: "), err.Error())
}

// Literal reports whether a text is one line that holds no variable, in any spelling.
func Literal(text string) bool {
	return !strings.Contains(text, "${") && !strings.Contains(text, "\n") && !strings.ContainsFunc(text, isNotText)
}

// Set sets the key at a path. The value may have any type that a Field's may.
func (d *Draft) Set(value any, path ...string) {
	d.change(path[0], func(node *yaml.Node) {
		for _, key := range path[1:] {
			node = member(node, key)
		}
		overlay(node, toNode(value))
	})
}

// Unset empties the key at a path, which gives it its default.
func (d *Draft) Unset(path ...string) { d.Set(nil, path...) }

// Add adds an item at the end of a top-level list.
func (d *Draft) Add(list string, item Fields) {
	d.changeList(list, func(all []*yaml.Node) []*yaml.Node { return append(all, toNode(item)) })
}

// Amend changes some keys of the nth item of a top-level list.
func (d *Draft) Amend(list string, n int, changes Fields) {
	d.changeList(list, func(all []*yaml.Node) []*yaml.Node {
		overlay(all[n], toNode(changes))
		return all
	})
}

// Remove removes the nth item of a top-level list.
func (d *Draft) Remove(list string, n int) {
	d.changeList(list, func(all []*yaml.Node) []*yaml.Node { return slices.Delete(all, n, n+1) })
}

// PreferModel makes the nth model the default, and changes some of its keys.
func (d *Draft) PreferModel(n int, changes Fields) {
	d.changeList("models", func(all []*yaml.Node) []*yaml.Node {
		model := all[n]
		overlay(model, toNode(changes))
		return slices.Insert(slices.Delete(all, n, n+1), 0, model)
	})
}

// Lead makes the nth item of a section's list the first, which is the one that Set changes. A negative n adds a new one.
func (d *Draft) Lead(section, list string, n int) {
	d.change(section, func(node *yaml.Node) {
		editList(member(node, list), func(all []*yaml.Node) []*yaml.Node {
			first := &yaml.Node{Kind: yaml.MappingNode}
			if n >= 0 {
				first = all[n]
				all = slices.Delete(all, n, n+1)
			}
			return slices.Insert(all, 0, first)
		})
	})
}

func (d *Draft) changeList(key string, edit func([]*yaml.Node) []*yaml.Node) {
	d.change(key, func(list *yaml.Node) { editList(list, edit) })
}

func editList(list *yaml.Node, edit func([]*yaml.Node) []*yaml.Node) {
	if len(list.Content) == 0 {
		list.Style = 0 // or items would be written on one line, between the brackets of []
	}
	if lone := *list; list.Kind != yaml.SequenceNode {
		*list = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{&lone}}
	}
	list.Content = edit(slices.DeleteFunc(list.Content, isNull))
}

// overlay replaces a node's value with a fresh one. In a section, keys that the fresh one lacks are kept.
func overlay(node, fresh *yaml.Node) {
	if fresh.Kind != yaml.MappingNode {
		fresh.LineComment = node.LineComment
		*node = *fresh
		return
	}
	for pair := range slices.Chunk(fresh.Content, 2) {
		overlay(member(node, pair[0].Value), pair[1])
	}
}

// member returns the value of a key in a section, and creates either if it is missing. Given a list, it uses the
// first item as the section.
func member(section *yaml.Node, key string) *yaml.Node {
	if section.Kind == yaml.SequenceNode && len(section.Content) > 0 {
		section = section.Content[0]
	}
	if section.Kind != yaml.MappingNode {
		*section = yaml.Node{Kind: yaml.MappingNode}
	}
	for i := 0; i < len(section.Content); i += 2 {
		if fold(section.Content[i].Value) == fold(key) {
			return section.Content[i+1]
		}
	}
	section.Content = append(section.Content, toNode(key), &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"})
	return section.Content[len(section.Content)-1]
}

func toNode(value any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode}
	switch value := value.(type) {
	case Fields:
		node.Kind = yaml.MappingNode
		for _, f := range value {
			if inner := toNode(f.Value); inner.Value != "" || len(inner.Content) > 0 {
				node.Content = append(node.Content, toNode(f.Key), inner)
			}
		}
	case []string:
		node.Kind, node.Style = yaml.SequenceNode, yaml.FlowStyle
		for _, item := range value {
			node.Content = append(node.Content, toNode(item))
		}
	case []Fields:
		node.Kind = yaml.SequenceNode
		for _, item := range value {
			node.Content = append(node.Content, toNode(item))
		}
	case nil:
		node.Tag, node.Value = "!!null", "null"
	case Variable:
		if value != "" {
			node.Value = hideBraces("${" + string(value) + "}")
		}
	case string:
		node.Tag, node.Value = "!!str", strings.ReplaceAll(value, "${", "$${")
		if strings.HasPrefix(value, "$") {
			node.Style = yaml.SingleQuotedStyle
		}
	case float64:
		node.Value = strconv.FormatFloat(value, 'f', -1, 64)
	default:
		node.Value = fmt.Sprint(value)
	}
	return node
}

// change edits the value of a top-level key, which is added at the end if it is new.
func (d *Draft) change(key string, edit func(*yaml.Node)) {
	if d.err != nil {
		return
	}
	marked := strings.TrimRight(hideBraces(d.text), "\n")
	lines := strings.Split(marked, "\n")
	root, err := parseYAML(marked)
	if err != nil || root.Style == yaml.FlowStyle {
		d.err = errors.New("config.yaml is not laid out with one top-level key to a line; change it by hand")
		return
	}
	from, to := len(lines), len(lines)
	for i := 0; i < len(root.Content); i += 2 {
		if at := root.Content[i].Line - 1; fold(root.Content[i].Value) == fold(key) {
			from = at
		} else if at > from {
			to = min(to, at)
		}
	}
	for to > from && (strings.TrimSpace(lines[to-1]) == "" || lines[to-1][0] == '#') {
		to--
	}
	section, err := parseYAML(strings.Join(lines[from:to], "\n"))
	var written string
	if err == nil {
		edit(member(section, key))
		written, err = encode(section)
	}
	if err != nil {
		d.err = fmt.Errorf("%s in config.yaml cannot be rewritten, perhaps for an alias in it; change it by hand", key)
		return
	}
	written = strings.TrimRight(written, "\n")
	if from == len(lines) && marked != "" {
		written = "\n" + written
	}
	marked = strings.Join(slices.Replace(lines, from, to, written), "\n")
	d.text = showBraces.Replace(strings.TrimLeft(marked, "\n")) + "\n"
}

func encode(node *yaml.Node) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return text.String(), err
}
