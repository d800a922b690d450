// Package debuginfo turns guest addresses into functions, source lines and variables, and
// unwinds guest stacks, from an ELF file's symbols and DWARF. It makes do with
// whatever part of these the file has. Only an Unwinder and Data are safe for concurrent use.
package debuginfo

import (
	"debug/dwarf"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/machine/image"
)

// Info answers questions about one program.
type Info struct {
	*Unwinder
	dwarf       *dwarf.Data // nil without debugging information
	lineTables  []byte
	units       []*unit
	unitsByCode rangeIndex[*unit]
	located     map[uint64][]Location
}

// Location is a place in the source.
type Location struct {
	Address  uint64
	Function string // empty without symbols
	File     string // empty without debugging information
	Line     int
}

// New reads what a program says about itself.
func New(im *image.Image) *Info { return NewUnwinder(im).WithSource() }

// WithSource also reads the DWARF of the unwinder's file.
func (u *Unwinder) WithSource() *Info {
	info := &Info{Unwinder: u, located: map[uint64][]Location{}}
	info.listUnits(u.file)
	return info
}

// locate returns the place of the instruction at address, then that of each call
// that it was inlined into. The result is never empty.
func (info *Info) locate(address uint64) []Location {
	locations, known := info.located[address]
	if !known {
		locations = info.locateInDWARF(address)
		if locations == nil {
			locations = []Location{{Address: address}}
		}
		if outermost := &locations[len(locations)-1]; outermost.Function == "" {
			outermost.Function = image.Demangle(info.symbolAt(address).Name)
		}
		info.located[address] = locations
	}
	return locations
}

// UserFrames is locate for the user's code. Of a library's it gives only the function, and so reads none of its lines.
func (info *Info) UserFrames(address uint64) []Location {
	if u := info.unitHolding(address); u != nil && plainName(u.entry) != "" && info.InLibrary(Location{File: plainName(u.entry)}) {
		return []Location{{Address: address, Function: image.Demangle(info.symbolAt(address | info.arch.CodeTag).Name)}}
	}
	return info.locate(address)
}

// String gives "main at ring.c:12", or as much of it as is known.
func (l Location) String() string {
	where := fmt.Sprintf("%#x", l.Address)
	if l.File != "" {
		where = fmt.Sprintf("%s:%d", path.Base(l.File), l.Line)
	}
	if l.Function == "" {
		return "the code at " + where
	}
	return l.Function + " at " + where
}

// InLibrary reports whether l lies in the guest runtime, MPI, the C library or
// the compiler's support code, and not in the user's own.
func (info *Info) InLibrary(l Location) bool {
	if l.File == "" {
		return info.userHasLines() || strings.HasPrefix(l.Function, "_") || strings.HasPrefix(l.Function, "std::")
	}
	folders := []string{RuntimeFolder + "/", "/newlib/", "/picolibc/", "/picocrt/", "/libgcc/",
		"/include/c++/", "/libstdc++-v3/", "/libgfortran/", "/libgomp/", "/sysdeps/", "/gcc-cross/", "-linux-gnu/include/"}
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains(l.File, folder) })
}

// userHasLines makes code without source lines a library's.
func (info *Info) userHasLines() bool {
	return info.main.Name != "" && info.locate(info.main.Value)[0].File != ""
}

// RuntimeFolder is where the sources of the guest runtime claim to be.
const RuntimeFolder = "coremesh-runtime"
