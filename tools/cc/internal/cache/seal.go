package cache

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// What a folder of the cache holds besides the results of its build.
const (
	lockFile        = "lock"
	workshopsFolder = "workshops"
	sealFile        = "checksum"
)

// Checksum covers the names and contents of a file, or of a folder's results. It looks for
// accidents and not for forgeries, so a CRC serves, at the speed of memory.
func Checksum(root string) (string, error) {
	sum, buffer := crc32.NewIEEE(), make([]byte, 32<<10)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(root, path) // the path lies below the root
		if name == lockFile || name == sealFile || name == workshopsFolder {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if err != nil {
			return err
		}
		fmt.Fprintln(sum, name, entry.Type())
		if entry.Type() == fs.ModeSymlink {
			target, err := os.Readlink(path)
			fmt.Fprintln(sum, target)
			return err
		}
		if !entry.Type().IsRegular() {
			return nil
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		size, err := io.CopyBuffer(sum, struct{ io.Reader }{file}, buffer) // a File would bring its own buffer
		fmt.Fprintln(sum, size)
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

// seal marks a folder's build as finished.
func seal(folder string) error {
	sum, err := Checksum(folder)
	if err != nil {
		return err
	}
	return Publish(filepath.Join(folder, sealFile), []byte(sum), 0o666)
}

// isIntact reports whether a folder is as it was when it was sealed.
func isIntact(folder string) bool {
	sum, err := Checksum(folder)
	return err == nil && Holds(filepath.Join(folder, sealFile), []byte(sum))
}

// Holds reports whether a file has exactly this content.
func Holds(path string, content []byte) bool {
	found, err := os.ReadFile(path)
	return err == nil && bytes.Equal(found, content)
}

// PublishRecord stores a text under a first line that ties it to the file's name.
func PublishRecord(path string, text []byte) error {
	return Publish(path, fmt.Appendf(nil, "%s\n%s", Digest(filepath.Base(path), string(text)), text), 0o666)
}

// ReadRecord returns what PublishRecord stored, unless it is missing or damaged.
func ReadRecord(path string) (text []byte, ok bool) {
	content, err := os.ReadFile(path)
	sum, text, _ := bytes.Cut(content, []byte("\n"))
	return text, err == nil && string(sum) == Digest(filepath.Base(path), string(text))
}
