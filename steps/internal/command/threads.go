package command

// MaxThreads bounds the lists of a Threads.
const MaxThreads = 64

// Threads carries out each list on an OS thread of its own. No op is pending as a list starts or ends, and
// a list releases only what it has made. It may wait for a user event that it or an earlier list sets.
type Threads struct{ Lists [][]Command }

func (Threads) action() {}
