package hostio

import (
	"io"
	"os"
)

// StartOf returns up to size of the first bytes of a regular file. For anything else, which might
// block, and for a file that cannot be read, it returns none.
func StartOf(path string, size int) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(size)))
	return start
}
