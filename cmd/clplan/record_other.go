//go:build !linux

package main

import (
	"errors"
	"os/exec"
)

// runToEnd is never reached, since recording.Start refuses other systems.
func runToEnd(*exec.Cmd) (programEnding, error) { return programEnding{}, errors.ErrUnsupported }
