package profile

// Histogram counts over time, in bins that widen as later times come.
type Histogram struct {
	Start Time
	// Width is that of a bin.
	Width  Time
	Counts [histogramBins]uint64
	shift  uint
}

const histogramBins = 2048

func newHistogram(start Time) Histogram { return Histogram{Start: start, Width: 1} }

func (h *Histogram) add(at Time) {
	at = max(at-h.Start, 0)
	for at>>h.shift >= histogramBins {
		for i := range histogramBins / 2 {
			h.Counts[i] = h.Counts[2*i] + h.Counts[2*i+1]
		}
		clear(h.Counts[histogramBins/2:])
		h.shift, h.Width = h.shift+1, 2*h.Width
	}
	h.Counts[at>>h.shift]++
}

// maxMatrixSide keeps a matrix from growing with the square of the cores.
const maxMatrixSide = 256

// Matrix holds the traffic between groups of consecutive cores.
type Matrix struct {
	// Group is the number of cores in a group, and Side that of the groups.
	Group, Side int
	// Messages and Bytes have a row for each sending group.
	Messages, Bytes []uint64
}

// NewMatrix returns an empty matrix for a number of cores.
func NewMatrix(cores int) Matrix {
	group := (cores + maxMatrixSide - 1) / maxMatrixSide
	side := (cores + group - 1) / group
	return Matrix{group, side, make([]uint64, side*side), make([]uint64, side*side)}
}

// Add counts traffic from one core to another.
func (m *Matrix) Add(from, to int, messages, bytes uint64) {
	cell := from/m.Group*m.Side + to/m.Group
	m.Messages[cell] += messages
	m.Bytes[cell] += bytes
}
