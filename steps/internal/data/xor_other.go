//go:build !amd64

package data

func xor(to, from []byte, k uint64) { xorPortably(to, from, k) }

func (Pattern) fillBlocks([]byte, int64) int { return 0 }

func (Pattern) matchBlocks([]byte, int64) int { return 0 }

func matches(got, want []byte, k uint64) bool { return matchesPortably(got, want, k) }

func fillWords([]byte, uint64) int { return 0 }
