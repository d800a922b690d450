package batch

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const defaultBuildTimeout = 2 * time.Minute

// program is what a row of the batch runs.
type program struct {
	name string
	// path is a file, a folder or an example's name.
	path   string
	recipe recipe
}

// recipe says how the matches of a [[programs]] table are built.
type recipe struct {
	sources          []string // patterns within a folder
	extraSources     []string // absolute
	cflags           []string
	command, product string
	timeout          time.Duration
}

func readPrograms(table *node) (programs []*program) {
	table.allow("glob", "sources", "extra_sources", "cflags", "build", "program", "build_timeout")
	keys := table.byKey
	r := recipe{
		sources: keys["sources"].texts(), cflags: keys["cflags"].words(),
		command: keys["build"].text(), product: keys["program"].text(), timeout: keys["build_timeout"].duration(defaultBuildTimeout),
	}
	for _, pattern := range keys["extra_sources"].entries() {
		for _, match := range pattern.glob() {
			path, err := filepath.Abs(match)
			pattern.check(err)
			r.extraSources = append(r.extraSources, path)
		}
	}
	switch {
	case keys["glob"] == nil:
		table.failf(`say where the programs are, as in glob = "submissions/*"`)
	case (r.command == "") != (r.product == ""):
		table.failf(`build and program belong together: the command, and the ELF file that it makes`)
	case r.command != "" && len(r.sources)+len(r.extraSources)+len(r.cflags) > 0:
		table.failf("a build command takes the place of sources and cflags: leave one out")
	}
	for _, pattern := range keys["glob"].entries() {
		for _, match := range pattern.glob() {
			name := cmp.Or(wildParts(pattern.text(), match), filepath.Base(match))
			programs = append(programs, &program{strings.TrimSuffix(name, ".c"), match, r})
		}
	}
	return programs
}

func (p *program) isFolder() bool {
	info, err := os.Stat(p.path)
	return err == nil && info.IsDir()
}
