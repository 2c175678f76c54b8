package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var newFixture = flag.String("fixture", "", "where to save a home of the present format, for later releases to open")

func TestReleasedHomesOpenWhole(t *testing.T) {
	t.Parallel()
	if *newFixture != "" {
		makeFixture(t, *newFixture)
	}
	files, err := filepath.Glob("testdata/format-*.tar.gz")
	if len(files) == 0 {
		t.Fatal("there is no fixture home", err)
	}
	for _, file := range files {
		f := serveFakes(t)
		daemon := command(t, f, "", "run")
		must(t, os.Remove(filepath.Join(homeOf(daemon), "config.yaml")))
		output(t, beside(t, daemon, "restore", file), "Restored")
		output(t, beside(t, daemon, "schedule", "list"), "open the time capsule", "浇花")
		output(t, beside(t, daemon, "memory", "search", "marmot"), "gate code")
		output(t, beside(t, daemon, "ask", "/memory"), "我对花生过敏")
		output(t, beside(t, daemon, "ask", "/list shopping"), "eggs", "豆腐")
		output(t, beside(t, daemon, "ask", `do read_file {"path":"plans/茶.txt"}`), "oolong")
		started(t, daemon)
		f.await(t, "m heard the gate code is marmot")
		output(t, beside(t, daemon, "ask", "/records weight all"), "71.5 kg")
	}
}

func makeFixture(t *testing.T, file string) {
	f := serveFakes(t)
	daemon := started(t, command(t, f, "timezone: Asia/Shanghai\n"+withModel+withPhone, "run"))
	for _, exchange := range [][2]string{
		{`do write_file {"path":"plans/茶.txt","content":"oolong"}`, "result: Done"},
		{"/remind in 50 years open the time capsule", "time capsule"},
		{"/remind 每周一早上8点 浇花", "浇花"},
		{"/remember 我对花生过敏", "花生"},
		{"/list shopping eggs, 豆腐", "豆腐"},
		{"/records weight 71.5 kg", "71.5"},
	} {
		f.telegram.Say(phone, "1001", exchange[0])
		f.await(t, exchange[1])
	}
	f.leaveReplyPending(t, daemon, "the gate code is marmot")
	output(t, beside(t, daemon, "backup", file), "verified")
}
