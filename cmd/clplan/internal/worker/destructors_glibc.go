//go:build linux && !cgo

package worker

import (
	"slices"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// runDestructorsAtExit makes C's exit run the libraries' destructor functions, after the exit handlers
// that are registered from now on. With glibc it is a C program's start-up code that arranges this,
// and a Go program without cgo has none. The loader's own routine is private, so this does as it does.
func runDestructorsAtExit() error {
	_, notGlibc := purego.Dlsym(purego.RTLD_DEFAULT, "gnu_get_libc_version")
	if notGlibc == nil {
		return cFunction("__cxa_atexit")(purego.NewCallback(runDestructors), 0, 0)
	}
	return nil
}

// library is the start of the loader's struct link_map.
type library struct {
	base    uintptr
	name    *byte
	dynamic *dynamicEntry
	next    *library
}

// dynamicEntry is an entry of an ELF file's dynamic section.
type dynamicEntry struct{ tag, value uintptr }

// The tags of those entries.
const (
	tagEnd           = 0
	tagNeeded        = 1
	tagStringTable   = 5
	tagFini          = 13
	tagFiniArray     = 26
	tagFiniArraySize = 28
)

// runDestructors takes the libraries in the order of loading, but each before those that it needs.
func runDestructors(uintptr) uintptr {
	var order []*library
	seen := map[*library]bool{}
	var visit func(*library)
	visit = func(l *library) {
		if l == nil || seen[l] {
			return
		}
		seen[l] = true
		for _, name := range l.needed() {
			visit(pin(name))
		}
		order = append(order, l)
	}
	for _, name := range slices.Backward(loadedLibraries()) {
		visit(pin(name))
	}
	for _, l := range slices.Backward(order) {
		l.destroy()
	}
	return 0
}

func loadedLibraries() (names []string) {
	program := pin("")
	for l := program.next; l != nil; l = l.next {
		names = append(names, unix.BytePtrToString(l.name))
	}
	return names
}

// pin finds a loaded library, or the program for "". A destructor's dlclose can then no longer unload it.
func pin(name string) *library {
	const onlyIfLoaded = 4 // RTLD_NOLOAD
	handle, _ := purego.Dlopen(name, purego.RTLD_LAZY|onlyIfLoaded)
	return pointerAt[library](handle)
}

func pointerAt[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

func (l *library) values(tag uintptr) (values []uintptr) {
	entry := l.dynamic
	for entry != nil && entry.tag != tagEnd {
		if entry.tag == tag {
			values = append(values, entry.value)
		}
		entry = (*dynamicEntry)(unsafe.Add(unsafe.Pointer(entry), unsafe.Sizeof(*entry)))
	}
	return values
}

func (l *library) needed() (names []string) {
	for _, offset := range l.values(tagNeeded) {
		table := l.values(tagStringTable)[0]
		// The loader relocates this entry only where the section is writable.
		if table < l.base {
			table += l.base
		}
		names = append(names, unix.BytePtrToString(pointerAt[byte](table+offset)))
	}
	return names
}

func (l *library) destroy() {
	for _, array := range l.values(tagFiniArray) {
		count := l.values(tagFiniArraySize)[0] / unsafe.Sizeof(array)
		for _, destructor := range slices.Backward(unsafe.Slice(pointerAt[uintptr](l.base+array), count)) {
			purego.SyscallN(destructor)
		}
	}
	for _, destructor := range l.values(tagFini) {
		purego.SyscallN(l.base + destructor)
	}
}
