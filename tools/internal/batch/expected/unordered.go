package expected

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
)

// compareUnordered pairs the lines that have the same words.
func (t Text) compareUnordered(name string, lines []string) string {
	parse, groups := t.parser(), map[string]*pairing{}
	for _, text := range t.Lines {
		l := parse(text)
		if groups[l.words] == nil {
			groups[l.words] = &pairing{Text: t}
		}
		groups[l.words].wanted = append(groups[l.words].wanted, l)
	}
	var strangers, surplus []string
	for _, text := range lines {
		if l := parse(text); groups[l.words] != nil {
			groups[l.words].got = append(groups[l.words].got, l)
		} else {
			strangers = append(strangers, text)
		}
	}
	for _, words := range slices.Sorted(maps.Keys(groups)) {
		p := groups[words]
		for _, want := range p.pairInOrder() {
			if !p.place(want) {
				return fmt.Sprintf("%s lacks the line %s", name, quote(p.wanted[want].text, 0))
			}
		}
		if i := slices.Index(p.partners, unpaired); i >= 0 {
			surplus = append(surplus, p.got[i].text)
		}
	}
	if all := slices.Concat(surplus, strangers); len(all) > 0 {
		return fmt.Sprintf("%s has a line too many: %s", name, quote(all[0], 0))
	}
	return ""
}

const unpaired = -1

// pairing is a bipartite matching. With a tolerance a line may suit several, so a pair is undone where that makes room for another.
type pairing struct {
	Text
	wanted, got []line
	// column is the number by which both are sorted first.
	column   int
	partners []int // indexes of wanted, by those of got
}

// pairInOrder sorts the lines and merges them, which pairs all but a few. It returns the wanted ones that are left.
func (p *pairing) pairInOrder() (left []int) {
	p.column = mostVaried(p.wanted)
	slices.SortStableFunc(p.wanted, p.order)
	slices.SortStableFunc(p.got, p.order)
	p.partners = slices.Repeat([]int{unpaired}, len(p.got))
	next := 0
	for i, want := range p.wanted {
		for next < len(p.got) && p.order(p.got[next], want) < 0 && !p.accepts(want, p.got[next]) {
			next++
		}
		if next < len(p.got) && p.accepts(want, p.got[next]) {
			p.partners[next] = i
			next++
		} else {
			left = append(left, i)
		}
	}
	return left
}

// mostVaried returns the number that tells the most lines apart.
func mostVaried(lines []line) (best int) {
	most := 0
	for column := range lines[0].numbers {
		values := map[float64]bool{}
		for _, l := range lines {
			values[l.numbers[column].nearest] = true
		}
		if len(values) > most {
			best, most = column, len(values)
		}
	}
	return best
}

func (p *pairing) order(a, b line) int {
	if len(a.numbers) == 0 {
		return 0
	}
	bySize := func(a, b number) int { return cmp.Compare(a.nearest, b.nearest) }
	return cmp.Or(bySize(a.numbers[p.column], b.numbers[p.column]), slices.CompareFunc(a.numbers, b.numbers, bySize))
}

// candidates returns the stretch of got beyond which no line suits a wanted one.
func (p *pairing) candidates(want line) (start, end int) {
	if len(want.numbers) == 0 {
		return 0, len(p.got)
	}
	low, high := p.Tolerance.reach(want.numbers[p.column])
	start = sort.Search(len(p.got), func(i int) bool { return p.got[i].numbers[p.column].nearest >= low })
	return start, sort.Search(len(p.got), func(i int) bool { return p.got[i].numbers[p.column].nearest > high })
}

// place finds a wanted line a partner, by a breadth-first search for an augmenting path.
func (p *pairing) place(want int) bool {
	// step is a wanted line that would give up its partner to the line of an earlier step.
	type step struct{ want, partner, earlier int }
	steps, visited := []step{{want: want, partner: unpaired}}, skips{}
	for at := 0; at < len(steps); at++ {
		l := p.wanted[steps[at].want]
		start, end := p.candidates(l)
		for i := visited.next(start); i < end; i = visited.next(i + 1) {
			if !p.accepts(l, p.got[i]) {
				continue
			}
			if p.partners[i] == unpaired {
				for s := steps[at]; i != unpaired; s = steps[s.earlier] {
					p.partners[i], i = s.want, s.partner
				}
				return true
			}
			visited[i], steps = i+1, append(steps, step{p.partners[i], i, at})
		}
	}
	return false
}

// skips is a set of indexes, each of which leads to a later one with none missing between them.
type skips map[int]int

// next returns the first index from i on that is not in the set.
func (s skips) next(i int) int {
	found := i
	for s[found] != 0 {
		found = s[found]
	}
	for i != found {
		s[i], i = found, s[i]
	}
	return found
}
