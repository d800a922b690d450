package cc

import (
	"regexp"
	"strings"

	"github.com/coremesh/coremesh/internal/hostio"
)

// InModuleOrder sorts sources so that each Fortran module is compiled before its users.
func InModuleOrder(paths []string) (sorted []string) {
	definition := regexp.MustCompile(`(?im)^\s*(?:module\s+|submodule\s*\(.*\)\s*)(\w+)\s*(?:!|;|$)`)
	use := regexp.MustCompile(`(?im)^\s*(?:use\b(?:.*::)?|submodule\s*\((?:\s*\w+\s*:)?)\s*(\w+)`)
	home, needs := map[string]string{}, map[string][][]string{}
	for _, path := range paths {
		text := fortranText(path)
		needs[path] = use.FindAllStringSubmatch(text, -1)
		for _, match := range definition.FindAllStringSubmatch(text, -1) {
			home[match[1]] = path
		}
	}
	seen := map[string]bool{"": true}
	var place func(path string)
	place = func(path string) {
		if seen[path] {
			return
		}
		seen[path] = true
		for _, match := range needs[path] {
			place(home[match[1]])
		}
		sorted = append(sorted, path)
	}
	for _, path := range paths {
		place(path)
	}
	return sorted
}

// fortranText returns a Fortran source in lower case, and nothing for any other file.
func fortranText(path string) string {
	const limit = 16 << 20
	if !isFortranSource(path) {
		return ""
	}
	return strings.ToLower(string(hostio.StartOf(path, limit))) // if it cannot be read, the compiler will say why
}
