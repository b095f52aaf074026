package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// bench is Go's benchmark format, with a line for each sample. The driver is only a comment,
// because benchstat would not compare files whose configuration differs.
func (l layout) bench(w io.Writer) error {
	out := bufio.NewWriter(w) // it keeps the first error for the end
	word := func(text string) string { return strings.Join(strings.Fields(oneLine(text)), "_") }
	for _, text := range l.Missing {
		fmt.Fprintf(out, "# %s\n", oneLine(text))
	}
	for _, t := range l.targets {
		fmt.Fprintf(out, "device: %s\n# driver %s\n", oneLine(l.deviceName(t)), oneLine(t.device.Driver))
		for i, id := range uniqueIDs(t.cases) {
			c := &t.cases[i]
			if !c.hasRightData() {
				fmt.Fprintf(out, "# no times for %s: %s\n", oneLine(id), c.Status)
				continue
			}
			if c.Balance != "" {
				fmt.Fprintf(out, "# %s\n", oneLine(c.Balance))
			}
			if c.Disturbed {
				fmt.Fprintf(out, "# %s\n", disturbedNote)
			}
			for _, r := range c.Rows {
				// The size is in the name, so that unequal work is never compared.
				name := fmt.Sprintf("BenchmarkPlan/%s/step=%s/call=%s/bytes=%d", word(id), strings.ReplaceAll(word(r.name()), "/", "-"), word(r.Call), r.Bytes)
				rated := c.rate(r) > 0
				if r.NoRate != "" {
					fmt.Fprintf(out, "# no rate: %s\n", oneLine(r.NoRate))
				} else if r.Caveat != "" {
					fmt.Fprintf(out, "# caveat: %s\n", oneLine(r.Caveat))
				}
				for _, ns := range r.HostNS {
					fmt.Fprintf(out, "%s 1 %d ns/op", name, ns)
					if rated && ns > 0 {
						fmt.Fprintf(out, " %.6g MB/s", 1000*float64(r.Bytes)/float64(ns))
					}
					fmt.Fprintln(out)
				}
			}
		}
	}
	return out.Flush()
}
