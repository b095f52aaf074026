//go:build !windows

package main

import (
	"os"
	"regexp"
	"runtime"

	"golang.org/x/sys/unix"
)

func systemName() string {
	var names unix.Utsname
	if unix.Uname(&names) != nil {
		return runtime.GOOS
	}
	kernel := unix.ByteSliceToString(names.Sysname[:]) + " " + unix.ByteSliceToString(names.Release[:])
	release, _ := os.ReadFile("/etc/os-release") // only Linux has one
	if found := regexp.MustCompile(`(?m)^PRETTY_NAME="?([^"\n]+)`).FindSubmatch(release); found != nil {
		return string(found[1]) + ", " + kernel
	}
	return kernel
}
