package noc

// Config describes a network. Start from DefaultConfig.
type Config struct {
	Topology string `toml:"topology" json:"topology"`
}

// DefaultConfig returns the default network.
func DefaultConfig() Config { return Config{Topology: "ideal"} }
