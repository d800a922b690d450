package sweep

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/coremesh/coremesh/tools/internal/runflags"
)

// command returns a line for a POSIX shell that makes a point's run again, in the sweep's working directory.
func (s *Sweep) command(p *point) string {
	words := []string{quote(s.Program), "run"}
	for _, flag := range p.flags {
		switch flag.Name {
		case runflags.ProgramsFlag: // the colons say it
		case "cores":
			words = append(words, "-n", quote(flag.Value))
		case "env":
			words = append(words, "--env="+s.variable(p, flag.Value))
		default:
			words = append(words, "--"+flag.Name+"="+quote(flag.Value))
		}
	}
	for i, c := range s.commandsAt(p) {
		if i > 0 {
			words = append(words, ":")
		}
		if c.Program == "" { // the platform names them
			continue
		} else if strings.HasPrefix(c.Program, "-") {
			words = append(words, "--")
		}
		for _, word := range append([]string{c.Program}, c.Args...) {
			if word == ":" {
				word = `\:`
			}
			words = append(words, quote(word))
		}
	}
	if p.stdin != "" {
		words = append(words, "<", quote(p.stdin))
	}
	return strings.Join(words, " ")
}

// variable leaves a guest's variable to the shell, since the page is passed on and the value may be a secret.
// A parameter's value is on the page anyway.
func (s *Sweep) variable(p *point, assignment string) string {
	name, value, assigned := strings.Cut(assignment, "=")
	for _, parameter := range p.parameters {
		for _, given := range s.Flags {
			if value == parameter.Value && given == (runflags.Flag{Name: "env", Value: name + "={" + parameter.Name + "}"}) {
				return quote(assignment)
			}
		}
	}
	if assigned && shellName.MatchString(name) {
		return fmt.Sprintf(`"%s=${%[1]s?}"`, name)
	}
	return quote(name)
}

var (
	shellName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	plainWord = regexp.MustCompile(`^[\w./@%+:,-][\w./@%+:,=-]*$`)
)

// quote spells out the bytes that a page or a clipboard would change. go-shellquote does not, and takes # for plain.
func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	var out strings.Builder
	for word != "" {
		r, size := utf8.DecodeRuneInString(word)
		switch {
		case r == '\'':
			out.WriteString(`'\''`)
		case r == utf8.RuneError || r != '\n' && !unicode.IsPrint(r):
			out.WriteString(`'"$(printf '`)
			for _, b := range []byte(word[:size]) {
				fmt.Fprintf(&out, `\%03o`, b)
			}
			out.WriteString(`')"'`)
		default:
			out.WriteRune(r)
		}
		word = word[size:]
	}
	return "'" + out.String() + "'"
}
