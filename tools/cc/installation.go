package cc

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/tools/cc/internal/cache"
)

// An installation is a cross compiler with the libraries that it has for a target.
type installation struct {
	Compiler  string
	Libgcc    string
	Libc      string // an archive, or newlib's sources
	Headers   string // picolibc's folder
	OwnRoot   bool   // its system root is not the host's
	Languages int
}

// findInstallation returns the compiler on the PATH that has a C library for the target and the
// most languages, and of those the first.
func (t Target) findInstallation(root string) (best installation, err error) {
	name := t.triple + "-gcc"
	err = t.missing("the compiler " + name)
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		compiler, lookErr := exec.LookPath(filepath.Join(folder, name))
		if lookErr != nil || !filepath.IsAbs(compiler) {
			continue
		}
		if found, ok := t.recall(root, compiler); ok && found.Languages > best.Languages {
			best = found
		}
		if best.Languages == len(t.languages()) {
			break
		}
		err = t.missing("the C library")
	}
	if best.Compiler == "" {
		return best, err
	}
	return best, nil
}

// recall is examine, but starts no compiler that the cache knows.
func (t Target) recall(root, compiler string) (found installation, ok bool) {
	version, err := cache.Stamps(compiler)
	if err != nil {
		return found, false
	}
	code, _ := recipe.ReadFile("installation.go")
	path := filepath.Join(root, "compilers", cache.Digest(slices.Concat(version, t.flags, []string{string(code)})...))
	if record, ok := cache.ReadRecord(path); ok && json.Unmarshal(record, &found) == nil && found.isPresent() && cache.Use(path) {
		return found, true
	}
	found = t.examine(compiler)
	if !found.isPresent() {
		return found, false
	}
	record, _ := json.Marshal(found)
	_ = cache.PublishRecord(path, record) // a confined build may not write the cache, and only loses time
	return found, true
}

func (i installation) isPresent() bool {
	return filepath.IsAbs(i.Libgcc) && filepath.IsAbs(i.Libc) && exists(i.Libgcc) && exists(i.Libc)
}

// prefix is where the compiler is installed, as /usr.
func (i installation) prefix() string {
	installed, err := filepath.EvalSymlinks(i.Compiler)
	if err != nil {
		installed = i.Compiler
	}
	return filepath.Dir(filepath.Dir(installed))
}

// examine asks a compiler where its libraries are, which differs between versions.
func (t Target) examine(compiler string) installation {
	flags := t.flags
	ask := func(question ...string) string {
		answer, err := exec.Command(compiler, slices.Concat(flags, question)...).CombinedOutput()
		if err != nil {
			return ""
		}
		return strings.TrimSpace(string(answer))
	}
	if t.library == picolibc && t.family == "riscv" {
		flags = bestMultilib(ask("-print-multi-lib"), t.flags)
	}
	found := installation{Compiler: compiler, Libgcc: ask("-print-libgcc-file-name"), Languages: 1}
	switch {
	case flags == nil:
	case t.library == newlib:
		if sources, _ := filepath.Glob(filepath.Join(found.prefix(), newlibSource)); len(sources) > 0 {
			found.Libc = sources[len(sources)-1]
		}
	case t.library == picolibc:
		for _, build := range []string{"--picolibc-buildtype=release", "-O2"} { // the first is made for speed, but is optional
			if found.Libc == "" {
				found.Headers, found.Libc = picolibcIn(ask("--specs=picolibc.specs", build, "-###", "-xc", os.DevNull))
			}
		}
	case ask("-E", "-include", "gnu/libc-version.h", "-xc", os.DevNull) != "":
		found.Libc, found.OwnRoot = ask("-print-file-name=libc.a"), !isOneOf(ask("-print-sysroot"), "", "/")
		for _, frontEnd := range []string{"cc1plus", "f951"} {
			if filepath.IsAbs(ask("-print-prog-name=" + frontEnd)) {
				found.Languages++
			}
		}
	}
	return found
}

// picolibcIn finds the headers and the archive in the commands that GCC would run with picolibc's specs.
func picolibcIn(commands string) (headers, archive string) {
	value := func(option string) string { // of its first use, with quotes if it has a space
		match := regexp.MustCompile(` (?:` + option + `([^\s"]+)|(?:"` + option + `|` + option + `")([^"]+)")`).FindStringSubmatch(commands)
		if match == nil {
			return ""
		}
		return match[1] + match[2]
	}
	headers, archive = value("-isystem "), filepath.Join(value("-L"), finishedArchive)
	if !exists(filepath.Join(headers, "picolibc.h")) || !exists(archive) {
		return "", ""
	}
	return headers, archive
}
