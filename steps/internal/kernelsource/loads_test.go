package kernelsource

import "testing"

func TestOnlyLoads(t *testing.T) {
	for _, c := range []struct {
		parameter, body string
		want            bool
	}{
		{"global const int *p", "q[0] = p[0] + p[p[1]];", true},
		{"constant float *restrict p", "q[0] = vload4(0, p).x;", true},
		{"const global int *p", "", true},
		{"image2d_t p", "q[0] = f(p);", true},
		{"write_only image2d_t p", "f(p);", false},
		{"ACCESS image2d_t p", "f(p);", false},
		{"global int *const p", "p[0]++;", false},
		{"global const int *p", "((global int *)p)[0] = 1;", false},
		{"global const int *p", "*(global int *)&(p[0]) = 1;", false},
		{"global const row *p", "*(global int *)p[0].cells = 1;", false},
	} {
		uses := Uses("kernel void k(global int *q, "+c.parameter+") {"+c.body+";}", "", "k")
		if len(uses) != 2 || (uses[1] == OnlyLoads) != c.want {
			t.Errorf("%s in %q: %v", c.parameter, c.body, uses)
		}
	}
}
