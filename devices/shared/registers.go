package shared

// The directory lists the regions, each as two 32-bit words. A size of 0 ends the list.
const (
	DirectoryBase = 0xF0001000
	MaxRegions    = 64
	EntrySize     = 8
	EntryAddress  = 0
	EntryBytes    = 4
)
