// Command cheader writes the constants and structs of Go files as a C header, so
// that a register map or a record shared with guests has one source.
//
//	cheader PREFIX OUTPUT FILE.go...
//
// Constants are integers or strings. A struct's fields are bytes, named byte types, MPIP's
// Word and Long, or arrays of those. Anything else is refused.
package main

import (
	"fmt"
	"os"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "cheader:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 3 {
		return fmt.Errorf("usage: cheader PREFIX OUTPUT FILE.go [FILE.go ...]")
	}
	text, err := generate(args[0], args[1], args[2:])
	if err != nil {
		return err
	}
	return os.WriteFile(args[1], text, 0o644)
}
