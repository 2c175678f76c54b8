package mcp

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestNamesAreAcceptableAndDistinct(t *testing.T) {
	var offered []*sdk.Tool
	for _, name := range []string{"get.item", "get_item", "get item", "查询", "删除", "", strings.Repeat("long", 40), strings.Repeat("long", 41)} {
		offered = append(offered, &sdk.Tool{Name: name})
	}
	for _, server := range []string{"db", "家里", "1password", "a__b", strings.Repeat("s", 80)} {
		tools := reduceAll(server, offered)
		for _, tool := range tools {
			if !regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_-]{0,63}$`).MatchString(tool.Name) || tool.Name == "db__get_item" && tool.Original != "get_item" {
				t.Errorf("%q of %q became %q", tool.Original, server, tool.Name)
			}
		}
		if len(tools) != len(offered) {
			t.Errorf("%q kept %d of %d tools", server, len(tools), len(offered))
		}
	}
}

func TestSchemasAreFlattenedAndArgumentsRestored(t *testing.T) {
	schema, fields := reduce(json.RawMessage(`{"type":"object","required":["rows","gone"],
		"$defs":{"Row":{"type":"object","required":["id"],"properties":{"id":{"type":"integer"},"next":{"$ref":"#/$defs/Loop"}}},"Loop":{"$ref":"#/$defs/Loop"}},
		"properties":{
			"rows":{"type":"array","items":{"$ref":"#/$defs/Row"}},
			"limit":{"anyOf":[{"type":"integer"},{"type":"null"}],"description":"At most"},
			"mode":{"type":["string","null"],"enum":["a","b",null],"pattern":"^.$","maxLength":99999},
			"tags":{"type":"array","items":{"type":"string"}},
			"either":{"oneOf":[{"type":"string"},{"type":"number"}]},
			"page[size]":{"type":"number"},
			"free":true}}`))
	const want = `{"type":"object","properties":{"either":{"type":"string","description":"JSON: string|number"},"free":{"type":"string","description":"JSON: any"},` +
		`"limit":{"type":"integer","description":"At most"},"mode":{"type":"string","enum":["a","b"]},"page_size_":{"type":"number"},` +
		`"rows":{"type":"string","description":"JSON: [{id: integer, next?: any}]"},"tags":{"type":"array","items":{"type":"string"}}},"required":["rows"]}`
	if string(schema) != want {
		t.Errorf("got %s", schema)
	}
	for written, want := range map[string]string{
		`{"rows":"[{\"id\":9007199254740993}]","page_size_":2,"limit":null,"either":"word","free":""}`: `{"either":"word","page[size]":2,"rows":[{"id":9007199254740993}]}`,
		`{"rows":[{"id":1}],"either":"7"}`: `{"either":7,"rows":[{"id":1}]}`,
		`{"rows":"[{id"}`:                  `null`,
	} {
		var args map[string]json.RawMessage
		if err := json.Unmarshal([]byte(written), &args); err != nil {
			t.Fatal(err)
		}
		restored, err := Tool{Fields: fields}.restore(args)
		if got, _ := json.Marshal(restored); string(got) != want || (err != nil) != (want == "null") {
			t.Errorf("%s became %s, %v", written, got, err)
		}
	}
	// zod-to-json-schema names a repeated part by where it first stood.
	schema, _ = reduce(json.RawMessage(`{"properties":{"a/b":{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"null"}]}},"to":{"$ref":"#/properties/a~1b/items/anyOf/0"}}}`))
	holds(t, string(schema), `"to":{"type":"string"}`)
	if schema, _ := reduce(json.RawMessage(`null`)); string(schema) != `{"type":"object","properties":{}}` {
		t.Errorf("no schema became %s", schema)
	}
}
