// Package plans holds the bundled plans.
package plans

import (
	"embed"
	"io/fs"
)

//go:embed *.yaml */*.yaml */*.spv
var files embed.FS

// Files returns the plans, and the SPIR-V that they use. A plan's name is its path without .yaml.
func Files() fs.FS { return files }
