package command

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coremesh/coremesh/devices/noc/traffic"
	"github.com/coremesh/coremesh/examples"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc"
	"github.com/coremesh/coremesh/tools/internal/resolve"
	"github.com/coremesh/coremesh/tools/internal/sweep"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/trace/export"
)

// addCompletion tells the shell what each command's arguments and flags take. What it
// does not name is a file.
func addCompletion(root *cobra.Command, extensions platform.Extensions) {
	keys := keyCatalogue(extensions.Keys)
	arguments := map[string]cobra.CompletionFunc{
		"run": completeProgram, "sweep": completeProgram, "examples": completeExample, "cc": keys.completeCC,
		"batch": filesEndingIn("toml"), "platform": cobra.NoFileCompletions, "traffic": cobra.NoFileCompletions,
		"doctor": cobra.NoFileCompletions, "chips": completeChip,
	}
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	arguments["wrappers"] = folders
	flags := map[string]cobra.CompletionFunc{
		"core": keys.valuesOfKey("cores.model"), "isa": keys.valuesOfKey("cores.isa"), "noc": keys.valuesOfKey("noc.topology"), "noc-model": keys.valuesOfKey("noc.model"),
		"set": keys.assignments(""), "collective": keys.assignments("collectives."),
		"engine":       words(string(platform.EngineAuto), string(platform.EngineClosure)),
		"pattern":      words(traffic.Patterns()...),
		"host-profile": words(slices.Collect(maps.Keys(profileKinds()))...),
		"trace-levels": words(strings.Split(trace.AllLevels.String()+",all", ",")...),
		"scaling":      words(string(sweep.Strong), string(sweep.Weak)),
		"platform":     completePlatform, "root": folders, "out": folders,
	}
	formats := map[string][]string{"export": export.Formats(), "compare": slices.Collect(maps.Keys(comparisonWriters()))}
	for _, command := range root.Commands() {
		command.ValidArgsFunction = arguments[command.Name()]
		flags["format"] = words(formats[command.Name()]...)
		for name, complete := range flags {
			if command.Flags().Lookup(name) != nil {
				_ = command.RegisterFlagCompletionFunc(name, complete) // it has none yet
			}
		}
	}
}

func completeChip(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, chip := range platform.BuiltInChips() {
		names = append(names, cobra.CompletionWithDesc(chip.Name, chip.Summary()))
	}
	return matching(typed, names)
}

// completePlatform offers files, unless what has been typed begins the name of a chip and of no file.
func completePlatform(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	files, _ := filepath.Glob(typed + "*")
	if chips, directive := completeChip(command, args, typed); typed != "" && len(chips) > 0 && len(files) == 0 {
		return chips, directive
	}
	return filesEndingIn("toml")(command, args, typed)
}

func filesEndingIn(extension string) cobra.CompletionFunc {
	return cobra.FixedCompletions([]string{extension}, cobra.ShellCompDirectiveFilterFileExt)
}

// matching keeps the completions that begin with what has been typed.
func matching(typed string, completions []cobra.Completion) ([]cobra.Completion, cobra.ShellCompDirective) {
	completions = slices.DeleteFunc(completions, func(c cobra.Completion) bool { return !strings.HasPrefix(c, typed) })
	slices.Sort(completions)
	directive := cobra.ShellCompDirectiveNoFileComp
	if len(completions) == 1 {
		if word, _, _ := strings.Cut(completions[0], "\t"); strings.HasSuffix(word, "=") || strings.HasSuffix(word, "/") {
			directive |= cobra.ShellCompDirectiveNoSpace
		}
	}
	return completions, directive
}

// after completes the last word of a list, such as a sweep takes, with each of the choices.
func after(typed string, choices []string) (completions []cobra.Completion) {
	start := typed[:strings.LastIndexAny(typed, ",=")+1]
	for _, choice := range choices {
		completions = append(completions, start+choice)
	}
	return completions
}

func words(choices ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return matching(typed, after(typed, choices))
	}
}

// keyCatalogue lists a platform's keys, once they are needed.
type keyCatalogue func() []platform.Key

// choicesOf takes a key with the indices of its lists, or without.
func (keys keyCatalogue) choicesOf(name string) (choices []string) {
	isIndex := func(part string) bool { return strings.Trim(part, "0123456789") == "" }
	name = strings.Join(slices.DeleteFunc(strings.Split(name, "."), isIndex), ".")
	if name == "cores.isa" {
		for _, target := range cc.Targets() {
			choices = append(choices, target.ISA)
		}
	}
	for _, key := range keys() {
		if key.Name == name {
			choices = append(choices, key.Choices...)
		}
	}
	return choices
}

func (keys keyCatalogue) valuesOfKey(name string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return matching(typed, after(typed, keys.choicesOf(name)))
	}
}

// assignments completes KEY=VALUE, for the keys that follow a prefix.
func (keys keyCatalogue) assignments(prefix string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if name, _, hasValue := strings.Cut(typed, "="); hasValue {
			return matching(typed, after(typed, keys.choicesOf(prefix+name)))
		}
		var completions []cobra.Completion
		for _, key := range keys() {
			if name, ok := strings.CutPrefix(key.Name, prefix); ok {
				completions = append(completions, cobra.CompletionWithDesc(name+"=", key.Comment))
			}
		}
		completions, directive := matching(typed, completions)
		return completions, directive | cobra.ShellCompDirectiveNoSpace
	}
}

// completeCC knows only --isa, since the other arguments are gcc's.
func (keys keyCatalogue) completeCC(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 || args[len(args)-1] != "--isa" {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return matching(typed, keys.choicesOf("cores.isa"))
}

func exampleCompletions() (completions []cobra.Completion) {
	for _, example := range examples.List() {
		completions = append(completions, cobra.CompletionWithDesc(example.Name, example.Summary))
	}
	return completions
}

func completeExample(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return matching(typed, nil)
	}
	return matching(typed, exampleCompletions())
}

// completeProgram offers examples, sources, ELF files and folders.
func completeProgram(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	folder, start := filepath.Split(typed)
	entries, err := os.ReadDir(folder + ".")
	if len(args) > 0 || err != nil { // the program's own arguments, or a path for the shell to expand
		return nil, cobra.ShellCompDirectiveDefault
	}
	completions := exampleCompletions()
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, start) || start == "" && strings.HasPrefix(name, ".") {
			continue
		}
		switch info, err := os.Stat(folder + name); {
		case err != nil:
		case info.IsDir():
			completions = append(completions, folder+name+"/")
		case filepath.Ext(name) != ".o" && resolve.IsProgram(folder+name):
			completions = append(completions, folder+name)
		}
	}
	return matching(typed, completions)
}
