package worker

import "sync"

// ballast is never touched, so it takes no memory. The collector counts it all the same.
var ballast = sync.OnceValue(func() []byte { return make([]byte, 32<<20) })

// CollectLessOften lets 32 MiB more garbage gather between collections. With little in use, a process that goes through
// many small plans would collect after every few. A higher GOGC would do too, but would multiply the memory of a large plan.
func CollectLessOften() { ballast() }
