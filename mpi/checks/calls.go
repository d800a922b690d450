package checks

import (
	"slices"
	"strings"

	"github.com/coremesh/coremesh/mpi/bindings"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/instrument"
)

// argument numbers the words that a call is passed, from 1.
type argument uint8

const none argument = 0

// role is what a call does, as far as the checks go.
type role uint8

const (
	moves        role = iota + 1 // data, at once or from now on
	prepares                     // a persistent request
	starts                       // some of those
	completes                    // requests
	abandons                     // a request, or lets the program learn that it is complete
	synchronizes                 // a window
	exposes                      // memory, in a window
	withdraws                    // that memory
	lends                        // memory to the library
)

// call says where a function of MPI has its arguments.
type call struct {
	name    string
	role    role
	buffers []buffer
	// requests is an array if there is a count.
	requests, count, status argument
	comm, root, operation   argument
	window, base, size      argument
	targetCount, targetType argument
	// fillsAll says that it has a status for each request.
	fillsAll bool
	// byValue says that the request or the window is a handle, and not a pointer to one.
	byValue bool
}

// buffer says where a call has one, and what it does with it.
type buffer struct {
	address, count, datatype argument
	// counts and displacements are arrays, and so is datatype if typed is set.
	counts, displacements argument
	typed                 bool
	peer                  argument
	blocks                blocks
	usedBy                users
	access                access
}

// blocks says how many times its count a buffer holds.
type blocks uint8

const (
	one blocks = iota
	perRank
	// allCounts and ownCount are those of MPI_Reduce_scatter.
	allCounts
	ownCount
)

// users are the ranks for which a buffer matters.
type users uint8

const (
	everyone users = iota
	rootOnly
	allButFirst
)

type access uint8

const (
	reads access = iota
	// writes: the library does, at any time.
	writes
	// receives: DMA does, and perhaps less than the count.
	receives
	// fetches: DMA does, for a one-sided call.
	fetches
	// loads: a file may have less than the count.
	loads
	// broadcasts: the root reads, and the others write.
	broadcasts
)

// signature finds a call's arguments by their names in the standard.
type signature struct {
	parameters []bindings.Parameter
	arch       *translate.Arch
}

// find returns the first of the names that the call has.
func (s signature) find(names ...string) argument {
	for _, name := range names {
		word := argument(1)
		for _, p := range s.parameters {
			if p.Name == name {
				return word
			}
			if p.Wide && s.arch.WordSize() == 4 {
				if s.arch.Calls.AlignsPairs {
					word |= 1
				}
				word++
			}
			word++
		}
	}
	return none
}

// describeCall returns nil for a call in which there is nothing to check.
func describeCall(name string, parameters []bindings.Parameter, arch *translate.Arch) *call {
	s := signature{parameters, arch}
	c := &call{name: "MPI_" + name, role: roleOf(name), requests: s.find("request", "array_of_requests"), window: s.find("win")}
	if i := slices.IndexFunc(parameters, func(p bindings.Parameter) bool { return p.Ignorable }); i >= 0 {
		c.status = s.find(parameters[i].Name)
	}
	switch c.role {
	case starts, completes, abandons:
		c.count, c.byValue = s.find("count", "incount"), name == "Request_get_status"
		c.fillsAll = c.status != none && strings.HasSuffix(name, "all")
	case exposes, withdraws, lends:
		c.base, c.size, c.byValue = s.find("base", "buffer"), s.find("size"), strings.HasSuffix(name, "tach")
	case moves, prepares:
		c.comm, c.root, c.operation = s.find("comm"), s.find("root"), s.find("op")
		c.targetCount, c.targetType = s.find("target_count"), s.find("target_datatype")
		c.buffers = s.buffers(strings.ToLower(name))
		if c.buffers == nil && c.status == none {
			return nil
		}
	}
	return c
}

func roleOf(name string) role {
	begins := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	switch {
	case begins("Start"):
		return starts
	case begins("Wait", "Test") && name != "Test_cancelled":
		return completes
	case name == "Cancel" || name == "Request_free" || name == "Request_get_status":
		return abandons
	case begins("Win_fence", "Win_complete", "Win_unlock", "Win_flush"):
		return synchronizes
	case name == "Win_create" || name == "Win_attach":
		return exposes
	case name == "Win_free" || name == "Win_detach":
		return withdraws
	case name == "Buffer_attach":
		return lends
	case strings.HasSuffix(name, "_init"):
		return prepares
	}
	return moves
}

// buffers leaves out the neighbourhood collectives, whose blocks depend on the topology, and packed bytes.
func (s signature) buffers(name string) (found []buffer) {
	if strings.Contains(name, "neighbor") || strings.HasSuffix(name, "_end") {
		return nil
	}
	for _, p := range s.parameters {
		prefix, known := map[string]string{
			"buf": "", "buffer": "", "inoutbuf": "", "sendbuf": "send", "recvbuf": "recv", "inbuf": "in", "outbuf": "out",
			"origin_addr": "origin_", "compare_addr": "origin_", "result_addr": "result_",
		}[p.Name]
		if !known || s.find(prefix+"size") != none {
			continue
		}
		b := buffer{
			address: s.find(p.Name), count: s.find(prefix+"count", "count"), counts: s.find(prefix + "counts"),
			datatype: s.find(prefix+"type", prefix+"types", prefix+"datatype", "datatype"), typed: s.find(prefix+"types") != none,
			peer: s.find("target_rank", "dest"),
		}
		if p.Written {
			s.describeWriting(&b, name)
		}
		s.describeCollective(&b, strings.TrimSuffix(strings.TrimPrefix(name, "i"), "_init"), p.Written)
		found = append(found, b)
	}
	return found
}

func (s signature) describeWriting(b *buffer, name string) {
	switch {
	case strings.Contains(name, "recv") && !strings.HasSuffix(name, "_replace"):
		b.access, b.peer = receives, s.find("source")
	case strings.HasPrefix(name, "file_"):
		b.access = loads
	case s.find("win") != none:
		b.access = fetches
	default:
		b.access = writes
	}
}

func (s signature) describeCollective(b *buffer, name string, written bool) {
	if b.counts != none && written {
		b.displacements = s.find("rdispls", "displs")
	} else if b.counts != none {
		b.displacements = s.find("sdispls", "displs")
	}
	switch family := strings.TrimRight(name, "vw"); {
	case family == "bcast":
		b.access = broadcasts
	case family == "alltoall" || family == "allgather" && written:
		b.blocks = perRank
	case family == "gather" && written || family == "scatter" && !written:
		b.blocks, b.usedBy = perRank, rootOnly
	case family == "reduce" && written:
		b.usedBy = rootOnly
	case family == "exscan" && written:
		b.usedBy = allButFirst
	case family == "reduce_scatter_block" && !written:
		b.blocks, b.count = perRank, s.find("recvcount")
	case family == "reduce_scatter" && written:
		b.blocks = ownCount
	case family == "reduce_scatter":
		b.blocks, b.counts = allCounts, s.find("recvcounts")
	}
}

// inspected says which of the calls translated code must show. A window is never missed, since it outlasts any pause.
func (c *call) inspected(arch *translate.Arch) instrument.Inspected {
	if c.role == exposes || c.role == withdraws {
		return instrument.Inspected{Always: true}
	}
	arguments := []argument{c.count, c.base, c.size}
	for _, b := range c.buffers {
		arguments = append(arguments, b.address, b.count, b.datatype)
	}
	return instrument.Inspected{Counted: true, Hashed: registers(arch, arguments...)}
}
