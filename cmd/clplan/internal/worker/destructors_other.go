//go:build !linux || cgo

package worker

// runDestructorsAtExit has nothing to arrange, since the system's exit runs them here.
func runDestructorsAtExit() error { return nil }
