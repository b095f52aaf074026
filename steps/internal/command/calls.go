package command

// noun is what OpenCL's function names call an object of this kind.
func noun(kind Kind) string {
	if kind == Image {
		return "Image"
	}
	return "Buffer"
}

// Call names the OpenCL function that a transfer comes to, or "host copy".
func (t Transfer) Call() string {
	from := t.From.Object
	to := t.To.Object
	rect := ""
	if t.From.Rect || t.To.Rect {
		rect = "Rect"
	}
	switch {
	case from.OnHost() && to.OnHost():
		return HostCopy
	case from.IsUSM() || to.IsUSM():
		return usmCopyCall
	case from.Kind == SVM || to.Kind == SVM:
		return "clEnqueueSVMMemcpy"
	case from.OnHost():
		return "clEnqueueWrite" + noun(to.Kind) + rect
	case to.OnHost():
		return "clEnqueueRead" + noun(from.Kind) + rect
	case from.Kind == to.Kind:
		return "clEnqueueCopy" + noun(from.Kind) + rect
	}
	return "clEnqueueCopy" + noun(from.Kind) + "To" + noun(to.Kind)
}

// CanBlock reports whether the call has a blocking flag.
func (t Transfer) CanBlock() bool {
	return t.From.Object.OnHost() || t.To.Object.OnHost() || t.From.Object.Kind == SVM
}

// HostPitch is what a call on a place is given for host memory that is laid out at pitch.
// Drivers differ on which pitch separates the layers of a 1D array, so an omitted slice pitch repeats the row pitch.
func HostPitch(on Place, pitch [2]int64) [2]int64 {
	if on.Object.HasLayers() && pitch[1] == 0 {
		pitch[1] = pitch[0]
	}
	return pitch
}

// Call names the OpenCL function.
func (f Fill) Call() string {
	if f.To.Object.IsUSM() {
		return usmFillCall
	}
	if f.To.Object.Kind == SVM {
		return "clEnqueueSVMMemFill"
	}
	return "clEnqueueFill" + noun(f.To.Object.Kind)
}

// Call names the OpenCL function.
func (m Map) Call() string {
	if m.Mapping.Of.Object.IsUSM() {
		return usmMapCall
	}
	if m.Mapping.Of.Object.Kind == SVM {
		return "clEnqueueSVMMap"
	}
	return "clEnqueueMap" + noun(m.Mapping.Of.Object.Kind)
}

// Call names the OpenCL function.
func (u Unmap) Call() string {
	if u.Mapping.Of.Object.IsUSM() {
		return usmMapCall
	}
	if u.Mapping.Of.Object.Kind == SVM {
		return "clEnqueueSVMUnmap"
	}
	return "clEnqueueUnmapMemObject"
}

// Call names the OpenCL function, if the object needs one.
func (a Allocate) Call() string {
	switch o := a.Object; {
	case o.Kind == Host:
		return ""
	case o.IsUSM():
		return usmAllocateCalls[o.USM]
	case o.Kind == SVM:
		return "clSVMAlloc"
	case o.Kind == Buffer && o.Parent != nil:
		return "clCreateSubBuffer"
	}
	return "clCreate" + noun(a.Object.Kind)
}

// Call names the OpenCL function, if the object needs one.
func (r Release) Call() string {
	if r.Object.IsUSM() {
		return usmFreeCall
	}
	return map[Kind]string{Buffer: "clReleaseMemObject", Image: "clReleaseMemObject", SVM: "clSVMFree"}[r.Object.Kind]
}
