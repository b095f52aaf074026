package report

import "testing"

func TestALoopWithoutARateWinsNothing(t *testing.T) {
	unwaited := changed(rival("1", "a", 1e6, 50), func(c *Case) { c.Rows[1].NoRate = "it ends too soon" })
	results := runOf(unwaited, rival("1", "b", 1e6, 1e6), rival("1", "c", 1e6, 2e6))
	expect(t, render(t, "table", results), `^1 +- +1.00 +0.50 +not ranked$`, "^No rate for the loop of route=a: it ends too soon")
	expect(t, render(t, "csv", results), `route=a,pass,.*,loop,.*,false,,,,0,0,it ends too soon`)
	expect(t, render(t, "bench", results), "^# no rate: it ends too soon")
}

func TestARatioNeedsSeveralSamples(t *testing.T) {
	results := runOf(timed(2e6, "n=1"), timed(1e6, "n=2"), changed(timed(1e6, "n=3"), func(c *Case) {
		for i := range c.Rows {
			c.Rows[i].HostNS = []int64{1e6}
		}
	}))
	results.Swept = []string{"n"}
	expect(t, render(t, "table", results), `^2 +pass .* 2.00x$`, `^3 +pass .* 1.00 +-$`)
}
