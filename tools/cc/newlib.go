package cc

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/tools/cc/internal/cache"
)

const (
	newlibSource  = "src/newlib/newlib-*.tar.xz" // below the compiler's installation prefix
	newlibHeaders = "libc/include"
)

// newlibSettings stands for the header that newlib's configure script would
// write. Running the script would cost more than compiling the parts in use.
const newlibSettings = `#ifndef __NEWLIB_H__
#define __NEWLIB_H__ 1
#define __NEWLIB__ 3
#define __SINGLE_THREAD__ 1
#define _ATEXIT_DYNAMIC_ALLOC 1
#define _HAVE_CC_INHIBIT_LOOP_TO_LIBCALL 1
#define _HAVE_INITFINI_ARRAY 1
#define _HAVE_LONG_DOUBLE 1
#define _LDBL_EQ_DBL 1
#define _MB_LEN_MAX 1
#define _WANT_IO_C99_FORMATS 1
#define _WANT_IO_LONG_LONG 1
#endif
`

// newlibFlags route system calls and formatted text to the runtime, and keep libm from setting errno.
const newlibFlags = `-O2 -g1 -w -fpermissive -ffunction-sections -fdata-sections -fno-builtin -D_COMPILING_NEWLIB -D_LIBC
	-DMISSING_SYSCALL_NAMES -DREENTRANT_SYSCALLS_PROVIDED -DHAVE_INITFINI_ARRAY -D_IEEE_LIBM
	-Dsiprintf=sprintf -Dsniprintf=snprintf -Dsiscanf=sscanf -DFNM_LEADING_DIR=8 -DFNM_CASEFOLD=16
	-D__section__(name)= -Ilibc/time -Ilibc/posix -Ilibm/common -idirafter libc/include
	-ffile-prefix-map=libc/=` + libcFolder + `/ -ffile-prefix-map=libm/=` + libcFolder + `/
	-fdebug-prefix-map=libc/=` + libcFolder + `/`

// newlibParts match the sources to compile.
const newlibParts = `libc/ctype/*.c libc/errno/*.c libc/string/*.c libc/time/*.c libc/stdlib/*.c
	libc/locale/locale.c libc/locale/localeconv.c libc/locale/timelocal.c libc/misc/ffs.c libc/misc/fini.c
	libc/posix/reg*.c libc/posix/coll*.c libc/posix/fnmatch.c libc/reent/impure.c libc/reent/signgam.c
	libc/search/bsearch.c libc/search/hcreate*.c libc/search/hash_func.c libc/search/qsort_r.c libc/search/t*.c
	libc/signal/signal.c libc/stdio/mktemp.c libc/unix/basename.c libc/unix/dirname.c
	libm/common/*.c libm/complex/*.c libm/math/*.c`

// newlibOmissions match the parts that the runtime has itself, or that need newlib's streams, heap or locales.
const newlibOmissions = `is[a-vx]*_l.c *alloc.c *allocr.c *freer.c malign*.c mall*r.c mlock.c msize*.c mstats.c mtrim.c abort.c assert.c eprintf.c
	exit.c environ.c getopt.c system.c arc4random*.c *dtoa*.c ecvtbuf.c efgcvt.c rpmatch.c wcsftime.c
	strtod.c strtodg.c strtold.c strtorx.c wcstod.c wcstold.c mprec.c clock.c time.c`

// placeNewlib chooses the folder of the cache for one compiler's build of newlib.
func (t *Toolchain) placeNewlib(versions []string) {
	key := cache.Digest(slices.Concat(versions, t.flags, []string{newlibSettings, newlibFlags, newlibParts, newlibOmissions})...)
	folder := filepath.Join(t.cache, "newlib", t.ISA+"-"+key)
	t.headers, t.libc = filepath.Join(folder, "include"), filepath.Join(folder, finishedArchive)
}

// buildNewlib makes sure that the cache has newlib's headers and archive.
func (t *Toolchain) buildNewlib(notes io.Writer) error {
	announce := func() {
		fmt.Fprintf(notes, "coremesh: building the C library for %s, which takes about half a minute, once\n", t.ISA)
	}
	return cache.BuildOnce(t.libc, announce, func(workshop string) error {
		if _, err := outputIn(workshop, exec.Command("tar", "-xf", t.installed.Libc, "--strip-components=2",
			"--wildcards", "*/newlib/libc", "*/newlib/libm")); err != nil {
			return err
		}
		if err := t.installNewlibHeaders(workshop); err != nil {
			return err
		}
		flags := slices.Concat(t.flags, linuxTypes(), strings.Fields(newlibFlags), t.headerFlags(),
			[]string{"-Ilibc/machine/" + t.family}, rename(workshop, libcFolder))
		objects, err := t.compileAll(workshop, t.runtime, t.newlibUnits(workshop), flags)
		if err != nil {
			return err
		}
		return t.archive(workshop, finishedArchive, objects...)
	})
}

func (t *Toolchain) installNewlibHeaders(workshop string) error {
	if err := os.CopyFS(t.headers, os.DirFS(filepath.Join(workshop, newlibHeaders))); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(t.headers, "stdatomic.h")); err != nil { // only the compiler's own works
		return err
	}
	return writeFile(filepath.Join(t.headers, "newlib.h"), []byte(newlibSettings))
}

// newlibUnits lists the sources to compile, relative to the workshop.
func (t *Toolchain) newlibUnits(workshop string) []string {
	units := []string{"libc/machine/" + t.family + "/setjmp.S"}
	for part := range strings.FieldsSeq(newlibParts) {
		found, _ := fs.Glob(os.DirFS(workshop), part) // fails only on a malformed pattern
		units = append(units, found...)
	}
	return slices.DeleteFunc(units, func(unit string) bool {
		return slices.ContainsFunc(strings.Fields(newlibOmissions), func(omission string) bool {
			omitted, _ := filepath.Match(omission, filepath.Base(unit))
			return omitted
		})
	})
}
