package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// The suites check their own steps, so running them shows that they still fit the command.
func TestSuitesPrintTheirTables(t *testing.T) {
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, ".", "../cmd/tributary").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	scratch := t.TempDir()
	tributary := filepath.Join(bin, "tributary")
	cmd := exec.Command(filepath.Join(bin, "bench"), "-tributary", tributary, "-rows", "1000", "-python", "")
	cmd.Env = append(os.Environ(), "TMPDIR="+scratch)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, line := range []string{
		`Load, match and commit \| [\d.]+ m?s \| [\d.]+ m?s \| \d+ MiB`,
		`Tributary, by default \| .* \| (0\.9\d+|1\.0000)`,
		`The same, by excelize's row reader \|  \| [\d.]+ m?s`,
		`1k \| [\d.]+ ms \| \d+ MiB \| \d+ \| [\d.]+ ms`,
		`1k \| [\d.]+ m?s \| [\d.]+ m?s \| [\d.]+ m?s \| [\d.]+ KiB`,
		`With source views \| [\d.]+ m?s`,
		`Search by name \| [\d.]+ m?s`,
		`First load: write \| [\d.]+ m?s \| [\d.]+ m?s \| 1 \| [\d.]+ m?s \| \d+ MiB \| 1 MiB \| 1 MiB`,
	} {
		if !regexp.MustCompile(`(?m)^\| ` + line + ` \|`).Match(out) {
			t.Errorf("no line matches %s in:\n%s", line, out)
		}
	}
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("it left %v behind (%v)", left, err)
	}
}

func TestAnAppendixKeepsTheLatestTablesOfEachSuite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "appendix.md")
	check(os.WriteFile(path, []byte("# Tables\n"), 0o600))
	updateAppendix(path, "\n## one at 1M\n\n### old\n")
	updateAppendix(path, "\n## one at 10M\n\n### large\n")
	updateAppendix(path, "\n## one at 1M\n\n### new\n")
	want := "# Tables\n\n## one at 1M\n\n### new\n\n## one at 10M\n\n### large\n"
	if got := string(must(os.ReadFile(path))); got != want {
		t.Errorf("the appendix is %q, not %q", got, want)
	}
}
