package kernelsource

import "testing"

func TestNeedsNothingOptional(t *testing.T) {
	for body, want := range map[string]bool{
		"":                                     true,
		"p[get_global_id(0)] = twice(p[1]);":   true,
		"if (*p) vstore3((int3)(1), 0, p);":    true,
		"*p = 1; // no double here":            true,
		"*p = (double)*p;":                     false,
		"local int shared;":                    false,
		"int big[1 << 24];":                    false,
		"atom_add(p, 1);":                      false,
		"if (*p) ; else sub_group_barrier(0);": false,
		"\n#include \"other.h\"\n":             false,
	} {
		source := "#line 1 \"source\"\nint twice(int x) { return 2 * x; }\nkernel void k(global int *p) {" + body + "\n}"
		if got := NeedsNothingOptional(source, "-cl-kernel-arg-info"); got != want {
			t.Errorf("%q: got %t", body, got)
		}
	}
	if NeedsNothingOptional("kernel void k(T x) {}", "-DT=double") {
		t.Error("an option can hide anything")
	}
}
