package cpu

// Lazy slots are those that guest code writes far more often than it reads, such as what its
// condition flags follow from. They hold 32-bit integers. Native code spends no host
// register on one beyond the block that reads it.
const (
	FirstLazy = CallEnd - LazyCount
	LazyCount = 8
)

// IsLazy reports whether a slot is one of the lazy slots, or Mode, which is like them.
func (r Reg) IsLazy() bool { return r-FirstLazy < LazyCount || r == Mode }
