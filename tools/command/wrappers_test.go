package command

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/resolve"
)

// awkwardFolder has what a shell, CMake or Meson might take for syntax.
const awkwardFolder = `it's a $(folder) #1`

// wrapped is a desk with the test's project, and wrappers first on the PATH.
type wrapped struct {
	desk
	wrappers string
}

func newWrapped(t *testing.T, name string, files map[string]string) wrapped {
	skipIfShort(t)
	t.Parallel()
	w := wrapped{newDesk(t, files), filepath.Join(t.TempDir(), name)}
	if err := os.CopyFS(w.path, os.DirFS("testdata/project")); err != nil {
		t.Fatal(err)
	}
	w.command("wrappers", w.wrappers).expect(0)
	return w
}

// shell runs a script, in which $W is the wrappers' folder.
func (w wrapped) shell(script string) *process {
	p := newProcess(w.t)
	p.Path, p.Args, p.Dir = "/bin/sh", []string{"sh", "-ec", script}, w.path
	p.Env = append(p.Env, "W="+w.wrappers, "PATH="+w.wrappers+":"+os.Getenv("PATH"), "CC=", "CXX=", "FC=")
	return p
}

func (w wrapped) prints(script, want string) {
	w.t.Helper()
	p := w.shell(script).expect(0)
	if got := sortedLines(p.stdout.String()); got != want || p.stderr.Len() > 0 {
		w.t.Errorf("%s prints %q, want %q\n%s", script, got, want, &p.stderr)
	}
}

func TestMakeBuildsWithTheWrappers(t *testing.T) {
	w := newWrapped(t, "a folder", nil)
	w.shell("make -f Makefile.plain >&2").expect(0, "-np 3")
	w.command("run -n 2 main 2").expect(0)
	w.command("run --stats main hello").expect(125, "would overwrite main")
	w.prints(`rm main *.o; make -sf Makefile.plain CFLAGS="$(/usr/bin/pkg-config --cflags mpich)" LDLIBS="-lmpichcxx -lmpich"`, "")
}

func TestCMakeBuildsWithTheWrappers(t *testing.T) {
	w := newWrapped(t, "a folder", nil)
	w.shell("exec >&2; cmake -B b -DLANGUAGES='C;CXX;Fortran' -DBUILD_SHARED_LIBS=ON; cmake --build b; ctest --test-dir b").
		expect(0, "Found MPI_CXX", "Found MPI_Fortran", "0 tests failed out of 2")
}

func TestMesonBuildsWithTheWrappers(t *testing.T) {
	w := newWrapped(t, "it's a folder", nil)
	w.shell(`exec >&2; meson setup --cross-file "$W/meson-cross.ini" cross; meson setup b; meson test -C b`).expect(0, "2/2")
	w.shell(`exec >&2; sed -i s/one\ =\ 1/one=2/ count.c; meson test -C b alone`).expect(1, "Linking target main")
}

func TestAutotoolsBuildWithTheWrappers(t *testing.T) {
	w := newWrapped(t, awkwardFolder, nil)
	w.shell("exec >&2; autoreconf -i; ./configure CC=mpicc; make check").expect(0, "mpiexec -n 3")
}

func TestCMakeKeepsTheFlagsOfANamedWrapper(t *testing.T) {
	w := newWrapped(t, "a folder", map[string]string{"flag/CMakeLists.txt": "project(flag C)\nmessage(\"pointers of ${CMAKE_SIZEOF_VOID_P}\")"})
	w.shell("CC='mpicc --isa rv32' cmake -S flag -B b").expect(0, "pointers of 4")
}

func TestLibrariesBringTheirLanguagesAlong(t *testing.T) {
	w := newWrapped(t, "bin", map[string]string{
		"x.cpp":  `extern "C" int x() { try { throw 3; } catch (int i) { return i; } }`,
		"f.f90":  "subroutine f(i) bind(c)\nprint '(i0)', i\nend\n",
		"o.c":    "int o(void) {\nint i = 0;\n#pragma omp parallel reduction(+:i)\ni += 4;\nreturn i;\n}",
		"user.c": "int x(void), o(void); void f(int *); int main(void) { int i = x() + o(); f(&i); }",
	})
	w.prints(`mpicxx -shared x.cpp -o libx.so; mpifort -shared f.f90 -o libf.so; mpicc -shared -fopenmp o.c -o libo.so
		mpicc user.c -L. -lx -lf -lo; ./a.out`, "7")
}

