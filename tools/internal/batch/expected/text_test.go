package expected

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/tools/internal/runs"
)

func TestText(t *testing.T) {
	exact, unordered := Text{}, Text{Unordered: true}
	within := func(absolute, relative float64) Text {
		return Text{Tolerance: &Tolerance{absolute, relative}}
	}
	near, both := within(0.1, 0), within(0.1, 0)
	both.Unordered = true
	huge := strings.Repeat("7", 400)
	long := strings.Repeat("a", 300)
	for _, c := range []struct {
		manner             Text
		want, got, problem string
	}{
		{exact, "\uFEFFa\r\nb", "a\nb\n\n", ""},
		{exact, "\xff\xfea\x00\r\x00\n\x00", "a", ""},
		{exact, "a\rb\r", "a\nb", ""},
		{exact, "a ", "a", "only the spaces differ"},
		{exact, "\xff", "\xfe", `line 1 of it is "\xfe", not "\xff"`},
		{exact, "a\nb", "a", `it ends after 1 line, before "b"`},
		{exact, "", "a", `it goes on at line 1, with "a"`},
		{exact, long + "b", long + "c", `aac", not …"aa`},
		{unordered, "a\nb\na", "a\na\nb", ""},
		{unordered, "a\nb\na", "b\na\nb", `lacks the line "a"`},
		{unordered, "a", "a\na", `a line too many: "a"`},
		{unordered, "a", "b\na", `a line too many: "b"`},
		{near, "x =  1, y=-2e1", "x = 1.1,  y=-20.05", ""},
		{near, "0", "-0.000", ""},
		{near, "1", "1.11", "line 1"},
		{near, "1", "nan", "line 1"},
		{near, "1", "1e999", "line 1"},
		{near, "x 1", "y 1", "line 1"},
		{near, "1 2", "1", "line 1"},
		{within(0, 0.01), "1000 0", "1009 0", ""},
		{within(0, 0.01), "1000 0", "1000 1e-9", "line 1"},
		{near, "12345678901234567000", "12345678901234567891", "line 1"},
		{near, "9007199254740992", "9007199254740993", "line 1"},
		{near, "9007199254740992", "9007199254740992.1", ""},
		{near, huge + "1", huge + "2", "line 1"},
		{near, huge + " 1", "+" + huge + " 1.05", ""},
		{near, "016", "16.1", ""},
		{near, "1", "1.10000000000000000001", "line 1"},
		{near, "1e99999999 1", "1e99999999 1.05", ""},
		{near, "1e99999999", "2e99999999", "line 1"},
		{within(1, 0), huge + "1", huge + "2", ""},
		{within(1e10, 0), "0", "10000000001", "line 1"},
		{within(0, 1e-30), "-12345678901234567000", "-12345678901234567001", "line 1"},
		{within(0, 0.1), "1e-400", "2e-400", "line 1"},
		{within(0, 0.1), "-1e400", "-1.1e400", ""},
		{both, "9007199254740992\n9007199254740993", "9007199254740993\n9007199254740992", ""},
		{both, "9007199254740992\n9007199254740993", "9007199254740992\n9007199254740992", "lacks the line"},
		{both, "1.00 5\n1.01 9", "1.00 9\n1.01 5", ""},
		{both, "1 1.1\n1.05 1.0", "1 1.05\n1.01 1.2", ""},
		{both, "1\n1", "1\n2", `lacks the line "1"`},
	} {
		c.manner.Lines = Lines(runs.PlainText([]byte(c.want)))
		if got := c.manner.Compare("it", Lines(c.got)); (got == "") != (c.problem == "") || !strings.Contains(got, c.problem) {
			t.Errorf("%q against %q: got %q, want %q", c.got, c.want, got, c.problem)
		}
	}
}

// canPair tries every order.
func canPair(wanted, got [][2]int) bool {
	for i, g := range got {
		if near := max(g[0]-wanted[0][0], wanted[0][0]-g[0], g[1]-wanted[0][1], wanted[0][1]-g[1]) <= 1; near && canPair(wanted[1:], slices.Delete(slices.Clone(got), i, i+1)) {
			return true
		}
	}
	return len(got) == 0
}

func TestUnorderedLinesPairWheneverTheyCan(t *testing.T) {
	random, paired := rand.New(rand.NewPCG(1, 2)), 0
	draw := func(count int) (pairs [][2]int, lines []string) {
		for i := range count {
			pairs = append(pairs, [2]int{random.IntN(4), random.IntN(4)})
			lines = append(lines, fmt.Sprint(pairs[i]))
		}
		return pairs, lines
	}
	const rounds = 2000
	for range rounds {
		wanted, wantedLines := draw(1 + random.IntN(6))
		got, lines := draw(len(wanted))
		problem := Text{Lines: wantedLines, Unordered: true, Tolerance: &Tolerance{Absolute: 1}}.Compare("it", lines)
		if (problem == "") != canPair(wanted, got) {
			t.Fatalf("%v against %v: %q", got, wanted, problem)
		}
		if problem == "" {
			paired++
		}
	}
	if paired < rounds/5 || paired > rounds*4/5 {
		t.Errorf("%d of %d have paired", paired, rounds)
	}
}

// With a search from each line through all others, these would take hours.
func TestLongOutputsAreJudged(t *testing.T) {
	const count = 30_000
	var rising, lower []string
	for i := range count {
		rising, lower = append(rising, fmt.Sprint("7 ", i)), append(lower, fmt.Sprint("7 ", -9-i))
	}
	same := slices.Repeat([]string{"7 1"}, count)
	for _, c := range []struct {
		wanted, got []string
		problem     string
	}{
		{rising, slices.Concat(lower, rising), "a line too many"},
		{same, slices.Concat(lower, same), "a line too many"},
		{rising, slices.Concat(rising[1:], lower[:1]), "lacks the line"},
		{same, slices.Concat(same[1:], lower[:1]), "lacks the line"},
	} {
		if got := (Text{Lines: c.wanted, Unordered: true, Tolerance: &Tolerance{Absolute: 1.5}}).Compare("it", c.got); !strings.Contains(got, c.problem) {
			t.Errorf("got %q, want %q", got, c.problem)
		}
	}
}
