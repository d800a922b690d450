// Package warning keeps a run's warnings, of which a guest can cause any number.
package warning

import (
	"fmt"
	"slices"
)

// most keeps a guest from filling memory and the screen.
const most = 20

// Warning tells of something that a guest has asked for in vain.
type Warning struct{ What, Effect string }

// entry has a stack, or else a whole line, of which What is only the topic.
type entry struct {
	Warning
	stack []uint64
	line  string
}

// Pending holds one core's warnings until its next commit, since it may meet them as it runs ahead.
type Pending struct {
	all   []entry
	taken int
}

// Add keeps a warning about the code on a stack, unless the core has had the same one.
func (p *Pending) Add(w Warning, stack func() []uint64) {
	if p.wants(w) {
		p.all = append(p.all, entry{Warning: w, stack: stack()})
	}
}

// AddLine keeps a line, unless the core has had one on the same topic.
func (p *Pending) AddLine(topic, line string) {
	if w := (Warning{What: topic}); p.wants(w) {
		p.all = append(p.all, entry{Warning: w, line: line})
	}
}

func (p *Pending) wants(w Warning) bool {
	return len(p.all) <= most && !slices.ContainsFunc(p.all, func(old entry) bool { return old.Warning == w })
}

// List holds those of a run.
type List struct {
	lines   []string
	dropped int
	given   map[Warning]bool
}

// Add adds a line.
func (l *List) Add(line string) {
	if len(l.lines) == most {
		l.dropped++
		return
	}
	l.lines = append(l.lines, line)
}

// Take adds a core's new warnings, but for those that another core has had. Place names the code on a stack.
func (l *List) Take(p *Pending, rank int, place func(stack []uint64) string) {
	if l.given == nil {
		l.given = map[Warning]bool{}
	}
	for ; p.taken < len(p.all); p.taken++ {
		e := p.all[p.taken]
		if l.given[e.Warning] {
			continue
		}
		l.given[e.Warning] = true
		if e.line == "" {
			e.line = fmt.Sprintf("rank %d %s in %s: %s", rank, e.What, place(e.stack), e.Effect)
		}
		l.Add(e.line)
	}
}

// Lines returns the list.
func (l *List) Lines() []string {
	if l.dropped == 0 {
		return l.lines
	}
	return append(slices.Clip(l.lines), fmt.Sprintf("%d more warnings are not shown", l.dropped))
}
