package cc_test

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/coremesh/coremesh/machine/debuginfo"
)

func build(t *testing.T, source string) string {
	t.Helper()
	path, err := newToolchain(t).Build(source)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBuildIsNeverStale(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "a folder")
	source := filepath.Join(folder, "main.c")
	const text = "#include \"odd $#/name.h\"\nint main(void) { return VALUE + %d; }"
	for _, step := range []struct {
		changes map[string]string
		want    int
	}{
		{map[string]string{"main.c": fmt.Sprintf(text, 1), "odd $#/name.h": "#define VALUE 10"}, 11},
		{map[string]string{"main.c": fmt.Sprintf(text, 2)}, 12},
		{map[string]string{"odd $#/name.h": "#define VALUE 20"}, 22},
		{map[string]string{"odd $#/name.h": "#include \"stdio.h\"\n#define VALUE EOF"}, 1},
		{map[string]string{"odd $#/stdio.h": "#define EOF 30"}, 32},
		{map[string]string{"blob": "A", "odd $#/name.h": `asm(".pushsection .rodata; blob: .incbin \"blob\"; .popsection"); extern const char blob[];` + "\n#define VALUE *blob"}, 'A' + 2},
		{map[string]string{"blob": "B"}, 'B' + 2},
	} {
		writeFiles(t, folder, step.changes)
		if got := execute(t, newToolchain(t).Emulator, build(t, source)); got.code != step.want {
			t.Errorf("after %v: got %+v", step.changes, got)
		}
	}
	writeFiles(t, folder, map[string]string{"odd $#/name.h": "#error broken"})
	if _, err := newToolchain(t).Build(source); err == nil || !strings.Contains(err.Error(), "#error broken") {
		t.Errorf("with a broken header: %v", err)
	}
}

// A private cache and a compiler that logs its starts show what is built, and when.
func TestCache(t *testing.T) {
	const text = "#include <stdio.h>\nint main(void) { printf(\"%s %s\", __FILE__, __TIME__); }"
	usual, err := newToolchain(t).BuildSource("main.c", []byte(text))
	if err != nil {
		t.Fatal(err)
	}

	compiler, prefix := newToolchain(t).Compiler(), t.TempDir()
	log, source := filepath.Join(prefix, "log"), filepath.Join(prefix, "main.c")
	wrapper := "bin/" + filepath.Base(compiler)
	script := fmt.Sprintf("#!/bin/sh\necho \"$*\" >>%s\nexec %s \"$@\"\n", log, compiler)
	writeFiles(t, prefix, map[string]string{wrapper: script, "main.c": text})
	if err := os.Symlink(filepath.Join(filepath.Dir(compiler), "../lib"), filepath.Join(prefix, "lib")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Join(prefix, "bin")+":"+os.Getenv("PATH"))
	t.Setenv("XDG_CACHE_HOME", filepath.Join(prefix, "my cache"))

	var builders errgroup.Group
	for range 4 {
		toolchain := newToolchain(t)
		builders.Go(func() error { _, err := toolchain.Build(source); return err })
	}
	if err := builders.Wait(); err != nil {
		t.Fatal(err)
	}
	cold := readFile(t, log)
	if builds := strings.Count(cold, "/start.S"); builds != 1 {
		t.Errorf("the runtime was built %d times", builds)
	}
	if readFile(t, build(t, source)) != readFile(t, usual) {
		t.Error("the ELF file depends on the place of the source or of the cache")
	}
	if readFile(t, log) != cold {
		t.Error("a warm build started the compiler")
	}
	writeFiles(t, prefix, map[string]string{wrapper: strings.Replace(script, "exec", `case "$*" in *" -g "*) echo upgraded >&2; exit 1; esac; exec`, 1)})
	if _, err := newToolchain(t).Build(source); err == nil || !strings.Contains(err.Error(), "upgraded") {
		t.Errorf("a changed compiler was not used: %v", err)
	}
}

func openMain(t *testing.T, body string) *elf.File {
	t.Helper()
	file, err := elf.Open(buildMain(t, body))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestLayout(t *testing.T) {
	var loads []*elf.Prog
	for _, segment := range openMain(t, `static char large[1 << 24]; return puts(large);`).Progs {
		if segment.Type == elf.PT_LOAD {
			loads = append(loads, segment)
		}
	}
	if len(loads) != 3 {
		t.Fatalf("%d segments", len(loads))
	}
	code, stack, data := loads[0], loads[1], loads[2]
	if code.Vaddr != 0x10000 || code.Flags != elf.PF_R|elf.PF_X {
		t.Errorf("code: %+v", code.ProgHeader)
	}
	if stack.Memsz != 8<<20+1<<10 || stack.Filesz != 0 || stack.Vaddr+stack.Memsz != data.Vaddr {
		t.Errorf("stack: %+v", stack.ProgHeader)
	}
	if data.Filesz > 4096 || data.Memsz > 1<<24+4096 {
		t.Errorf("the runtime's variables take more than a page: %+v", data.ProgHeader)
	}
}

func TestRuntimeLinesHaveTheirOwnFolder(t *testing.T) {
	debug, err := openMain(t, `printf("%d", 1);`).DWARF()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]bool{}
	for units := debug.Reader(); ; units.SkipChildren() {
		unit, _ := units.Next()
		if unit == nil {
			break
		}
		lines, err := debug.LineReader(unit)
		if err != nil {
			t.Fatal(err)
		}
		for line := (dwarf.LineEntry{}); lines.Next(&line) == nil; {
			files[line.File.Name] = true
		}
	}
	for _, want := range []string{"libc/stdio/printf.c", "libc/riscv/start.S", "include/coremesh_isa.h"} {
		if !files[debuginfo.RuntimeFolder+"/"+want] {
			t.Errorf("no lines of %s among %v", want, files)
		}
	}
}
