package cc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// A request is a command line written for mpicc, made fit for the cross compiler.
type request struct {
	args      [][]string // each alone, or an option with its value
	notes     []string   // for the user, about arguments that were dropped
	languages []Language // those that the arguments call for
	openMP    bool
	shared    bool // it makes a library
	links     bool
	makesCode bool
	ownScript bool // it names a linker script
	show      bool // print the command instead of running it
}

func (t Target) parseArguments(args []string) (request, error) {
	var r request
	var hasInput, stopsEarly, makesText bool
	for len(args) > 0 {
		words := args[:1]
		if takesValue(args[0]) {
			if len(args) == 1 {
				return r, fmt.Errorf("%s needs a value", args[0])
			}
			words = args[:2]
		}
		args = args[len(words):]
		arg := strings.Join(words, "")
		openMP := isOneOf(arg, "-fopenmp", "-fopenacc", "-ftree-parallelize-loops=*", "-lgomp") || isOneOf(filepath.Base(arg), "libgomp.so", "libgomp.a")
		switch {
		case openMP && !t.HasGlibc():
			return r, fmt.Errorf("%w, or build without %s", t.lacks("OpenMP"), arg)
		case isOneOf(arg, "-pthread", "-lpthread") && !t.HasGlibc():
			r.notes = []string{"threads are not available: ignoring " + arg}
		case arg == "-shared":
			r.shared = true
		case asksToShow(arg):
			r.show, hasInput = true, true
		case isOneOf(arg, "-I/usr/include", "-I/usr/include/", "-isystem/usr/include"): // its stdio.h is the host's
			r.args = append(r.args, []string{"-idirafter", "/usr/include"})
		case !t.isNeedless(arg):
			r.args = append(r.args, words)
		}
		r.openMP = r.openMP || openMP
		if language := languageNeeded(arg); !slices.Contains(r.languages, language) {
			r.languages = append(r.languages, language)
		}
		hasInput = hasInput || arg == "-" || !strings.HasPrefix(arg, "-")
		makesText = makesText || isOneOf(arg, "-S", "-E", "-M", "-MM", "-fsyntax-only")
		stopsEarly = stopsEarly || makesText || arg == "-c" || arg == "-r"
		r.ownScript = r.ownScript || isOneOf(arg, "-T*", "-Wl,-T*", "-Wl,--script*") && !isOneOf(arg, "-Ttext*", "-Wl,-Ttext*")
	}
	r.links, r.makesCode = hasInput && !stopsEarly, !makesText && !r.show
	if !makesText { // reports need source lines; a later -g0 wins
		r.args = slices.Insert(r.args, 0, []string{"-g"})
	}
	return r, nil
}

func (r request) words() []string { return slices.Concat(r.args...) }

// isOneOf matches an argument against words, of which those that end in * are prefixes.
func isOneOf(arg string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return arg == pattern || open && strings.HasPrefix(arg, prefix)
	})
}

func asksToShow(arg string) bool { return isOneOf(arg, "-show", "-showme", "--showme") }

func takesValue(option string) bool {
	return isOneOf(option, "-o", "-x", "-l", "-L", "-I", "-D", "-U", "-T", "-u", "-e", "-MF", "-MT", "-MQ",
		"-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-Xlinker", "-Xassembler", "-J", "-z", "-Xpreprocessor", "--param")
}

// isNeedless reports an argument that asks for what every program has anyway, or
// for something about an x86 host or its dynamic linker.
func (t Target) isNeedless(arg string) bool {
	own := map[string]string{
		"riscv": "-march=rv* -mtune=sifive* -mtune=rocket -mtune=size",
		"arm":   "-march=armv6* -march=armv7* -march=armv8-m* -mtune=cortex-m*",
		"mips":  "-march=mips*",
	}
	if isOneOf(arg, strings.Fields(own[t.family])...) {
		return false
	}
	return isOneOf(arg, "-lm", "-lrt", "-ldl", "-lutil", "-lquadmath",
		"-lmpi", "-lmpich", "-lmpi_cxx", "-lmpicxx", "-lmpichcxx", "-lmpifort", "-lmpichfort", "-lmpi_mpifh",
		"-march=*", "-mtune=*", "-mcpu=native", "-m32", "-m64", "-mmmx", "-msse*", "-mssse3", "-mavx*",
		"-mno-sse*", "-mno-avx*", "-mfma*", "-mno-fma*", "-mbmi*", "-mpopcnt", "-mlzcnt", "-maes", "-mf16c", "-mfpmath=*",
		"-madx", "-mcx16", "-mpclmul", "-mrdrnd", "-msha", "-mno-omit-leaf-frame-pointer", "-momit-leaf-frame-pointer",
		"-mprefer-vector-width=*", "-malign-double", "-mieee-fp", "-mno-red-zone", "-mcmodel=small",
		"-mcmodel=medium", "-mcmodel=large", "-fcf-protection*", "-fstack-protector*",
		"-fPIC", "-fpic", "-fPIE", "-fpie", "-pie", "-static-pie", "-rdynamic", "-shared-libgcc", "-Wl,-Bdynamic", "-D_FORTIFY_SOURCE*")
}

// carryOut runs the compiler, or shows its command line.
func (r request) carryOut(command *exec.Cmd, stdout, stderr io.Writer) error {
	if r.show {
		_, err := fmt.Fprintln(stdout, shellquote.Join(command.Args...))
		return err
	}
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, stdout, stderr
	return command.Run()
}
