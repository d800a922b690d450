package wrappers

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/coremesh/coremesh/tools/cc"
)

// A wrapper needs no flags to find MPI, but a build system that is told of none goes on to
// the host's. So it is told of a decoy: the wrappers leave that out, and it stops any other
// compiler with a message.
const (
	decoyFolder = "decoy"
	libraryName = "mpidecoy"
)

// answer replies to the first question among the arguments, of those that build systems put to the
// wrappers of Open MPI and MPICH.
func (f Folder) answer(language cc.Language, args arguments) (text string, asked bool) {
	compiler, decoy := doubleQuoted(f.compiler(language)), doubleQuoted(filepath.Join(f.Path, decoyFolder))
	compile, link := "-I"+decoy, "-L"+decoy+" -l"+libraryName
	answers := map[string]string{
		"showme:command": compiler, "showme:compile": compile, "showme:link": link,
		"showme:incdirs": decoy, "showme:libdirs": decoy, "showme:libs": libraryName,
		"showme:version":    "coremesh: MPI " + mpiVersion + " (Language: " + language.String() + ")",
		"show-compile-info": compile, "show-link-info": link,
		"compile-info": compiler + " " + compile, "link-info": compiler + " " + compile + " " + link,
	}
	for _, arg := range args {
		question, isFlag := strings.CutPrefix(arg[0], "-")
		if text, known := answers[strings.ReplaceAll(strings.TrimPrefix(question, "-"), "_", "-")]; isFlag && known {
			return text, true
		}
	}
	return "", false
}

// doubleQuoted quotes a word for a shell, in the only way that CMake's FindMPI understands too.
func doubleQuoted(word string) string {
	if regexp.MustCompile(`^[\w@%+=:,./-]+$`).MatchString(word) {
		return word
	}
	return `"` + regexp.MustCompile("[\"$`\\\\]").ReplaceAllString(word, `\$0`) + `"`
}
