package main

import (
	"os"
	"slices"
	"strings"
)

// sectionStart begins what one suite printed at one size.
const sectionStart = "\n## "

// updateAppendix puts a section in a Markdown file, in place of the one with its heading or else at the end.
func updateAppendix(path, section string) {
	heading := func(s string) string {
		first, _, _ := strings.Cut(s, "\n")
		return first
	}
	section = strings.TrimPrefix(section, sectionStart)
	sections := strings.Split(string(must(os.ReadFile(path))), sectionStart)
	if at := slices.IndexFunc(sections, func(s string) bool { return heading(s) == heading(section) }); at >= 0 {
		sections[at] = section
	} else {
		sections = append(sections, section)
	}
	check(os.WriteFile(path, []byte(strings.Join(sections, sectionStart)), 0o600))
}
