package bindings

import "strings"

// includeFile returns mpif.h. It has interfaces only for the calls that need to see an array as it lies,
// and none for those of MPI 4.0, of which some are too long for a line of fixed form.
func includeFile(calls []call, constants []constant) string {
	var t text
	t.line("! MPI 3.1 for Fortran, in fixed or free form, on coremesh.")
	declareConstants(&t, legacy, constants)
	for _, c := range calls {
		if c.isFunction() {
			t.line("      %s, EXTERNAL :: MPI_%s, PMPI_%[2]s", kindNamed(c.result).legacy, c.name)
		}
	}
	t.line("      INTERFACE")
	for _, c := range calls {
		if c.isIn(legacy) && c.chapter != "version4" && (c.has(kind.outlivesCall) || c.has(kind.isDescribed)) {
			declareLooseInterface(&t, c)
		}
	}
	t.line("      END INTERFACE")
	return t.String()
}

func module(b binding, calls []call, constants []constant) string {
	var t text
	name := map[binding]string{legacy: "mpi", modern: "mpi_f08"}[b]
	t.line("MODULE %s\nUSE, INTRINSIC :: iso_c_binding, ONLY: C_PTR\nUSE mpi_f08_types\nIMPLICIT NONE\nPRIVATE :: C_PTR", name)
	if b == modern {
		declareCallbacks(&t)
	}
	declareConstants(&t, b, constants)
	for _, c := range calls {
		if c.isIn(b) {
			declareInterface(&t, b, c, "")
			declareInterface(&t, b, c, "P")
		}
	}
	t.line("END MODULE")
	return t.String()
}

// typesModule returns the types of handles and statuses, which both modules offer.
func typesModule() string {
	var t, functions text
	t.line("MODULE mpi_f08_types\nIMPLICIT NONE")
	t.line("TYPE, BIND(C) :: MPI_Status\nINTEGER(4) :: MPI_SOURCE, MPI_TAG, MPI_ERROR\nINTEGER(4), PRIVATE :: size, rest\nEND TYPE")
	for _, handle := range handleTypes() {
		t.line("TYPE, BIND(C) :: MPI_%s\nINTEGER(4) :: MPI_VAL\nEND TYPE", handle)
		for _, operator := range []string{"EQ", "NE"} {
			name := "cmpi_" + handle + "_" + operator
			t.line("INTERFACE OPERATOR(.%s.)\nMODULE PROCEDURE %s\nEND INTERFACE\nPRIVATE :: %[2]s", operator, name)
			functions.line("ELEMENTAL LOGICAL FUNCTION %s(a, b)\nTYPE(MPI_%s), INTENT(IN) :: a, b", name, handle)
			functions.line("%s = a%%MPI_VAL .%s. b%%MPI_VAL\nEND FUNCTION", name, operator)
		}
	}
	t.line("CONTAINS\n%sEND MODULE", functions.String())
	return t.String()
}

// declareCallbacks writes the abstract interfaces of mpi_f08. Their arguments have no intents.
func declareCallbacks(t *text) {
	callbacks := [][2]string{
		{"User", "pointer invec, pointer inoutvec, int len, Datatype datatype"},
		{"Grequest_query", "address extra_state, Status status, int ierror"},
		{"Grequest_free", "address extra_state, int ierror"},
		{"Grequest_cancel", "address extra_state, logical complete, int ierror"},
		{"Datarep_extent", "Datatype datatype, address extent, address extra_state, int ierror"},
		{"Datarep_conversion", "pointer userbuf, Datatype datatype, int count, pointer filebuf, offset position, address extra_state, int ierror"},
	}
	for _, owner := range []string{"Comm", "Win", "File"} {
		callbacks = append(callbacks, [2]string{owner + "_errhandler", owner + " " + strings.ToLower(owner) + ", int error_code"})
	}
	for _, owner := range [][2]string{{"Comm", "Comm"}, {"Type", "Datatype"}, {"Win", "Win"}} {
		handle, lower := owner[1], strings.ToLower(owner[0])
		key := ", int " + lower + "_keyval, "
		callbacks = append(callbacks,
			[2]string{owner[0] + "_copy_attr", handle + " old" + lower + key + "address extra_state, address attribute_val_in, address attribute_val_out, logical flag, int ierror"},
			[2]string{owner[0] + "_delete_attr", handle + " " + strings.ToLower(handle) + key + "address attribute_val, address extra_state, int ierror"})
	}
	t.line("ABSTRACT INTERFACE")
	for _, callback := range callbacks {
		var names []string
		var declarations text
		for _, a := range parseArguments(callback[1]) {
			names = append(names, a.name)
			if a.isPointer() {
				a.modern += ", VALUE"
			}
			declarations.line("%s :: %s", a.modern, a.name)
		}
		t.line("SUBROUTINE MPI_%s_function(%s)\nIMPORT\n%sEND", callback[0], strings.Join(names, ", "), declarations.String())
	}
	t.line("END INTERFACE")
}
