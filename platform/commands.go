package platform

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Command is a program and its arguments.
type Command struct {
	Program string
	Args    []string
}

// Assign has each group run the command with its index, whatever it named before.
func (c *Chip) Assign(commands []Command) {
	for i, command := range commands {
		c.Cores[i].Program, c.Cores[i].Args = command.Program, command.Args
	}
}

// CheckUses refuses a command for the whole chip that no group would run as it is given.
func (c Chip) CheckUses(command Command) error {
	uses := func(g CoreGroup) bool {
		sameProgram := g.Program == "" || filepath.Clean(g.Program) == filepath.Clean(command.Program)
		return sameProgram && (len(command.Args) == 0 || g.Program == "" && g.Args == nil || slices.Equal(g.Args, command.Args))
	}
	if command.Program == "" || slices.ContainsFunc(c.Cores, uses) {
		return nil
	}
	return fmt.Errorf("no core would run %q, since each group of the platform has its own program or args: leave one or the other out",
		strings.Join(append([]string{command.Program}, command.Args...), " "))
}

// applications returns each rank's MPI_APPNUM. A group that names a program is an application,
// and so are all others together.
func (c Chip) applications() (numbers []uint32) {
	count, ofJob := 0, -1
	for _, group := range c.Cores {
		number := ofJob
		if group.Program != "" || ofJob < 0 {
			number, count = count, count+1
		}
		if group.Program == "" {
			ofJob = number
		}
		numbers = append(numbers, slices.Repeat([]uint32{uint32(number)}, group.Count)...)
	}
	return numbers
}
