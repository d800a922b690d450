// Package outputs guards the files that a command writes: none replaces what the command reads,
// and no earlier one passes for that of this call.
package outputs

import (
	"fmt"

	"github.com/coremesh/coremesh/internal/outfile"
	"github.com/coremesh/coremesh/tools/internal/resolve"
)

// File is one file that a command writes.
type File struct {
	// Flag has given the Path, and Content says in messages what goes there.
	Flag, Content, Path string
	// File is nil until Claim.
	*outfile.File
}

// Claim finds a bad path before any work is done. It refuses to replace the named inputs,
// or the file of a standard stream. A flag whose file was left out takes the program's name,
// so it also refuses any program.
func (o *File) Claim(inputs ...string) error {
	if resolve.IsProgram(o.Path) {
		return o.refusal("")
	}
	file, err := outfile.New(o.Path)
	if err != nil {
		return o.unwritable(err)
	}
	for _, input := range inputs {
		if file.Replaces(input) {
			return o.refusal(", which the command reads")
		}
	}
	for i, stream := range []string{"input", "output", "error"} {
		if file.Replaces(fmt.Sprint("/dev/fd/", i)) {
			return o.refusal(", which is standard " + stream)
		}
	}
	o.File = file
	return nil
}

func (o *File) refusal(why string) error {
	return fmt.Errorf("%s would overwrite %s%s: give %s another name", o.Content, o.Path, why, o.Flag)
}

func (o *File) unwritable(cause error) error {
	return fmt.Errorf("cannot write %s to %s (%w): give %s a file in a writable folder with room", o.Content, o.Path, cause, o.Flag)
}

// Commit finishes the file, and explains any error in writing it.
func (o *File) Commit() error {
	if err := o.File.Commit(); err != nil {
		return o.unwritable(err)
	}
	return nil
}
