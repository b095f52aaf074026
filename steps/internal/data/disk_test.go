package data

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestDiskGivesAFilesBytesFromAnyPosition(t *testing.T) {
	const period = 600_001 // longer than two windows
	content := make([]byte, period+100)
	Pattern{Key: 1}.Fill(content, 0)
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	var disk Disk
	source := disk.Repeat(path, period)
	twice := bytes.Repeat(content[:period], 2)
	for _, position := range []int64{0, 5, 262_143, period - 1, 3} {
		got := make([]byte, 300_000)
		source.Fill(got, position)
		if !bytes.Equal(got, twice[position:][:len(got)]) || !source.Equal(got, position) {
			t.Errorf("the bytes from %d are wrong", position)
		}
		got[len(got)-1]++
		if source.Equal(got, position) {
			t.Errorf("a wrong last byte from %d passes", position)
		}
	}

	if err := os.Truncate(path, 10); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if recover() == nil {
			t.Error("a file that was cut short still gave bytes")
		}
	}()
	source.Fill(make([]byte, 10), period-20)
}
