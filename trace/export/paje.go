package export

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
)

// pajeEvents declares the lines of a Pajé file, each with its name and fields. A line
// starts with its index here.
const pajeEvents = `DefineContainerType Alias Type Name
DefineStateType Alias Type Name
DefineEventType Alias Type Name
DefineVariableType Alias Type Name Color
DefineLinkType Alias Type StartContainerType EndContainerType Name
DefineEntityValue Alias Type Name Color
CreateContainer Time Alias Type Container Name
DestroyContainer Time Type Name
PushState Time Type Container Value
PopState Time Type Container
NewEvent Time Type Container Value
SetVariable Time Type Container Value
StartLink Time Type Container StartContainer Value Key
EndLink Time Type Container EndContainer Value Key`

const pajeTypes = `0 CHIP 0 Chip
0 R CHIP Rank
0 W CHIP "Network link"
1 S R Activity
2 E R Event
3 F W Flits "0.8 0.4 0.1"
4 L CHIP R R Transfer
5 m L message "0 0 0"
5 s L steal "0.8 0 0"
6 0 c CHIP 0 chip
`

type pajeWriter struct {
	in  *source
	out *bufio.Writer
	// clock spells time, which many lines in a row may share.
	time  sim.Time
	clock []byte
}

// writePaje leaves the declarations until the first sorted mark, when all labels are known.
func writePaje(in *source, out *bufio.Writer) error {
	p := &pajeWriter{in: in, out: out}
	begin := func() {
		if p.clock == nil {
			p.declare()
		}
	}
	err := in.eachSortedMark(false, func(*mark) bool { return true }, func(m *mark) {
		begin()
		p.write(m)
	})
	if err != nil {
		return err
	}
	begin()
	for lane := range in.Lanes() {
		fmt.Fprintf(out, "7 %s R r%d\n", p.clock, lane)
	}
	for index := range in.links.values {
		fmt.Fprintf(out, "7 %s W w%d\n", p.clock, index)
	}
	fmt.Fprintf(out, "7 %s CHIP c\n", p.clock)
	return nil
}

func (p *pajeWriter) declare() {
	p.clock = []byte("0")
	for number, line := range strings.Split(pajeEvents, "\n") {
		words := strings.Fields(line)
		fmt.Fprintf(p.out, "%%EventDef Paje%s %d\n", words[0], number)
		for _, field := range words[1:] {
			fmt.Fprintf(p.out, "%%  %s %s\n", field, pajeFieldType(words[0], field))
		}
		p.out.WriteString("%EndEventDef\n")
	}
	p.out.WriteString(pajeTypes)
	p.declareLabels()
	for lane := range int32(p.in.Lanes()) {
		fmt.Fprintf(p.out, "6 0 r%d R c \"%v\"\n", lane, p.in.ThreadOf(lane))
	}
	for index, l := range p.in.links.values {
		fmt.Fprintf(p.out, "6 0 w%d W c \"%v\"\n", index, l)
	}
}

// declareLabels adds a label's kind to a name that is another's name or alias.
func (p *pajeWriter) declareLabels() {
	type value struct{ entity, name string }
	labels, taken := p.in.labels.values, map[value]bool{}
	for number, l := range labels {
		taken[value{pajeEntity(l), fmt.Sprint("v", number)}] = true
	}
	for number, l := range labels {
		// The format has no way to escape a quotation mark.
		v := value{pajeEntity(l), strings.ReplaceAll(l.text, `"`, "”")}
		for taken[v] {
			v.name += fmt.Sprintf(" (%v)", l.kind)
		}
		taken[v] = true
		fmt.Fprintf(p.out, "5 v%d %s \"%s\" \"%s\"\n", number, v.entity, v.name, pajeColor(l))
	}
}

func pajeEntity(l label) string {
	if l.kind.Opens() || l.kind == trace.Wait {
		return "S"
	}
	return "E"
}

func pajeFieldType(event, field string) string {
	switch {
	case field == "Time":
		return "date"
	case field == "Color":
		return "color"
	case field == "Value" && event == "SetVariable":
		return "double"
	}
	return "string"
}

// pajeColor gives a name the same colour in every file.
func pajeColor(l label) string {
	if l.kind == trace.Wait {
		return "0.85 0.85 0.85"
	}
	hash := crc32.ChecksumIEEE([]byte(l.text))
	return fmt.Sprintf("0.%d 0.%d 0.%d", 2+hash&7, 2+hash>>3&7, 2+hash>>6&7)
}

func (p *pajeWriter) write(m *mark) {
	if m.time != p.time {
		p.time, p.clock = m.time, appendSeconds(p.clock[:0], m.time)
	}
	link := " m "
	if m.kind == trace.Steal {
		link = " s "
	}
	switch m.shape {
	case enter:
		p.line("8 ", " S r", m.lane, " v", uint64(m.label))
	case leave:
		p.line("9 ", " S r", m.lane, "", 0)
	case instant, sent:
		p.line("10 ", " E r", m.lane, " v", uint64(m.label))
	case level:
		p.line("11 ", " F w", m.lane, " ", m.size)
	case departure, resent:
		p.line("12 ", " L c r", m.lane, link, uint64(m.arrow))
	case arrival:
		p.line("13 ", " L c r", m.lane, link, uint64(m.arrow))
	}
}

// line leaves out the last number if nothing comes before it.
func (p *pajeWriter) line(event, beforeContainer string, container int32, beforeLast string, last uint64) {
	line := append(append(append(p.out.AvailableBuffer(), event...), p.clock...), beforeContainer...)
	line = strconv.AppendInt(line, int64(container), 10)
	if beforeLast != "" {
		line = strconv.AppendUint(append(line, beforeLast...), last, 10)
	}
	p.out.Write(append(line, '\n'))
}

// appendSeconds keeps every picosecond, and drops zeros at the end.
func appendSeconds(text []byte, t sim.Time) []byte {
	const second = 1e12
	text = strconv.AppendInt(text, int64(t/second), 10)
	point := len(text)
	text = strconv.AppendInt(text, int64(second+t%second), 10)
	text[point] = '.'
	for len(text) > point+2 && text[len(text)-1] == '0' {
		text = text[:len(text)-1]
	}
	return text
}
