package runs

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byLines = "(?m)"

// CompilePattern reads a user's regular expression for a run's output. In it, ^ and $ match at every line.
func CompilePattern(expression string) (*regexp.Regexp, error) {
	if _, err := regexp.Compile(expression); err != nil {
		return nil, fmt.Errorf(`%w: put \ before a character that stands for itself`, err)
	}
	return regexp.Compile(byLines + expression)
}

// PatternText returns what CompilePattern was given, between slashes.
func PatternText(pattern *regexp.Regexp) string {
	return "/" + strings.TrimPrefix(pattern.String(), byLines) + "/"
}

// PlainText follows a byte-order mark, and makes every line end a line feed. It leaves any other bytes as they are.
func PlainText(content []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return strings.ReplaceAll(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\r", "\n")
}
