package kernelsource

import "testing"

func TestHasOnlyBareKernels(t *testing.T) {
	for _, c := range []struct {
		source, options string
		want            bool
	}{
		{"kernel void f() {} __kernel void g( void ) {}", "", true},
		{"// a kernel\nint twice(int x) { return 2 * x; } kernel void f() {}", "", true},
		{"kernel void f() {} kernel void g(int n) {}", "", false},
		{"kernel void f() {} ENTRY void g(int n) {}", "-DENTRY=kernel", false},
		{"kernel void f() {}\n#define ENTRY ker##nel\nENTRY void g(int n) {}", "", false},
		{"kernel void f(PARAMETERS) {}", "", false},
		{"int twice(int x) { return 2 * x; }", "", false},
	} {
		if got := HasOnlyBareKernels(c.source, c.options); got != c.want {
			t.Errorf("%q with %q: got %v", c.source, c.options, got)
		}
	}
}
