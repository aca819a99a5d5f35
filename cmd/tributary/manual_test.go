package main

import (
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the output that the manual shows, where it differs")

const (
	projectRoot = "../.."
	// shownAddress is where the manual's server listens. The tests put a free port in its place.
	shownAddress = "127.0.0.1:8710"
	// endOfStep separates the outputs of a page's steps, and is followed by an exit status.
	endOfStep = "@@ exit status "
)

// manualPages returns the Markdown files that users read, from the project's root.
func manualPages(t *testing.T) []string {
	var pages []string
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "examples/*/*.md"} {
		found, err := filepath.Glob(filepath.Join(projectRoot, pattern))
		must(t, err)
		pages = append(pages, found...)
	}
	return pages
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestManual does what each page tells its reader to, in one shell that starts beside a copy of examples/.
// It runs the commands of console blocks, and saves any block whose introduction ends "as `FILE`:".
func TestManual(t *testing.T) {
	for _, path := range manualPages(t) {
		text, err := os.ReadFile(path)
		must(t, err)
		lines := strings.Split(string(text), "\n")
		if !slices.Contains(lines, "```console") {
			continue
		}
		t.Run(strings.TrimPrefix(path, projectRoot+"/"), func(t *testing.T) {
			t.Parallel()
			steps := stepsOf(lines)
			printed := runSteps(t, steps)
			for i, s := range slices.Backward(steps) {
				switch {
				case shows(lines[s.from:s.to], printed[i]):
				case *update:
					lines = slices.Replace(lines, s.from, s.to, printed[i]...)
				default:
					t.Errorf("line %d: %s\nprinted what follows; if that is right, run with -update\n%s",
						s.from, s.command, strings.Join(printed[i], "\n"))
				}
			}
			if *update {
				must(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
			}
		})
	}
}

// step is a command, and the lines of its page that show its output.
type step struct {
	command  string
	from, to int
}

var savedAs = regexp.MustCompile("[Ss]ave th.* as `([^`]+)`:$")

func stepsOf(lines []string) []step {
	var steps []step
	for open := 2; open < len(lines); open++ {
		if !strings.HasPrefix(lines[open], "```") {
			continue
		}
		end := open + 1 + slices.Index(lines[open+1:], "```")
		if lines[open] == "```console" {
			steps = append(steps, commandsIn(lines, open+1, end)...)
		} else if name := savedAs.FindStringSubmatch(lines[open-2]); name != nil {
			content := strings.Join(lines[open+1:end], "\n")
			steps = append(steps, step{command: fmt.Sprintf("cat >%s <<'END'\n%s\nEND", name[1], content)})
		}
		open = end
	}
	return steps
}

// commandsIn reads a console block, in which a command starts with "$ " and goes on after a backslash.
func commandsIn(lines []string, from, to int) []step {
	var steps []step
	for at := from; at < to; at++ {
		if command, starts := strings.CutPrefix(lines[at], "$ "); starts {
			for strings.HasSuffix(command, `\`) {
				at++
				command += "\n" + lines[at]
			}
			steps = append(steps, step{command: command, from: at + 1})
		}
		steps[len(steps)-1].to = at + 1
	}
	return steps
}

// runSteps returns the lines that each step prints. A step may fail only if the next one shows its exit status.
func runSteps(t *testing.T, steps []step) [][]string {
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(projectRoot, "examples"))))
	address := freeAddress(t)
	onFreePort := strings.NewReplacer(shownAddress, address, "tributary serve", "tributary serve --listen "+address)
	var script strings.Builder
	script.WriteString("trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT\n")
	for _, s := range steps {
		fmt.Fprintf(&script, "%s\nstatus=$?; echo %s$status; (exit $status)\n", onFreePort.Replace(s.command), endOfStep)
	}
	shell := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", script.String())
	shell.Dir = dir
	shell.Env = append(os.Environ(), offline...)
	output, err := shell.CombinedOutput()
	rest := strings.ReplaceAll(string(output), address, shownAddress)
	printed := make([][]string, len(steps))
	for i, s := range steps {
		text, after, ended := strings.Cut(rest, endOfStep)
		var status string
		status, rest, _ = strings.Cut(after, "\n")
		statusIsShown := i+1 < len(steps) && steps[i+1].command == "echo $?"
		if !ended || (status != "0" && !statusIsShown) {
			t.Fatalf("%s\nended with status %s (shell: %v) after printing\n%s", s.command, status, err, text)
		}
		for line := range strings.Lines(text) {
			printed[i] = append(printed[i], strings.TrimRight(line, " \n"))
		}
	}
	return printed
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

var (
	timeOrDuration = regexp.MustCompile(`\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?|\b\d+(\.\d+)?s\b`)
	spaces         = regexp.MustCompile(` +`)
)

// shows reports whether a page shows what was printed. Times and the widths of columns
// may differ. On a page, "..." stands for any text, or for any lines if it is alone on its own.
func shows(shown, printed []string) bool {
	steady := func(line string) string {
		return spaces.ReplaceAllString(timeOrDuration.ReplaceAllString(line, "TIME"), " ") + "\n"
	}
	var pattern, text strings.Builder
	for _, line := range shown {
		if line == "..." {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(steady(line)), `\.\.\.`, ".*"))
		}
	}
	for _, line := range printed {
		text.WriteString(steady(line))
	}
	return regexp.MustCompile("^" + pattern.String() + "$").MatchString(text.String())
}

func TestShownOutputMustBeWhatIsPrinted(t *testing.T) {
	printed := []string{"Job 1: completed, 0.04s", "hcp   9", "done"}
	for shown, want := range map[string]bool{
		"Job 1: completed, 1.2s|hcp 9|done": true,
		"Job 1: ...|...":                    true,
		"Job 1: completed, 1.2s|hcp 8|done": false,
		"...|hcp 9":                         false,
	} {
		if shows(strings.Split(shown, "|"), printed) != want {
			t.Errorf("%q: want %v", shown, want)
		}
	}
}

var (
	link        = regexp.MustCompile(`\]\(([^):]*?)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
	inArchive   = regexp.MustCompile(`^\.\./\.\./(docs|examples|[^/]+\.md$)`).MatchString
	code        = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
)

func TestManualsLinksLeadSomewhere(t *testing.T) {
	for _, page := range manualPages(t) {
		text, err := os.ReadFile(page)
		must(t, err)
		for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			_, err := os.Stat(target)
			if err != nil || (found[2] != "" && !slices.Contains(anchorsOf(t, target), found[2])) {
				t.Errorf("%s: %s leads nowhere", page, found[0])
			}
			if !inArchive(filepath.ToSlash(target)) {
				t.Errorf("%s: %s leads out of what `make dist` packs", page, found[0])
			}
		}
	}
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(t *testing.T, page string) []string {
	text, err := os.ReadFile(page)
	must(t, err)
	var anchors []string
	for _, found := range heading.FindAllStringSubmatch(string(text), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return anchors
}
