package device

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/clplan/clplan/device/internal/cl"
)

// Properties are the answers to the CL_DEVICE_* queries, by their names in
// lower case without the prefix. A query that the device lacks gives zero.
type Properties struct {
	Numbers map[string]int64   `json:"numbers"`
	Bools   map[string]bool    `json:"bools"`
	Texts   map[string]string  `json:"texts"`
	Lists   map[string][]int64 `json:"lists"`
}

func queryProperties(id uintptr, version int) Properties {
	p := Properties{map[string]int64{}, map[string]bool{}, map[string]string{}, map[string][]int64{}}
	for _, q := range deviceQueries {
		if q.name == "svm_capabilities" && !cl.SVMAlloc.Found() {
			q.since = math.MaxInt // a loader from before 2.0 cannot reach it
		}
		if q.since == withUSM && strings.Contains(p.Texts["extensions"], "cl_intel_unified_shared_memory") {
			q.since = version
		}
		var answer []byte
		if q.since <= version {
			// Optional queries fail on conforming drivers, and zero says the same thing.
			answer, _ = queryBytes(cl.GetDeviceInfo, id, q.code)
		}
		switch q.kind {
		case numeric:
			p.Numbers[q.name] = number(answer)
		case boolean:
			p.Bools[q.name] = number(answer) != 0
		case textual:
			p.Texts[q.name] = cText(answer)
		case deviceType:
			p.Texts[q.name] = typeName(number(answer))
		case sizeList:
			p.Lists[q.name] = []int64{}
			for size := range slices.Chunk(answer, 8) {
				p.Lists[q.name] = append(p.Lists[q.name], number(size))
			}
		}
	}
	return p
}

func number(answer []byte) int64 {
	var wide [8]byte
	copy(wide[:], answer)
	return int64(min(binary.LittleEndian.Uint64(wide[:]), math.MaxInt64))
}

// typeName prefers cpu, because a simulator that reports every type runs on the CPU.
func typeName(bits int64) string {
	switch {
	case bits&(1<<1) != 0:
		return "cpu"
	case bits&(1<<2) != 0:
		return "gpu"
	case bits&(1<<3) != 0:
		return "accelerator"
	}
	return "custom"
}

// Nominal describes two imaginary devices, a large GPU and a small CPU, for
// checking plans without a driver.
func Nominal() [2]Info {
	return [2]Info{nominal("gpu", 65536, 64<<30), nominal("cpu", 8192, 1<<30)}
}

func nominal(kind string, imageSide, allocation int64) Info {
	p := queryProperties(0, 0)
	maps.Copy(p.Texts, map[string]string{"type": kind, "name": "nominal " + kind, "version": "OpenCL 3.0"})
	p.Lists["max_work_item_sizes"] = []int64{1024, 1024, 64}
	for name := range p.Bools {
		p.Bools[name] = true
	}
	// No answer is zero, so that a plan may divide by any of them.
	for name := range p.Numbers {
		p.Numbers[name] = imageSide / 64
	}
	p.Numbers["queue_properties"] = cl.QueueOutOfOrderEnable | cl.QueueProfilingEnable
	p.Numbers["svm_capabilities"] = 0b1111 // every kind
	p.Numbers["image2d_max_width"] = imageSide
	p.Numbers["image2d_max_height"] = imageSide
	p.Numbers["max_mem_alloc_size"] = allocation
	p.Numbers["global_mem_size"] = 4 * allocation
	return Info{Platform: "nominal", Properties: p}
}
