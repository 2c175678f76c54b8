package config_test

import (
	"brolly/bot/platforms"
	"brolly/internal/config"
)

// The drivers depend on this package, so its own tests cannot import them.
func init() { config.Drivers = platforms.All }
