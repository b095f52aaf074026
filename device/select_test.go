package device

import (
	"errors"
	"testing"
)

func TestSelect(t *testing.T) {
	info := func(index, platform, within int, platformName, kind, name string) Info {
		return Info{Index: index, PlatformIndex: platform, DeviceIndex: within, Platform: platformName,
			Properties: Properties{Texts: map[string]string{"type": kind, "name": name}}}
	}
	devices := []Info{
		info(0, 0, 0, "Portable Computing Language", "cpu", "pthread-Intel Xeon"),
		info(1, 2, 0, "NVIDIA CUDA", "gpu", "NVIDIA H100"),
		info(2, 2, 1, "NVIDIA CUDA", "gpu", "NVIDIA T4"),
	}
	const none = -1
	for selector, want := range map[string]int{
		"": 1, "0": 0, "2": 2, "cpu": 0, "GPU": 1, "gpu:1": 2, "2:1": 2, "cuda:t4": 2, "0:cpu": 0, "h100": 1, "portable": 0,
		"3": none, "100": none, "1:0": none, "gpu:2": none, "accelerator": none, "radeon": none,
	} {
		chosen, err := Select(devices, selector)
		if want == none && !errors.Is(err, ErrNone) || want != none && (len(chosen) != 1 || chosen[0].Index != want) {
			t.Errorf("%q: got %v, %v; want %d", selector, chosen, err, want)
		}
	}
	if all, err := Select(devices, "all"); err != nil || len(all) != 3 {
		t.Errorf("all: %v, %v", all, err)
	}
	if first, err := Select(devices[:1], ""); err != nil || first[0].Index != 0 {
		t.Errorf("with no GPU: %v, %v", first, err)
	}
}
