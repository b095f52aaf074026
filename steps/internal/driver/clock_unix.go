//go:build !windows

package driver

import "time"

var epoch = time.Now()

// now is the host's monotonic clock in nanoseconds.
func now() int64 { return int64(time.Since(epoch)) }
