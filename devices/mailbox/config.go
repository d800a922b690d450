package mailbox

import (
	"embed"

	"github.com/coremesh/coremesh/devices"
)

//go:embed guest
var guest embed.FS

// Config sizes the device. Start from DefaultConfig.
type Config struct {
	Slots int `toml:"slots" json:"slots" comment:"messages in each mailbox; the sender of one more waits"`
}

// MaxSlots bounds Config.Slots.
const MaxSlots = 1 << 24

// DefaultConfig returns mailboxes that few programs fill.
func DefaultConfig() Config { return Config{Slots: 1 << 16} }

// Kind implements devices.Config.
func (Config) Kind() devices.Kind { return devices.Kind{Default: DefaultConfig(), Guest: guest} }

// Plan implements devices.Config.
func (c Config) Plan(int) (devices.Plan, *devices.KeyError) {
	if c.Slots < 1 || c.Slots > MaxSlots {
		return devices.Plan{}, devices.BadKey("slots", "a mailbox cannot hold %d messages: use 1 to %d", c.Slots, MaxSlots)
	}
	return devices.Plan{Windows: []devices.Window{{Name: "the mailboxes", Address: Base, Size: WindowSize, Fixed: true, New: c.newDevice}}}, nil
}
