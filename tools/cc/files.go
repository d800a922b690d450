package cc

import (
	"os"
	"path/filepath"
)

// Files returns the files and folders, of which not all need exist, that Run reads once the
// runtime is built. They hold no user's program.
func (t *Toolchain) Files() []string {
	files := []string{t.Compiler(), t.runtime, t.mpiFolder(), t.fortranFolder(), filepath.Join(t.cache, "compilers"), filepath.Dir(t.installed.Libc), filepath.Dir(t.libc)}
	for _, name := range []string{"bin", "lib", "lib64", "libexec", t.triple} {
		files = append(files, filepath.Join(t.installed.prefix(), name))
	}
	if t.own.folder != "" {
		files = append(files, t.own.folder)
	}
	return files
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
