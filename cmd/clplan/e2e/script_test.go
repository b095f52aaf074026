package e2e

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs the files in testdata/script on PoCL. In them, "exit N ARGS"
// runs clplan and expects that exit code, and "narrow" checks the width of its output.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, on("pocl").with("BUILT="+built, "HOME="+os.Getenv("HOME"), "PATH="+built+":"+os.Getenv("PATH"))...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exit": func(ts *testscript.TestScript, _ bool, args []string) {
				code := 0
				err := ts.Exec("clplan", args[1:]...)
				if exited, ok := errors.AsType[*exec.ExitError](err); ok {
					code, err = exited.ExitCode(), nil
				}
				if ts.Check(err); strconv.Itoa(code) != args[0] {
					ts.Fatalf("exit code %d, want %s", code, args[0])
				}
			},
			"narrow": func(ts *testscript.TestScript, _ bool, _ []string) {
				for line := range strings.Lines(ts.ReadFile("stdout")) {
					if utf8.RuneCountInString(line) > 101 || strings.Contains(line, "\x1b") {
						ts.Fatalf("too wide, or coloured: %q", line)
					}
				}
			},
		},
	})
}
