package sandbox

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"brolly/internal/fake/need"
)

func TestToolchainsLeaveOutTheHomeAndCredentials(t *testing.T) {
	dir := t.TempDir()
	for _, name := range strings.Fields(`.cargo/bin/cargo .cargo/credentials.toml .rustup/toolchains/a
		.nvm/v22/bin/node .nvm/v22/lib/a .nvm/v22/etc/npmrc bin/node lib/a .local/bin/python3 python3 my/scripts/backup`) {
		put(t, dir+"/"+name, "")
	}
	under := func(names string) (paths []string) {
		for name := range strings.FieldsSeq(names) {
			paths = append(paths, dir+"/"+name)
		}
		return paths
	}
	t.Setenv("HOME", dir)
	t.Setenv("RUSTUP_HOME", "")
	t.Setenv("PATH", strings.Join(under(". bin .local/bin my/scripts .nvm/v22/bin .cargo/bin missing"), ":")+":.")
	readOnly, path := Toolchains()
	if !slices.Equal(readOnly, under(".cargo/bin .nvm/v22/bin .nvm/v22/lib .rustup/toolchains")) || !slices.Equal(path, under(".nvm/v22/bin .cargo/bin")) {
		t.Errorf("got %v and %v", readOnly, path)
	}
}

func TestInstalledToolchainsRunInside(t *testing.T) {
	readOnly, path := Toolchains()
	for program, script := range map[string]string{
		"go":      `echo 'package main; func main() { println(6 * 7) }' >a.go && go run a.go`,
		"node":    `node -p '6 * 7'`,
		"python3": `python3 -c 'import multiprocessing as m; m.Lock(); print(6 * 7)'`,
	} {
		t.Run(program, func(t *testing.T) {
			_, err := exec.LookPath(program)
			need.Met(t, err)
			wantOutput(t, Command{Script: script, ReadOnly: readOnly, Path: path}, "42\n")
		})
	}
}
