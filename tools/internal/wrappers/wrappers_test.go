package wrappers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/tools/cc"
)

// enter makes the working directory one with the wrappers in mesh/, and with these files.
func enter(t *testing.T, files map[string]string) Folder {
	root := t.TempDir()
	t.Chdir(root)
	folder := Folder{Path: filepath.Join(root, "mesh"), Coremesh: "coremesh"}
	if err := folder.Write("rv64"); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestOnlyAnotherMPIIsLeftOut(t *testing.T) {
	enter(t, map[string]string{
		"mpi.h": "#define MPICH_VERSION \"4\"\n", "libmpich.so": "\x7fELF", "libmpi.a": "!<arch>\n", "flags": "-O2 'a b.c' -l mpi",
	})
	for line, want := range map[string]string{
		"-Imesh/decoy a.c -lmpidecoy": "a.c",
		"-I . -I other":               "-idirafter|.|-I|other",
		"./libmpich.so ./libmpi.a":    "./libmpi.a",
		"-o ./libmpich.so -lmpich":    "-o|./libmpich.so",
		"@flags @absent @/dev/zero":   "-O2|a b.c|@absent|@/dev/zero",
	} {
		if got := strings.Join(slices.Concat(readArguments(strings.Fields(line)).withoutOtherMPI()...), "|"); got != want {
			t.Errorf("%s gives %s, want %s", line, got, want)
		}
	}
}

func TestQuestionsAreAnsweredWithTheDecoy(t *testing.T) {
	folder := Folder{Path: "/my mesh"}
	for line, want := range map[string]string{
		"-O2 --showme:compile":  `-I"/my mesh/decoy"`,
		"-compile_info":         `"/my mesh/mpicxx" -I"/my mesh/decoy"`,
		"-o -link-info a.c":     "",
		"showme:link -show a.c": "",
	} {
		if got, asked := folder.answer(cc.CPlusPlus, readArguments(strings.Fields(line))); got != want || asked != (want != "") {
			t.Errorf("%s gives %q, want %q", line, got, want)
		}
	}
}

func TestAnotherFileIsNotOverwritten(t *testing.T) {
	folder := enter(t, map[string]string{"mesh/mpirun": "mine"})
	err := folder.Write("arm")
	mpicc, _ := os.ReadFile("mesh/mpicc")
	if err == nil || !strings.Contains(err.Error(), "mpirun") || !strings.Contains(string(mpicc), "--isa=rv64") {
		t.Errorf("got %v, and mpicc is\n%s", err, mpicc)
	}
}

func TestEveryNameOfAnInstructionSetIsTaken(t *testing.T) {
	families := map[string]string{"rv32imc": "riscv32", "rv64imac": "riscv64"}
	for _, target := range cc.Targets() {
		families[target.ISA] = strings.Replace(target.ISA, "rv", "riscv", 1)
	}
	for isa, family := range families {
		files, err := Folder{Path: "/mesh"}.files(isa)
		if err != nil {
			t.Errorf("%s: %v", isa, err)
		} else if cross := string(files["meson-cross.ini"]); !strings.Contains(cross, "cpu_family = '"+family+"'") {
			t.Errorf("the cross file for %s is\n%s", isa, cross)
		} else if mpicc := string(files["mpicc"]); !strings.Contains(mpicc, "--isa="+isa+" ") {
			t.Errorf("mpicc for %s is\n%s", isa, mpicc)
		}
	}
	if _, err := (Folder{Path: "/mesh"}).files("rv32e"); err == nil || !strings.Contains(err.Error(), "rv32i") {
		t.Errorf("rv32e gives %v", err)
	}
}
