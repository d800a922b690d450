package runs

import (
	"fmt"
	"io"
	"os"

	"github.com/coremesh/coremesh/sim"
)

const maxInput = sim.GiB

// ReadInput reads a standard input or an expected output. It refuses one that is too large, or endless.
func ReadInput(file *os.File) ([]byte, error) {
	tooLarge := fmt.Errorf("%s is too large: give at most %v", file.Name(), maxInput)
	if info, err := file.Stat(); err == nil && sim.Size(info.Size()) > maxInput {
		return nil, tooLarge
	}
	content, err := io.ReadAll(io.LimitReader(file, int64(maxInput)+1))
	if sim.Size(len(content)) > maxInput {
		return nil, tooLarge
	}
	return content, err
}

// ReadInputFile is ReadInput for a path.
func ReadInputFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadInput(file)
}
