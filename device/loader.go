package device

import (
	"strings"
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// Loader is the OpenCL loader's vendor, name and version, or empty if it lacks the extension cl_loader_info.
// Call it after Discover.
func Loader() string {
	const name, vendor, version = 3, 4, 2 // CL_ICDL_NAME, CL_ICDL_VENDOR and CL_ICDL_VERSION
	query := cl.FindInLoader("clGetICDLoaderInfoOCLICD")
	if query == nil {
		return ""
	}
	var answers []string
	for _, question := range []uintptr{vendor, name, version} {
		answer := make([]byte, 256)
		if int32(query.Call(question, uintptr(len(answer)), uintptr(unsafe.Pointer(&answer[0])), 0)) == 0 {
			answers = append(answers, strings.TrimRight(string(answer), "\x00"))
		}
	}
	return strings.Join(answers, ", ")
}
