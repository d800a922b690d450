package cc

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/internal/hostio"
	"github.com/coremesh/coremesh/tools/cc/internal/cache"
)

// Programs are static, so what -shared makes is an archive under the name that was asked for. Its
// first member is the whole library, so that all its constructors run, with weak symbols, so that
// a program may replace them. The members of the libraries that it names follow.

// wholeLibrary names that member. It does not end in .o, which libtool, reading the output of -v, would take for a start file.
const wholeLibrary = "whole"

const archiveMagic = "!<arch>\n"

func isArchive(path string) bool {
	return string(hostio.StartOf(path, len(archiveMagic))) == archiveMagic
}

// archiveFor returns the archive that an argument of a link names, or "". A static link would pass
// over libname.so, and refuse a true shared library.
func archiveFor(arg string, folders []string) string {
	var candidates []string
	if name, ok := strings.CutPrefix(arg, "-l"); ok {
		for _, folder := range folders {
			candidates = append(candidates, filepath.Join(folder, "lib"+name+".a"), filepath.Join(folder, "lib"+name+".so"))
		}
	} else if !strings.HasPrefix(arg, "-") {
		candidates = []string{arg}
		if stem, isShared := strings.CutSuffix(arg, ".so"); isShared {
			candidates = append(candidates, stem+".a")
		}
	}
	if i := slices.IndexFunc(candidates, isArchive); i >= 0 {
		return candidates[i]
	}
	return ""
}

// withArchives replaces the names of shared libraries by archives.
func (r request) withArchives() request {
	folders := filepath.SplitList(os.Getenv("LIBRARY_PATH"))
	for _, words := range slices.Backward(r.args) {
		if folder, ok := strings.CutPrefix(strings.Join(words, ""), "-L"); ok {
			folders = slices.Insert(folders, 0, folder)
		}
	}
	r.args = slices.Clone(r.args)
	for i, words := range r.args {
		if archive := archiveFor(strings.Join(words, ""), folders); archive != "" {
			r.args[i] = []string{archive}
		}
	}
	return r
}

// linkLibrary carries out a request with -shared.
func (t *Toolchain) linkLibrary(driver string, r request, stdout, stderr io.Writer) error {
	scratch, err := os.MkdirTemp("", "coremesh-cc-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	args, archives, output := r.libraryParts()
	args = slices.Concat([]string{t.stackCheckFlag()}, args, []string{"-r", "-nostdlib", "-o", filepath.Join(scratch, wholeLibrary)})
	if err := r.carryOut(exec.Command(driver, t.programFlags(args...)...), stdout, stderr); err != nil || r.show {
		return err
	}
	if err := t.weaken(scratch, wholeLibrary); err != nil {
		return err
	}
	script := "create library.a\naddmod " + wholeLibrary + "\n"
	for i, archive := range archives { // ar's scripts take only plain names
		path, err := filepath.Abs(archive)
		if err := cmp.Or(err, os.Symlink(path, filepath.Join(scratch, fmt.Sprint("part", i)))); err != nil {
			return err
		}
		script += fmt.Sprint("addlib part", i, "\n")
	}
	ar := exec.Command(t.tool("ar"), "-DM")
	ar.Stdin = strings.NewReader(script + "save\nend\n")
	if _, err := outputIn(scratch, ar); err != nil {
		return err
	}
	library, err := os.ReadFile(filepath.Join(scratch, "library.a"))
	if err != nil {
		return err
	}
	nameMembersByContent(library)
	return os.WriteFile(output, library, 0o777)
}

// nameMembersByContent gives each member of an archive a name of two words, which change with the archive.
// Meson reads two words from each line of nm's list, and links a library's users again only if they change.
func nameMembersByContent(archive []byte) {
	const nameSize, sizeStart, sizeEnd, headerSize = 16, 48, 58, 60
	name := fmt.Sprintf("lib %.10s/ ", cache.Digest(string(archive))) // binutils look for the slash in 15 bytes
	for rest := archive[len(archiveMagic):]; len(rest) >= headerSize; {
		if !isOneOf(strings.TrimSpace(string(rest[:nameSize])), "/", "//", "/SYM64/") { // the tables of symbols and names
			copy(rest, name)
		}
		size, _ := strconv.Atoi(strings.TrimSpace(string(rest[sizeStart:sizeEnd]))) // ar has just written it
		rest = rest[min(headerSize+size+size%2, len(rest)):]
	}
}

// libraryParts splits a request with -shared into the arguments that make one object, the
// archives that it depends on, and the library's path.
func (r request) libraryParts() (args, archives []string, output string) {
	output, whole := "a.out", false
	for _, words := range r.args {
		switch arg := strings.Join(words, ""); {
		case isOneOf(arg, "-o*"):
			output = strings.TrimPrefix(arg, "-o")
		case isOneOf(arg, "-Wl,*", "-Xlinker*") && strings.Contains(arg, "whole-archive"):
			whole, args = !strings.Contains(arg, "no-whole-archive"), append(args, words...)
		case isOneOf(arg, "-Wl,*", "-Xlinker*", "-l*", "-s"): // for the dynamic linker, or in every program
		case isArchive(arg) && !whole:
			archives = append(archives, arg)
		case isOneOf(arg, "-flto*"):
			args = append(args, arg, "-flinker-output=nolto-rel")
		default:
			args = append(args, words...)
		}
	}
	return args, archives, output
}

// weaken makes the functions and variables that an object defines weak.
func (t *Toolchain) weaken(folder, object string) error {
	listing, err := t.runTool(folder, "nm", "-g", "--defined-only", object)
	if err != nil {
		return err
	}
	names := "main\n" // objcopy refuses an empty list
	for _, match := range regexp.MustCompile(`(?m) [BDGRST] (.+\n)`).FindAllStringSubmatch(listing, -1) {
		names += match[1]
	}
	if err := writeFile(filepath.Join(folder, "names"), []byte(names)); err != nil {
		return err
	}
	_, err = t.runTool(folder, "objcopy", "--weaken-symbols=names", object)
	return err
}
