package main

import (
	"encoding/json"
	"os"
	"runtime"
	"testing"

	"github.com/clplan/clplan/report"
)

func TestCompactCasesAreSmall(t *testing.T) {
	var saved struct{ Cases []json.RawMessage }
	content, err := os.ReadFile("../../report/testdata/0.1.0/mixed.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(content, &saved); err != nil {
		t.Fatal(err)
	}
	liveBytes := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := liveBytes()
	cases := make([]report.Case, 2000)
	for i := range cases {
		if err := json.Unmarshal(saved.Cases[0], &cases[i]); err != nil {
			t.Fatal(err)
		}
		compact(&cases[i])
	}
	if each := (liveBytes() - before) / len(cases); each > 1500 {
		t.Errorf("a case with %d rows takes %d bytes", len(cases[0].Rows), each)
	}
	runtime.KeepAlive(cases)
}