func TestTheHostsCompilerGetsNoMPI(t *testing.T) {
	w := newWrapped(t, "a folder", nil)
	w.shell("cmake -B b -DLANGUAGES=C -DCMAKE_C_COMPILER=gcc").expect(1, "Could NOT find MPI")
	w.shell(`eval gcc -c count.c $(mpicc -showme:compile)`).expect(1, "set CC=mpicc")
}

func TestWrappersReplaceOnlyTheirOwnFiles(t *testing.T) {
	d := newDesk(t, map[string]string{"taken/mpirun": "mine", "shared/notes": "mine", "file": "mine"})
	d.command("wrappers taken").expect(125, "would overwrite", "mpirun")
	if entries, _ := os.ReadDir(filepath.Join(d.path, "taken")); len(entries) != 1 || d.read("taken/mpirun") != "mine" {
		t.Errorf("a refused folder holds %v", entries)
	}
	d.command("wrappers shared").expect(0)
	d.command("wrappers --isa arm shared").expect(0)
	if d.read("shared/notes") != "mine" || !strings.Contains(d.read("shared/mpicc"), "arm") {
		t.Error("a second call should replace the wrappers, and nothing else")
	}
	d.command("wrappers file").expect(125, "cannot write")
	d.command("wrappers a:b").expect(125, "PATH")
	d.command("wrappers", "a\nb").expect(125, "line breaks")
	d.command("wrappers --isa z80 new").expect(125, "z80")
}

const surveyor = `#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    printf("%s", getenv("WORD") ?: "unset");
    for (int i = 1; i < argc; i++) {
        char text[16] = "absent";
        FILE *file = fopen(argv[i], "r");
        if (file)
            fgets(text, sizeof text, file);
        printf(" %s", text);
    }
    return puts("") < 0;
}
`

func TestMpiexecGivesProgramsTheUsersSurroundings(t *testing.T) {
	w := newWrapped(t, awkwardFolder, map[string]string{"survey.c": surveyor, "input": "top", "a/input": "inner", "a/:": "colon"})
	w.shell(`mpicc survey.c; ln -s "$PWD/input" a/link`).expect(0)
	w.prints(`cd a; WORD=w mpiexec -n 2 ../a.out input ../input link /proc/uptime`, "w inner top top absent, w inner top top absent")
	w.prints(`cp input gone; exec 7<gone; rm gone; ln -s /proc/self/fd/7 held; WORD=w ./a.out held`, "w absent")
	w.prints(`cd a; WORD=w ../a.out : ../input`, "w colon top")
	w.prints(`mpirun -l -n 1 -env WORD x a.out input : -n 2 -wdir a ../a.out input`, "[0] x top, [1] unset inner, [2] unset inner")
	w.prints(`WORD=w COREMESH_FLAGS="--env 'WORD=a b' --root a" mpiexec ./a.out input`, "a b inner")

	w.shell(`export WORD=hunter2 COREMESH_FLAGS='--stats r.json --trace r.trace'; mpiexec -x B=hunter2 ./a.out : -env A hunter2 ./a.out`).expect(0)
	if stored := w.read("r.json") + w.read("r.trace"); strings.Contains(stored, "hunter2") || !strings.Contains(stored, `"WORD"`) {
		t.Error("the outputs should name the variables, and hold none of their values")
	}
	w.shell(`COREMESH_FLAGS='--stats r.json' mpiexec --xterm 0 ./a.out`).expect(125, "--xterm")
	w.shell(`test ! -e r.json`).expect(0)
	w.shell(`COREMESH_FLAGS='--sed 1' mpiexec ./a.out`).expect(125, "COREMESH_FLAGS", "--sed")
	w.shell(`COREMESH_FLAGS='--root a' mpiexec -wdir . ./a.out`).expect(125, "outside")
}

func TestGDBReadsAProgramWithALauncher(t *testing.T) {
	w := newWrapped(t, "bin", map[string]string{"survey.c": surveyor})
	w.shell(`mpicc survey.c`).expect(0)
	run := platform.Job{Resolve: resolve.Resolver{}.ELF}
	removeCopies := unwrapPrograms(&run)
	path, err := run.Resolve(filepath.Join(w.path, "a.out"), "")
	if err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command("gdb-multiarch", "-nx", "-batch", "-ex", "info line main", path).CombinedOutput()
	if err != nil || !strings.Contains(string(output), `of "survey.c"`) {
		t.Errorf("GDB says %s (%v)", output, err)
	}
	removeCopies()
	if _, err := os.Stat(path); err == nil {
		t.Error("the copy stays")
	}
}
