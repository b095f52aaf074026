package driver

import (
	"bytes"
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

const pageSize = 4096

// guard lies on both sides of host memory, to show a driver writing outside it.
var guard = func() []byte {
	page := make([]byte, pageSize)
	data.Pattern{Key: 0x67756172}.Fill(page, 0)
	return page
}()

// hostBlock is host memory outside the Go heap, where the collector can neither move nor reuse it.
type hostBlock struct {
	pages                 []byte
	before, bytes, behind []byte
	// loans counts the USE_HOST_PTR objects over it that the driver has not destroyed.
	loans atomic.Int32
}

func addressOf(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }

func newHostBlock(object *command.Object) (*hostBlock, error) {
	size := object.Size()
	align := max(object.Align, pageSize)
	pages, err := allocatePages(align + object.Misalign + size + 2*pageSize)
	if err != nil {
		return nil, fmt.Errorf("allocating %d bytes of host memory: %w", size, err)
	}
	start := pageSize + -int64(addressOf(pages[pageSize:]))&(align-1) + object.Misalign
	b := &hostBlock{pages: pages, before: pages[start-pageSize : start], bytes: pages[start:][:size:size], behind: pages[start+size:][:pageSize]}
	copy(b.before, guard)
	copy(b.behind, guard)
	for at := int64(0); at < size && !object.Untouched; at += pageSize {
		b.bytes[at] = 0
	}
	return b, nil
}

// checkGuards fails if the guards have been written to, and mends them so that it fails once.
func (b *hostBlock) checkGuards() error {
	side := ""
	switch {
	case !bytes.Equal(b.behind, guard):
		side = "past the end"
	case !bytes.Equal(b.before, guard):
		side = "before the start"
	default:
		return nil
	}
	copy(b.before, guard)
	copy(b.behind, guard)
	return &device.Violation{What: fmt.Sprintf("something wrote %s of %d bytes of host memory that the driver was given", side, len(b.bytes))}
}

func (b *hostBlock) free() error { return freePages(b.pages) }
