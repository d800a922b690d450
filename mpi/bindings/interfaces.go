package bindings

import "strings"

// specific returns the name of a call's procedure, as in MPI 3.1, section 17.1.5.
func (c call) specific(b binding) string {
	switch {
	case b == legacy || c.isFunction():
		return "MPI_" + c.name
	case c.has(kind.isBuffer):
		return "MPI_" + c.name + "_f08ts"
	}
	return "MPI_" + c.name + "_f08"
}

func (c call) isFunction() bool { return c.result != "" && c.result != "nothing" }

// keeps reports an argument that MPI uses after the call: such a buffer, and the arrays that lay it out.
func (c call) keeps(a argument) bool {
	return a.outlivesCall() || a.isArray && c.has(kind.outlivesCall)
}

func (c call) suffix() string {
	if c.has(kind.outlivesCall) {
		return "BIND(C)"
	}
	return ""
}

// declareInterface writes a call's interface for a module, with or without a P before its names.
func declareInterface(t *text, b binding, c call, p string) {
	hasOverload := b == legacy && c.has(kind.isPointer)
	if hasOverload || c.specific(b) != "MPI_"+c.name {
		t.line("INTERFACE %sMPI_%s", p, c.name)
	} else {
		t.line("INTERFACE")
	}
	declareProcedure(t, b, c, p+c.specific(b))
	if hasOverload {
		declareProcedure(t, b, c.withCPointer(), p+c.specific(b)+"_cptr")
	}
	t.line("END INTERFACE")
}

func (c call) withCPointer() call {
	arguments := c.arguments
	c.arguments = nil
	for _, a := range arguments {
		if a.isPointer() {
			a.legacy = a.modern
		}
		c.arguments = append(c.arguments, a)
	}
	return c
}

const moduleLabel = "_fts"

func declareProcedure(t *text, b binding, c call, name string) {
	var names []string
	for _, a := range c.arguments {
		names = append(names, a.name)
	}
	if c.result == "" {
		names = append(names, "ierror")
	}
	form := "SUBROUTINE"
	if c.isFunction() {
		form = kindNamed(c.result).modern + " FUNCTION"
	}
	suffix := c.suffix()
	if suffix != "" && b == legacy { // under mpif.h's label, gfortran would compare the two interfaces
		suffix = "BIND(C, NAME='" + strings.ToLower(name) + moduleLabel + "')"
	}
	t.line("%s %s(%s) %s\nIMPORT", form, name, strings.Join(names, ", "), suffix)
	for _, a := range c.arguments {
		declareArgument(t, b, c, a)
	}
	switch {
	case c.result == "" && b == modern:
		t.line("INTEGER(4), OPTIONAL, INTENT(INOUT) :: ierror")
	case c.result == "":
		t.line("INTEGER(4) :: ierror")
	}
	t.line("END")
}

func declareArgument(t *text, b binding, c call, a argument) {
	attributes, shape := a.modern, a.shape
	if a.isArray {
		shape = "(*)"
	}
	if b == legacy {
		attributes = a.legacy
	}
	switch {
	case b == legacy && a.isStatus() && a.isArray:
		shape = "(" + statusSize + ",*)"
	case b == legacy && a.isStatus():
		shape = statusShape
	case b == legacy && a.passing == asChoice && !c.has(kind.outlivesCall):
		t.line("!GCC$ ATTRIBUTES NO_ARG_CHECK :: %s", a.name)
		shape = "(*)"
	case c.keeps(a):
		attributes, shape = attributes+", "+escapes, "(..)"
	}
	t.line("%s%s :: %s%s", attributes, a.intentIn(b), a.name, shape)
}

// intentIn never gives INTENT(OUT): gfortran loses the line of a call that has such a scalar.
// What may be a special value, or is used after the call, has no intent.
func (a argument) intentIn(b binding) string {
	switch {
	case a.outlivesCall() || a.passing == byPointer:
		return ""
	case a.intent == "in":
		return ", INTENT(IN)"
	case b == modern && !a.isBuffer():
		return ", INTENT(INOUT)"
	}
	return ""
}

// escapes tells the optimiser that later calls may use a buffer.
const escapes = "TARGET, ASYNCHRONOUS"

// declareLooseInterface writes an interface for mpif.h, which checks nothing but the number of
// arguments. No line may be continued, since the two source forms have no way in common that
// holds for every line length.
func declareLooseInterface(t *text, c call) {
	var names, buffers, others []string
	for i := range len(c.arguments) + 1 {
		name := string(rune('a' + i))
		switch {
		case i < len(c.arguments) && (c.arguments[i].isBuffer() || c.keeps(c.arguments[i])):
			buffers = append(buffers, name)
		case i < len(c.arguments) || c.result == "":
			others = append(others, name)
		default:
			continue
		}
		names = append(names, name)
	}
	t.line("      SUBROUTINE MPI_%s(%s)%s", c.name, strings.Join(names, ","), c.suffix())
	t.line("      TYPE(*), DIMENSION(..), %s :: %s", escapes, strings.Join(buffers, ","))
	if others != nil {
		t.line("!GCC$ ATTRIBUTES NO_ARG_CHECK :: %s\n      TYPE(*) %[1]s", strings.Join(others, ","))
	}
	t.line("      END")
}
