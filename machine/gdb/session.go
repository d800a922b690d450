package gdb

import (
	"fmt"
	"strings"

	"github.com/coremesh/coremesh/machine"
)

// Replies. An error's number is Linux's; clients only show it.
const (
	done        = "OK"
	unsupported = ""
	refused     = "E01"
	badAddress  = "E0e"
	malformed   = "E16"
	noRoom      = "E1c"
)

// session is what one client has set up.
type session struct {
	*connection
	*target
	traps
	// stop is the latest, and resume how the machine went on before it.
	stop   *report
	resume machine.Resume
	// selected is the thread of registers and memory, and stepped that of the packet 's'.
	selected, stepped thread
	// inSlot holds the cores that the client believes to be in a delay slot, with their
	// counts of instructions. They are at the transfer before it.
	inSlot map[thread]uint64
	// threads is the list that the client is reading, in parts.
	threads string
	// reportsBreakpoints says that the client understands the stop reason swbreak.
	reportsBreakpoints bool
}

func newSession(c *connection, t *target, stop *report) *session {
	if stop == nil {
		stop = &report{core: t.latestOf(t.cores[0]), signal: signalTrap}
	}
	return &session{connection: c, target: t, traps: newTraps(t.shown), stop: stop, selected: stop.core, inSlot: map[thread]uint64{}}
}

// serve answers packets until one resumes the machine, or the client has gone.
func (s *session) serve() (resume machine.Resume, resumed bool) {
	for {
		packet, ok := s.next()
		switch {
		case !ok:
			return machine.Resume{}, false
		case packet == "k":
			return machine.Resume{Kill: true}, true
		case strings.HasPrefix(packet, "vKill;"):
			s.send(done)
			return machine.Resume{Kill: true}, true
		case packet == "D" || strings.HasPrefix(packet, "D;"):
			s.send(done)
			return machine.Resume{Detach: true}, true
		case packet == "QStartNoAckMode":
			s.send(done)
			s.acknowledges = false
		case !resumes(packet):
			s.send(s.answer(packet))
		case s.prepareResume(packet):
			return s.resume, true
		}
	}
}

// answer returns the reply to a packet that leaves the machine standing.
func (s *session) answer(packet string) string {
	if packet == "" {
		return unsupported
	}
	switch kind, rest := packet[0], packet[1:]; kind {
	case '?':
		return s.stopReply()
	case 'g':
		return s.readRegisters()
	case 'G':
		return s.writeRegisters(rest)
	case 'p':
		return s.readRegister(rest)
	case 'P':
		return s.writeRegister(rest)
	case 'm':
		return s.readMemory(rest)
	case 'M':
		return s.writeMemory(rest)
	case 'H':
		return s.selectThread(rest)
	case 'T':
		if _, exists := s.thread(rest); !exists {
			return refused
		}
		return done
	case 'Z', 'z':
		return s.changeTrap(kind == 'Z', rest)
	}
	return s.query(packet)
}

func (s *session) query(packet string) string {
	name, rest, _ := strings.Cut(packet, ":")
	switch name {
	case "qSupported":
		s.reportsBreakpoints = strings.Contains(rest, "swbreak+")
		return fmt.Sprintf("PacketSize=%x;QStartNoAckMode+;qXfer:features:read+;qXfer:threads:read+;qXfer:exec-file:read+;"+
			"swbreak+;ConditionalBreakpoints+;vContSupported+", maxPacket)
	case "vCont?":
		return "vCont;c;C;s;S;r"
	case "qAttached": // so a client that quits lets the run finish
		return "1"
	case "qC":
		return "QC" + s.idOf(s.selected)
	case "qfThreadInfo":
		var list strings.Builder
		for c := range s.eachThread {
			list.WriteString("," + s.idOf(c))
		}
		s.threads = list.String()
		return s.moreThreads()
	case "qsThreadInfo":
		return s.moreThreads()
	case "qGetTLSAddr":
		return s.threadLocalAddress(rest)
	case "qXfer":
		return s.transfer(rest)
	}
	if command, ok := strings.CutPrefix(packet, "qRcmd,"); ok {
		return s.monitor(command)
	}
	return unsupported
}

func (s *session) moreThreads() string {
	if s.threads == "" {
		return "l"
	}
	end := len(s.threads)
	if end > maxPacket/2 {
		end = max(strings.LastIndexByte(s.threads[:maxPacket/2], ','), 1)
	}
	part := s.threads[1:end]
	s.threads = s.threads[end:]
	return "m" + part
}

// transfer serves a part of a document, asked for as OBJECT:read:ANNEX:OFFSET,LENGTH.
func (s *session) transfer(request string) string {
	var offset, length uint64
	fields := strings.Split(request, ":")
	if len(fields) != 4 || fields[1] != "read" || !parseNumbers(fields[3], &offset, &length) {
		return unsupported
	}
	var document string
	switch fields[0] {
	case "features":
		if fields[2] != "target.xml" {
			return malformed
		}
		document = s.description()
	case "threads":
		if offset == 0 {
			s.threads = s.threadList()
		}
		document = s.threads
	case "exec-file":
		document = s.path
	default:
		return unsupported
	}
	rest := document[min(offset, uint64(len(document))):]
	length = min(length, maxPacket/2)
	if length < uint64(len(rest)) {
		return "m" + rest[:length]
	}
	return "l" + rest
}

func (s *session) selectThread(request string) string {
	if request == "" {
		return malformed
	}
	id := request[1:]
	c, exists := s.thread(id)
	switch {
	case !exists && id != "0" && id != "-1":
		return refused
	case request[0] == 'c':
		s.stepped = c
	case exists:
		s.selected = c
	}
	return done
}
