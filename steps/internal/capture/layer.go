package capture

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/clplan/clplan/internal/lazy"
)

//go:embed layer
var layerFiles embed.FS

// prebuiltName is that of the layer in the archives, where it lies beside clplan.
const prebuiltName = "clplan-layer.so"

// cacheFolder is where the layer is kept. Without a usable cache it is the scratch folder.
func cacheFolder(scratch string) string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return scratch
	}
	cache = filepath.Join(cache, "clplan", "layer")
	if os.MkdirAll(cache, 0o755) != nil {
		return scratch
	}
	return cache
}

// findLayer returns the layer from the cache, or compiles it, or else takes the one beside clplan.
func findLayer(ctx context.Context, scratch string) (string, error) {
	sources, _ := fs.Sub(layerFiles, "layer") // embedded files cannot fail
	sum := sha256.New()
	for _, name := range []string{"layer.c", "build", "versions.map"} {
		content, _ := fs.ReadFile(sources, name)
		sum.Write(content)
	}
	cached := filepath.Join(cacheFolder(scratch), fmt.Sprintf("%s-%x.so", runtime.GOARCH, sum.Sum(nil)[:8]))
	if exists(cached) {
		return cached, nil
	}
	err := compile(ctx, sources, cached)
	if err == nil {
		return cached, nil
	}
	self, _ := os.Executable() // without it, nothing is found
	if beside := filepath.Join(filepath.Dir(self), prebuiltName); self != "" && exists(beside) {
		return beside, nil
	}
	return "", err
}

func compile(ctx context.Context, sources fs.FS, layer string) error {
	compiler, err := exec.LookPath("cc")
	if err != nil {
		return fmt.Errorf("recording needs a C compiler, and there is no cc; install one, or give --layer the %s from clplan's archive", prebuiltName)
	}
	work, err := os.MkdirTemp(filepath.Dir(layer), "build-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	if err := os.CopyFS(work, sources); err != nil {
		return err
	}
	built := filepath.Join(work, prebuiltName)
	out, err := exec.CommandContext(ctx, "/bin/sh", filepath.Join(work, "build"), compiler, built).CombinedOutput()
	if err != nil {
		return fmt.Errorf("cc cannot compile the recording layer (%w); mend it, or give --layer the %s from clplan's archive\n%s", err, prebuiltName, out)
	}
	return os.Rename(built, layer)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// A loader is the system's libOpenCL.so.1.
type loader struct {
	// path is empty if there is none.
	path        string
	takesLayers bool
	platforms   int
}

var probeAnswer = lazy.NewRegexp(`\nclplan-layer (\d+) (\d+) ([01]) (.*)\n`)

// ask loads the layer into a shell, where it answers a question about the loader and exits.
func ask(ctx context.Context, layer, question string) (loader, error) {
	const patience = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", ":")
	cmd.Env = append(os.Environ(), "LD_PRELOAD="+layer+":"+os.Getenv("LD_PRELOAD"), "OPENCL_LAYERS="+layer, "CLPLAN_RECORD_PROBE="+question)
	cmd.WaitDelay = time.Second
	out, _ := cmd.CombinedOutput() // only the answer counts
	answer := probeAnswer.FindStringSubmatch(string(out))
	if answer == nil {
		return loader{}, errors.New("is not a recording layer that this system can load: " + oneLine(string(out)))
	}
	if answer[1] != strconv.Itoa(logVersion) {
		return loader{}, errors.New("is the recording layer of another release of clplan")
	}
	platforms, _ := strconv.Atoi(answer[2]) // the pattern lets only digits through
	return loader{path: answer[4], takesLayers: answer[3] == "1", platforms: platforms}, nil
}

// findLoader finds out whether the system's loader takes layers. That loads the drivers, so the answer is cached.
func findLoader(ctx context.Context, layer, scratch string) (loader, error) {
	found, err := ask(ctx, layer, "find")
	if err != nil || found.path == "" {
		return found, err
	}
	found.path, err = filepath.Abs(found.path)
	if err != nil {
		return found, err
	}
	info, err := os.Stat(found.path)
	if err != nil {
		return found, err
	}
	sum := sha256.Sum256(fmt.Append(nil, found.path, info.Size(), info.ModTime().UnixNano()))
	memo := filepath.Join(cacheFolder(scratch), fmt.Sprintf("loader-%x", sum[:8]))
	known, _ := os.ReadFile(memo) // it is absent at first
	if len(known) > 0 {
		found.takesLayers = string(known) == "true"
		return found, nil
	}
	// If the drivers crash, the loader is taken to ignore layers. The stand-in works either way.
	tried, _ := ask(ctx, layer, "try")
	found.takesLayers = tried.takesLayers
	if tried.platforms > 0 {
		_ = os.WriteFile(memo, []byte(strconv.FormatBool(tried.takesLayers)), 0o644) // it only saves time
	}
	return found, nil
}
