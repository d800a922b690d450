// Package mpiexec reads a command line that was written for the mpiexec of MPICH or of
// Open MPI. It says what to start, where, and with which environment; it starts nothing.
package mpiexec

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/coremesh/coremesh/internal/hostio"
)

// FlagsVariable names the environment variable that holds further flags of `coremesh run`.
const FlagsVariable = "COREMESH_FLAGS"

// A Launch is what a command line asks for.
type Launch struct {
	Programs []Program
	// Help and Version ask for a text in place of a run.
	Help, Version bool
	TagOutput     bool
	NoInput       bool
	Timeout       time.Duration
}

// A Program is one of the parts between colons.
type Program struct {
	// Path is that of the file, or the name as it was given if there is none.
	Path string
	Args []string
	// Ranks is 0 if no number was given.
	Ranks int
	// Env is the whole environment, as NAME=VALUE in order of name.
	Env []string
	// Folder is the working directory, or empty for the user's.
	Folder string
}

// scope holds what flags set, either for one program or for all.
type scope struct {
	ranks  int
	folder string
	search []string // folders in which to look for the program
	env    environment
}

type part struct {
	scope
	words []string // the program and its arguments
}

type parser struct {
	launch Launch
	global scope
	parts  []*part
	// counting is a flag from which another mpiexec would work out the number of ranks.
	counting string
	file     string // holds the programs
}

// Parse reads mpiexec's arguments. Environ is the user's environment.
func Parse(args, environ []string) (Launch, error) {
	var p parser
	user := variablesOf(environ)
	if seconds := user["MPIEXEC_TIMEOUT"]; seconds != "" {
		if err := p.setTimeout(seconds); err != nil {
			return Launch{}, fmt.Errorf("MPIEXEC_TIMEOUT: %w", err)
		}
	}
	if err := p.readParts(args); err != nil || p.launch.Help || p.launch.Version {
		return p.launch, err
	}
	if p.file != "" {
		if err := p.readFile(); err != nil {
			return Launch{}, err
		}
	}
	for _, part := range p.parts {
		program, err := p.program(part, user)
		if err != nil {
			return Launch{}, err
		}
		p.launch.Programs = append(p.launch.Programs, program)
	}
	return p.launch, nil
}

// Singleton is the launch of a program that is started without mpiexec.
func Singleton(path string, args, environ []string) Launch {
	env := environment{}.apply(environment{}, variablesOf(environ))
	return Launch{Programs: []Program{{Path: path, Args: args, Ranks: 1, Env: env}}}
}

func (p *parser) readParts(words []string) (err error) {
	for more := true; more; {
		p.parts = append(p.parts, &part{})
		words, err = p.readFlags(words)
		if err != nil {
			return err
		}
		end := slices.Index(words, ":")
		more = end >= 0
		if !more {
			end = len(words)
		}
		p.current().words, words = words[:end], words[min(end+1, len(words)):]
	}
	return nil
}

func (p *parser) current() *part { return p.parts[len(p.parts)-1] }

func (p *parser) program(part *part, user variables) (Program, error) {
	if len(part.words) == 0 && len(p.parts) > 1 {
		return Program{}, errors.New("a colon needs a program on each side: write -n 1 a : -n 2 b")
	} else if len(part.words) == 0 {
		return Program{}, errors.New("mpiexec needs a program: write mpiexec -n 4 ./solver")
	}
	program := Program{
		Args: part.words[1:], Ranks: cmp.Or(part.ranks, p.global.ranks),
		Env: part.env.apply(p.global.env, user), Folder: cmp.Or(part.folder, p.global.folder),
	}
	if program.Ranks == 0 && p.counting != "" {
		return Program{}, fmt.Errorf("%s does not set the number of ranks, since there are no hosts: add -n N", p.counting)
	}
	search := slices.Concat(part.search, filepath.SplitList(user["PATH"]))
	program.Path = behindLibtool(locate(part.words[0], program.Folder, search))
	return program, nil
}

// locate looks in the program's working directory, in the user's, and for a bare name along a search path.
func locate(name, folder string, search []string) string {
	candidates := []string{name}
	if folder != "" && !filepath.IsAbs(name) {
		candidates = []string{folder + "/" + name, name}
	}
	if !strings.Contains(name, "/") {
		for _, place := range search {
			candidates = append(candidates, filepath.Join(place, name))
		}
	}
	for _, path := range candidates {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
	}
	return name
}

// behindLibtool returns the program for which libtool has left a script, or else the path itself.
func behindLibtool(path string) string {
	name := filepath.Base(path)
	program := filepath.Join(filepath.Dir(path), ".libs", name)
	if _, err := os.Stat(program); err != nil {
		return path
	}
	script := hostio.StartOf(path, 4096)
	if !strings.Contains(string(script), " - temporary wrapper script for .libs/"+name+"\n") {
		return path
	}
	return program
}
