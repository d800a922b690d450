package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// acceptMpirunSpelling turns -np into -n among a command's own flags. The parser
// would read it as -n with the value "p".
func acceptMpirunSpelling(root *cobra.Command, args []string) []string {
	if len(args) > 1 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		last := len(args) - 1 // the word to complete
		return slices.Concat(args[:1], acceptMpirunSpelling(root, args[1:last]), args[last:])
	}
	command, _, err := root.Find(args)
	if err != nil || command.Flags().ShorthandLookup("n") == nil {
		return args
	}
	args = slices.Clone(args)
	for i := slices.Index(args, command.Name()) + 1; i < len(args) && strings.HasPrefix(args[i], "-") && args[i] != "--"; i++ {
		if args[i] == "-np" || strings.HasPrefix(args[i], "-np=") {
			args[i] = "-n" + strings.TrimPrefix(args[i], "-np")
		}
		if takesNextArgument(command.Flags(), args[i]) {
			i++
		}
	}
	return args
}

func takesNextArgument(flags *pflag.FlagSet, arg string) bool {
	flag := flags.Lookup(strings.TrimPrefix(arg, "--"))
	if len(arg) == len("-n") {
		flag = flags.ShorthandLookup(arg[1:])
	}
	return flag != nil && flag.NoOptDefVal == ""
}
