// Package expected holds a program's output against the text that it should be.
package expected

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// shownLine is the most bytes of a line that a message quotes.
const shownLine = 120

// Text is an expected output, and how closely it must be met.
type Text struct {
	Lines     []string
	Unordered bool
	// Tolerance is nil if numbers must be written alike.
	Tolerance *Tolerance
}

// Lines splits a text at line feeds, and ignores those at its end.
func Lines(text string) []string {
	text = strings.TrimRight(text, "\n")
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// line is a line of text with its numbers taken out, if they may differ.
type line struct {
	text, words string
	numbers     []number
}

func (t Text) parser() func(text string) line {
	if t.Tolerance == nil {
		return func(text string) line { return line{text: text, words: text} }
	}
	numeral := regexp.MustCompile(`[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	return func(text string) line {
		l := line{text: text}
		// Columns of numbers are padded to their width, so the amount of space does not count.
		l.words = strings.Join(strings.Fields(numeral.ReplaceAllStringFunc(text, func(digits string) string {
			l.numbers = append(l.numbers, parseNumber(digits))
			return " 0 "
		})), " ")
		return l
	}
}

func (t Text) accepts(want, got line) bool {
	return want.text == got.text || want.words == got.words && slices.EqualFunc(want.numbers, got.numbers, t.Tolerance.allows)
}

// Compare describes the first difference, if there is one. Name says whose lines they are.
func (t Text) Compare(name string, lines []string) string {
	switch {
	case slices.Equal(t.Lines, lines):
		return ""
	case t.Unordered:
		return t.compareUnordered(name, lines)
	}
	parse := t.parser()
	for i, want := range t.Lines {
		if i == len(lines) {
			return fmt.Sprintf("%s ends after %s, before %s", name, english.Plural(i, "line", ""), quote(want, 0))
		}
		if got := lines[i]; got != want && !t.accepts(parse(want), parse(got)) {
			return fmt.Sprintf("line %d of %s is %s", i+1, name, contrast(got, want))
		}
	}
	if len(lines) > len(t.Lines) {
		return fmt.Sprintf("%s goes on at line %d, with %s", name, len(t.Lines)+1, quote(lines[len(t.Lines)], 0))
	}
	return ""
}

// contrast shows two lines where they part.
func contrast(got, want string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	text := quote(got, same) + ", not " + quote(want, same)
	if slices.Equal(strings.Fields(got), strings.Fields(want)) {
		text += ": only the spaces differ"
	}
	return text
}

// quote shows a long line around a place in it.
func quote(text string, place int) string {
	start := max(min(place-shownLine/2, len(text)-shownLine), 0)
	end := min(start+shownLine, len(text))
	quoted := strconv.Quote(text[start:end])
	if start > 0 {
		quoted = "…" + quoted
	}
	if end < len(text) {
		quoted += "…"
	}
	return quoted
}
