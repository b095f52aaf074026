package report

import "testing"

func TestOnlyCasesBalancedTogetherAreCompared(t *testing.T) {
	first := timed(1e6, "serial=false")
	second := timed(2e6, "serial=true")
	first.Balance = "trial runs chose n=8"
	second.Balance = first.Balance
	expect(t, render(t, "table", runOf(first, second)), `^Balance +trial runs chose n=8$`, `0\.50x`, "!Separate trial runs")
	expect(t, render(t, "csv", runOf(first)), `Whole loop.*,trial runs chose n=8,`)
	expect(t, render(t, "bench", runOf(first)), `^# trial runs chose n=8$`)
	second.Balance = "trial runs chose n=12"
	expect(t, render(t, "table", runOf(first, second)), `!0\.50x`, "Separate trial runs")
}
