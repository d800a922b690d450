package cc

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/coremesh/coremesh/tools/cc/internal/cache"
)

// A receipt says what a source was last compiled to, and from what.
type receipt struct {
	ELF      string
	Checksum string            // of the ELF file
	Inputs   map[string]string // the digests of the source and its headers, by path
	// Folders has a digest of the headers' names in each folder of the program's own, where
	// a new one may hide another.
	Folders map[string]string
}

func (t *Toolchain) receiptPath(source string, flags []string) string {
	key := cache.Digest(append([]string{t.runtime, t.own.folder, source, os.Getenv("CPATH"), os.Getenv("C_INCLUDE_PATH"), os.Getenv("CPLUS_INCLUDE_PATH")}, flags...)...)
	return filepath.Join(t.cache, "receipts", key)
}

// validReceipt reads a receipt, and reports whether its program is intact and up to date.
func validReceipt(receiptPath string) (last receipt, ok bool) {
	encoded, ok := cache.ReadRecord(receiptPath)
	if !ok || json.Unmarshal(encoded, &last) != nil {
		return last, false
	}
	for input, sum := range last.Inputs {
		if fileDigest(input) != sum {
			return last, false
		}
	}
	for folder, sum := range last.Folders {
		if headerNames(folder) != sum {
			return last, false
		}
	}
	if !cache.Use(receiptPath) || !cache.Use(filepath.Dir(last.ELF)) {
		return last, false
	}
	sum, err := cache.Checksum(last.ELF)
	return last, err == nil && sum == last.Checksum
}

// fileDigest is empty for a file that cannot be read.
func fileDigest(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	return cache.Digest(string(content))
}

func headerNames(folder string) string {
	names, _ := fs.Glob(os.DirFS(folder), "*") // the pattern is well formed
	return cache.Digest(slices.DeleteFunc(names, func(name string) bool { return !IsHeader(name) && filepath.Ext(name) != ".mod" })...)
}

// Inputs returns the paths of a source that Build has just compiled, and of all that it includes.
func (t *Toolchain) Inputs(sourcePath string) ([]string, error) {
	source, err := filepath.Abs(sourcePath)
	if err != nil {
		return nil, err
	}
	if last, ok := validReceipt(t.receiptPath(source, t.coreFlags)); ok {
		return slices.Collect(maps.Keys(last.Inputs)), nil
	}
	_, inputs, err := t.compileProgram(source, t.coreFlags)
	return append(inputs, source), err
}
