package shared

import (
	"cmp"
	"embed"

	"github.com/coremesh/coremesh/devices"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/sim"
)

//go:embed guest
var guest embed.FS

// These bound the host's work for an access, and keep the wait at a bank far below sim.Horizon.
const (
	maxBanks, maxPostedWrites  = 4096, 4096
	minBandwidth, maxBandwidth = sim.MBPerSecond, 100 * sim.TBPerSecond
	maxLatency                 = sim.Millisecond
	maxSize                    = 4 * sim.GiB
)

// Config describes a memory. After Home, a zero stands for the default.
type Config struct {
	Address sim.Address `toml:"address" json:"address"`
	Size    sim.Size    `toml:"size" json:"size" comment:"starts as zeros, and is committed lazily"`
	Home    int         `toml:"home" json:"home" comment:"the rank at whose tile it lives"`

	Cluster    int      `toml:"cluster,omitempty" json:"cluster,omitempty" comment:"so many ranks, from home on, reach it without the network"`
	PerCluster bool     `toml:"per_cluster,omitempty" json:"per_cluster,omitempty" comment:"each further cluster has a part too, with this size and these banks"`
	Stripe     sim.Size `toml:"stripe,omitempty" json:"stripe,omitempty" comment:"bytes in a row in one cluster's part; default: all of it"`

	Banks      int           `toml:"banks,omitempty" json:"banks,omitempty" comment:"each serves one access at a time; default 1"`
	Interleave sim.Size      `toml:"interleave,omitempty" json:"interleave,omitempty" comment:"bytes in a row in one bank; default 8"`
	Bandwidth  sim.Bandwidth `toml:"bandwidth,omitempty" json:"bandwidth,omitempty" comment:"of each bank; default: no limit"`
	Latency    sim.Duration  `toml:"latency,omitempty" json:"latency,omitempty" comment:"of an access, beside the network's; default 0"`

	PostedWrites int `toml:"posted_writes,omitempty" json:"posted_writes,omitempty" comment:"stores that a core may have on their way without waiting; default 0"`

	Uncached bool `toml:"uncached,omitempty" json:"uncached,omitempty" comment:"cores outside the cluster keep no copies either"`
	Code     bool `toml:"code,omitempty" json:"code,omitempty" comment:"it holds the programs' code and constants, in place of each core's RAM"`
}

// DefaultConfig returns the memory that a chip has unless it lists its own.
func DefaultConfig() Config { return Config{Address: 0xF800_0000, Size: 64 * sim.MiB} }

// Kind implements devices.Config.
func (Config) Kind() devices.Kind {
	return devices.Kind{Default: DefaultConfig(), Sample: `[[shared]]               # a scratchpad for each four ranks
address = 0xe000_0000
size = "64KiB"
cluster = 4
per_cluster = true
banks = 8
bandwidth = "8GB/s"      # of each bank
latency = "2ns"
`}
}

// Plan implements devices.Config.
func (c Config) Plan(cores int) (devices.Plan, *devices.KeyError) {
	err := cmp.Or(c.checkPlace(cores), c.checkTiming())
	if err != nil {
		return devices.Plan{}, err
	}
	return devices.Plan{Windows: []devices.Window{{Name: "shared memory", Address: c.Address, Size: c.Size * sim.Size(c.clusters(cores)), New: c.newMemory}}}, nil
}

