//go:build !amd64

package data

func (Pattern) stream([]byte, int64) (done int) { return 0 }
