package wrappers

import (
	"debug/elf"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/coremesh/coremesh/internal/hostio"
)

// An argument of a compiler is one word, or an option that matters here and its value.
type argument []string

type arguments []argument

// readArguments also reads the files that @FILE names.
func readArguments(words []string) (args arguments) {
	var expanded []string
	for _, word := range words {
		expanded = append(expanded, expand(word)...)
	}
	for len(expanded) > 0 {
		size := 1
		if slices.Contains([]string{"-o", "-I", "-isystem", "-l", "-Xlinker"}, expanded[0]) {
			size = min(2, len(expanded))
		}
		args, expanded = append(args, expanded[:size]), expanded[size:]
	}
	return args
}

// expand leaves to the compiler whatever it cannot read.
func expand(word string) []string {
	path, names := strings.CutPrefix(word, "@")
	if !names {
		return []string{word}
	}
	const limit = 16 << 20
	text := hostio.StartOf(path, limit)
	words, err := shellquote.Split(string(text))
	if err != nil || len(text) == 0 || len(text) == limit {
		return []string{word}
	}
	return words
}

// value returns what follows an option, if the argument is that one.
func (a argument) value(option string) (string, bool) {
	if len(a) > 1 && a[0] != option {
		return "", false
	}
	return strings.CutPrefix(strings.Join(a, ""), option)
}

func (args arguments) values(option string) (values []string) {
	for _, arg := range args {
		if value, ok := arg.value(option); ok {
			values = append(values, value)
		}
	}
	return values
}

// output returns the file that a link writes.
func (args arguments) output() string {
	names := append([]string{"a.out"}, args.values("-o")...)
	return names[len(names)-1]
}

// withoutOtherMPI leaves out the decoy, and keeps an MPI of the host from standing before coremesh's.
func (args arguments) withoutOtherMPI() (kept arguments) {
	libraries := regexp.MustCompile(`^(-l|.*/lib)(` + libraryName +
		`|mpi|mpi_cxx|mpi_mpifh|mpi_usempi\w*|mpicxx|mpifort|mpich|mpichcxx|mpichfort|mpichf90|fmpich)(\.a|\.so[.\d]*)?$`)
	for _, arg := range args {
		folder, includes := arg.value("-I")
		if !includes {
			folder, includes = arg.value("-isystem")
		}
		switch header := filepath.Join(folder, "mpi.h"); {
		case includes && isSigned(header):
		case includes && isInstalledMPI(header):
			kept = append(kept, argument{"-idirafter", folder}) // it may hold other headers too
		case !libraries.MatchString(strings.Join(arg, "")) || !isInstalledLibrary(arg):
			kept = append(kept, arg)
		}
	}
	return kept
}

func isInstalledMPI(header string) bool {
	return regexp.MustCompile(`(?m)^#\s*define\s+(MPICH_VERSION|OMPI_MAJOR_VERSION)\s`).Match(hostio.StartOf(header, 1<<20))
}

// isInstalledLibrary tells MPI's library from a project's own, or an output, of the same name.
func isInstalledLibrary(arg argument) bool {
	if strings.HasPrefix(arg[0], "-") {
		return strings.HasPrefix(arg[0], "-l")
	}
	return isSigned(arg[0]) || string(hostio.StartOf(arg[0], len(elf.ELFMAG))) == elf.ELFMAG // which the wrappers' libraries never are
}
