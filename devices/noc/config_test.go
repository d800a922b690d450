package noc_test

import (
	"errors"
	"testing"

	"github.com/coremesh/coremesh/devices/noc"
)

func TestBadConfigNamesItsKey(t *testing.T) {
	for i, test := range []struct {
		key    string
		change func(*noc.Config)
	}{
		{"topology", func(c *noc.Config) { c.Topology = "cube" }},
		{"model", func(c *noc.Config) { c.Model = "" }},
		{"mapping", func(c *noc.Config) { c.Mapping = "spiral" }},
		{"rows", func(c *noc.Config) { c.Rows = -1 }},
		{"columns", func(c *noc.Config) { c.Columns, c.Rows = 3, 1 }},
		{"columns", func(c *noc.Config) { c.Columns, c.Rows = 65536, 65536 }},
		{"link_width", func(c *noc.Config) { c.LinkWidth = 0 }},
		{"link_width", func(c *noc.Config) { c.LinkWidth = 12 }},
		{"clock", func(c *noc.Config) { c.Clock = 0 }},
		{"router_delay", func(c *noc.Config) { c.RouterDelay = 0 }},
		{"link_delay", func(c *noc.Config) { c.LinkDelay = 65 }},
		{"buffer_flits", func(c *noc.Config) { c.BufferFlits = 0 }},
		{"packet_flits", func(c *noc.Config) { c.PacketFlits = 65 }},
		{"virtual_channels", func(c *noc.Config) { c.VirtualChannels = 17 }},
		{"virtual_channels", func(c *noc.Config) { c.Topology, c.VirtualChannels = "ring", 1 }},
		{"tiles", func(c *noc.Config) { c.Tiles = []int{0, 1} }},
		{"tiles", func(c *noc.Config) { c.Tiles = []int{0, 1, 2, 4} }},
		{"tiles", func(c *noc.Config) { c.Tiles = []int{0, 1, 2, 1} }},
	} {
		c := noc.DefaultConfig()
		test.change(&c)
		err := c.Validate(4)
		if bad, ok := errors.AsType[*noc.ConfigError](err); !ok || bad.Key != test.key {
			t.Errorf("case %d: got %v, want an error about %s", i, err, test.key)
		}
	}
	for _, cores := range []int{0, noc.MaxCores + 1} {
		if noc.DefaultConfig().Validate(cores) == nil {
			t.Errorf("%d cores are accepted", cores)
		}
	}
}

func TestShape(t *testing.T) {
	for _, test := range []struct{ cores, columns, rows, wantColumns, wantRows int }{
		{1, 0, 0, 1, 1}, {2, 0, 0, 2, 1}, {12, 0, 0, 4, 3}, {13, 0, 0, 4, 4}, {128, 0, 0, 16, 8},
		{13, 5, 0, 5, 3}, {13, 0, 2, 7, 2}, {13, 6, 6, 6, 6}, {noc.MaxCores, 0, 1, noc.MaxCores, 1},
	} {
		c := configure("Mesh", "FLIT")
		c.Columns, c.Rows = test.columns, test.rows
		_, delivered, stats := lone(t, c, test.cores, test.cores-1, 0, 1)
		if stats.Columns != test.wantColumns || stats.Rows != test.wantRows || delivered == 0 {
			t.Errorf("%+v: got %d by %d, and a delivery at %v", test, stats.Columns, stats.Rows, delivered)
		}
	}
}
