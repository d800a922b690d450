package command

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/coremesh/coremesh/examples"
	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/gdb"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc"
	"github.com/coremesh/coremesh/tools/internal/resolve"
	"github.com/coremesh/coremesh/trace"
)

// debugFlags are the flags for GDB and the instruction trace.
type debugFlags struct {
	gdb         bool
	server      gdb.Config
	listing     string
	listedCores trace.Cores
}

func (f *debugFlags) register(flags *pflag.FlagSet) {
	flags.Func("gdb", "wait for GDB on `PORT` of the loopback address; 0 picks a free one", func(text string) error {
		port, err := strconv.ParseUint(text, 10, 16)
		if err != nil {
			return errors.New("give a port from 0 to 65535, such as 1234")
		}
		f.gdb, f.server.Port = true, uint16(port)
		return nil
	})
	flags.IntVar(&f.server.Rank, "gdb-rank", 0, "on a chip with several programs, debug that of rank `R`")
	flags.StringVar(&f.listing, "instruction-trace", "", "write each instruction that runs, as text, to `FILE`")
	flags.Func("instruction-cores", "write those of the ranks in `LIST`, such as 0,4-7 (default: all)", func(text string) error {
		return f.listedCores.UnmarshalText([]byte(text))
	})
}

func (f *debugFlags) validate(cores int) error {
	switch rank := f.server.Rank; {
	case rank != 0 && !f.gdb:
		return errors.New("--gdb-rank needs --gdb PORT")
	case rank < 0 || rank >= cores:
		return fmt.Errorf("cannot debug rank %d: the chip has ranks 0 to %d", rank, cores-1)
	case f.listedCores != nil && f.listing == "":
		return errors.New("--instruction-cores needs --instruction-trace FILE")
	}
	return trace.Selection{Cores: f.listedCores}.Validate(cores)
}

// start adds to a job, and returns what to call after its run.
func (f *debugFlags) start(job *platform.Job, programs resolve.Resolver, cores int, listing io.Writer) (stop func() error, err error) {
	if err := f.validate(cores); err != nil {
		return nil, err
	}
	buffer := bufio.NewWriterSize(listing, 64<<10)
	if f.listing != "" {
		job.InstructionTrace.To = buffer
		job.InstructionTrace.Follows = func(rank int) bool { return f.listedCores.Has(int32(rank)) }
	}
	var server *gdb.Server
	removeCopies := func() {}
	if f.gdb {
		f.server.Log = os.Stderr
		removeCopies = unwrapPrograms(job)
		f.server.Setup = followSources(job, programs)
		server, err = gdb.Listen(f.server)
		if err != nil {
			return nil, err
		}
		job.Debugger = server
	}
	return func() error {
		if server != nil {
			server.Close()
		}
		removeCopies()
		if err := buffer.Flush(); err != nil {
			return fmt.Errorf("cannot write the instruction trace: %w", err)
		}
		return nil
	}, nil
}

// unwrapPrograms has a job run the bare ELF file of a program with a launcher, which GDB cannot read.
func unwrapPrograms(job *platform.Job) (removeCopies func()) {
	var folders []string
	find := job.Resolve
	job.Resolve = func(program, isa string) (string, error) {
		path, err := find(program, isa)
		if err != nil || !resolve.IsProgram(path) {
			return path, err
		}
		content, err := os.ReadFile(path)
		bare := image.WithoutLauncher(content)
		if len(bare) == len(content) {
			return path, err
		}
		folder, err := os.MkdirTemp("", "coremesh-gdb-")
		if err != nil {
			return "", err
		}
		folders, path = append(folders, folder), filepath.Join(folder, filepath.Base(path))
		return path, os.WriteFile(path, bare, 0o777)
	}
	return func() {
		for _, folder := range folders {
			os.RemoveAll(folder)
		}
	}
}

// followSources returns the commands by which GDB finds sources, whose folders are not compiled in.
func followSources(job *platform.Job, programs resolve.Resolver) func(path, isa string) []string {
	compiledFrom, find := map[string]string{}, job.Resolve
	job.Resolve = func(program, isa string) (string, error) {
		path, err := find(program, isa)
		compiledFrom[path] = program
		return path, err
	}
	return func(path, isa string) (commands []string) {
		toolchain, err := programs.Toolchain(isa)
		if err != nil {
			return nil // the program was built elsewhere
		}
		if program := compiledFrom[path]; cc.IsSource(program) {
			folder, _ := filepath.Abs(filepath.Dir(program))
			commands = append(commands, fmt.Sprintf("directory %q", folder))
		} else if text, ok := examples.Source(program); ok {
			commands = append(commands, fmt.Sprintf("directory %q", toolchain.SourceFolder(text)))
		}
		if own := toolchain.OwnFolder(); own != "" {
			commands = append(commands, fmt.Sprintf("set substitute-path %s %q", cc.OwnFolderName, own))
		}
		return append(commands, fmt.Sprintf("set substitute-path %s %q", debuginfo.RuntimeFolder, toolchain.RuntimeFolder()))
	}
}