func (c Config) checkPlace(cores int) *devices.KeyError {
	switch {
	case c.Home < 0 || c.Home >= cores:
		return devices.BadKey("home", "there is no rank %d: use 0 to %d", c.Home, cores-1)
	case c.Address%WordSize != 0:
		return devices.BadKey("address", "shared memory cannot start at %v: use a multiple of %d", c.Address, WordSize)
	case c.Cluster < 0 || c.Cluster > machine.MaxCores:
		return devices.BadKey("cluster", "a cluster cannot have %d ranks: use 1 to %d, or 0 for none", c.Cluster, machine.MaxCores)
	case c.PerCluster && c.Cluster == 0:
		return devices.BadKey("per_cluster", "shared memory has no clusters to be repeated for: set its cluster to the ranks in one")
	case c.PerCluster && c.Size%WordSize != 0:
		return devices.BadKey("size", "a cluster's part of shared memory cannot have %v: use a multiple of %d", c.Size, WordSize)
	case c.PerCluster && c.Size > c.largestPart(cores):
		return devices.BadKey("size", "%d parts of %v do not fit above %v: use at most %v for each, or a lower address", c.clusters(cores), c.Size, c.Address, c.largestPart(cores))
	case c.Stripe == 0:
	case !c.PerCluster:
		return devices.BadKey("stripe", "stripes go from one cluster's part of shared memory to the next: set per_cluster, or leave stripe out")
	case c.Stripe%WordSize != 0 || c.Size%c.Stripe != 0:
		return devices.BadKey("stripe", "a stripe cannot have %v: use a multiple of %d that divides the size, %v", c.Stripe, WordSize, c.Size)
	}
	return nil
}

// largestPart is the size with which the parts reach the end of a 32-bit core's addresses.
func (c Config) largestPart(cores int) sim.Size {
	return (maxSize - min(sim.Size(c.Address), maxSize)) / sim.Size(c.clusters(cores)) &^ (WordSize - 1)
}

func (c Config) checkTiming() *devices.KeyError {
	switch {
	case c.Banks < 0 || c.Banks > maxBanks:
		return devices.BadKey("banks", "shared memory cannot have %d banks: use 1 to %d", c.Banks, maxBanks)
	case c.Interleave > maxSize || c.Interleave&(c.Interleave-1) != 0:
		return devices.BadKey("interleave", "banks cannot be interleaved by %v: use a power of two up to %v", c.Interleave, maxSize)
	case c.Bandwidth != 0 && c.Bandwidth < minBandwidth || c.Bandwidth > maxBandwidth:
		return devices.BadKey("bandwidth", "a bank's bandwidth cannot be %v: use %v to %v", c.Bandwidth, minBandwidth, maxBandwidth)
	case c.Banks > 1 && c.Bandwidth == 0:
		return devices.BadKey("banks", "banks of unlimited bandwidth would never conflict: give them one, such as bandwidth = \"8GB/s\"")
	case c.Latency < 0 || sim.Time(c.Latency) > maxLatency:
		return devices.BadKey("latency", "shared memory's latency cannot be %v: use 0 to %v", c.Latency, maxLatency)
	case c.PostedWrites < 0 || c.PostedWrites > maxPostedWrites:
		return devices.BadKey("posted_writes", "a core cannot post %d writes: use 0 to %d", c.PostedWrites, maxPostedWrites)
	case c.PostedWrites > 0 && !c.Uncached:
		return devices.BadKey("posted_writes", "a write that must invalidate copies cannot be posted: set uncached too")
	}
	return nil
}

// isBasic reports whether it has only a place and a size.
func (c Config) isBasic() bool { return c == Config{Address: c.Address, Size: c.Size, Home: c.Home} }

// DirectoryConfig stands for the registers that serve all memories, which have no settings.
type DirectoryConfig struct{}

// Kind implements devices.Config.
func (DirectoryConfig) Kind() devices.Kind { return devices.Kind{Guest: guest} }

// Plan implements devices.Config.
func (DirectoryConfig) Plan(int) (devices.Plan, *devices.KeyError) {
	return devices.Plan{Windows: []devices.Window{
		{Name: "the list of shared regions", Address: DirectoryBase, Size: directorySize, Fixed: true, New: newDirectory},
		{Name: "the list of clusters' memory", Address: ClusterBase, Size: MaxRegions * EntrySize, Fixed: true, New: newClusterDirectory},
		{Name: "the 64-bit atomics", Address: WideBase, Size: wideSize, Fixed: true, New: newWideAtomics},
	}}, nil
}
