package bindings

import "strings"

// A kind is a sort of argument, as each binding has it.
type kind struct {
	// legacy and modern are its Fortran types, and shape its dimensions where it is always an array.
	legacy, modern, shape string
	c                     string // the type that the routine gets a pointer to
	passing               passing
	convert               string // the C function that turns that pointer into C's argument
}

// passing tells what a routine does with an argument.
type passing int

const (
	byValue   passing = iota // unless it is an array or a result
	byPointer                // always
	asLogical
	asIndex  // counts from 1
	asNarrow // an address in a default integer
	asString
	asNothing // strings for calls that always fail

	// The rest are buffers, which may have any type and rank.
	asChoice   // MPI is done with it when the call returns
	asPending  // MPI uses it until the operation is complete
	asMemory   // MPI uses it where it lies
	asLocation // only its address matters
	asElement  // only its description matters
)

func (k kind) isBuffer() bool { return k.passing >= asChoice }

// outlivesCall reports a buffer for which a compiler's temporary copy will not do. gfortran
// makes one of a section such as particles%x for every routine that is not BIND(C).
func (k kind) outlivesCall() bool { return asPending <= k.passing && k.passing <= asLocation }

func (k kind) isDescribed() bool { return k.passing == asElement }

func (k kind) isPointer() bool { return k.modern == "TYPE(C_PTR)" }

func (k kind) isStatus() bool { return k.convert == "cmpi_status" }

func (k kind) hasLength() bool { return k.passing == asString || k.passing == asNothing }

func handleTypes() []string {
	return strings.Fields("Comm Group Datatype Op Request Message Win Errhandler Info File")
}

func kindNamed(name string) kind {
	const integer, wide, characters = "INTEGER(4)", "INTEGER(8)", "CHARACTER(LEN=*)"
	alike := func(fortran, c string, how passing) kind {
		return kind{legacy: fortran, modern: fortran, c: c, passing: how}
	}
	with := func(k kind, shape, convert string) kind {
		k.shape, k.convert = shape, convert
		return k
	}
	switch name {
	case "int":
		return alike(integer, "int", byValue)
	case "address":
		return alike(wide, "MPI_Aint", byValue)
	case "offset":
		return alike(wide, "MPI_Offset", byValue)
	case "count":
		return alike(wide, "MPI_Count", byValue)
	case "double":
		return alike("REAL(8)", "double", byValue)
	case "reference":
		return alike(wide, "MPI_Aint", byPointer)
	case "narrow":
		return alike(integer, "int", asNarrow)
	case "index":
		return alike(integer, "int", asIndex)
	case "logical":
		return alike("LOGICAL(4)", "int", asLogical)
	case "ranges":
		return with(alike(integer, "void", byPointer), "(3,*)", "")
	case "weights":
		return with(alike(integer, "int", byPointer), "(*)", "cmpi_weights")
	case "pointer":
		return kind{legacy: wide, modern: "TYPE(C_PTR)", c: "void *"}
	case "Status":
		return kind{legacy: integer, modern: "TYPE(MPI_Status)", c: "MPI_Status", passing: byPointer, convert: "cmpi_status"}
	case "fstatus":
		return with(alike(integer, "MPI_Fint", byPointer), statusShape, "")
	case "f08status":
		return alike("TYPE(MPI_Status)", "MPI_Status", byPointer)
	case "string":
		return with(alike(characters, "char", asString), "", "cmpi_c_string")
	case "word":
		return with(alike(characters, "char", asString), "", "cmpi_c_word")
	case "strings":
		return with(alike(characters, "char", asNothing), "(*)", "")
	case "string_table":
		return with(alike(characters, "char", asNothing), "(count,*)", "")
	}
	buffers := map[string]passing{"choice": asChoice, "pending": asPending, "memory": asMemory, "location": asLocation}
	if how, isBuffer := buffers[name]; isBuffer {
		return with(alike("TYPE(*)", "void", how), "(..)", "cmpi_buffer")
	}
	if name == "element" {
		return with(alike("TYPE(*)", "struct array", asElement), "(..)", "")
	}
	if strings.HasSuffix(name, "_function") {
		return kind{legacy: "EXTERNAL", modern: "PROCEDURE(MPI_" + name + ")", c: "void", passing: byPointer}
	}
	return kind{legacy: integer, modern: "TYPE(MPI_" + name + ")", c: "MPI_" + name}
}

const (
	statusSize  = "5"
	statusShape = "(" + statusSize + ")"
)
