package kernelsource

import (
	"slices"
	"testing"
)

func TestOnlyPlainStoresCount(t *testing.T) {
	for body, want := range map[string]bool{
		"p[q[0]] = 1; // p[0]++":           true,
		"*p = 1; p[1].x = 2;":              true,
		"vstore4(f(1, 2), 0, p);":          true,
		"write_imagef(p, at, colour);":     true,
		"":                                 false,
		"p[0] += 1;":                       false,
		"p[0] <<= 1;":                      false,
		"p[0] = p[1];":                     false,
		"p[p[0]] = 1;":                     false,
		"if (p[0] == 1) p[0] = 2;":         false,
		"p[0] = 1; atomic_inc(p);":         false,
		"p[0] = 1; q = p;":                 false,
		"vstore4(vload4(0, p), 0, p);":     false,
		"\n#define OLD p[0]\n p[0] = OLD;": false,
	} {
		got := Uses("kernel void k(global int *p, global int *q) {"+body+"\n}", "", "k")
		if len(got) != 2 || (got[0] == OnlyStores) != want {
			t.Errorf("%q: %v, want %v first", body, got, want)
		}
	}
}

func TestUnderlyingType(t *testing.T) {
	isBasic := func(name string) bool { return slices.Contains([]string{"float", "int"}, name) }
	for source, want := range map[string]string{
		"typedef float real;": "float",
		"#define T int\ntypedef T real; // typedef float real;":        "int",
		"#if A\ntypedef int real;\n#else\ntypedef float real;\n#endif": "real",
		"typedef float real __attribute__((ext_vector_type(4)));":      "real",
		"typedef struct { float x; } real;":                            "real",
	} {
		if got := UnderlyingType(source, "real", isBasic); got != want {
			t.Errorf("%q: %s, want %s", source, got, want)
		}
	}
}
