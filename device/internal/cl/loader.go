package cl

import "unsafe"

// FindInLoader looks for a function of one of the loader's own extensions, and returns nil if there is none.
func FindInLoader(name string) *Func {
	address, err := findSymbol(library, "clGetExtensionFunctionAddress")
	if err != nil {
		return nil
	}
	find := Func{Name: "clGetExtensionFunctionAddress", address: address}
	address = find.Call(uintptr(unsafe.Pointer(unsafe.SliceData([]byte(name + "\x00")))))
	if address == 0 {
		return nil
	}
	return &Func{Name: name, address: address}
}
