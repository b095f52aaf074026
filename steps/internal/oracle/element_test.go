package oracle

import (
	"fmt"
	"testing"

	"github.com/clplan/clplan/steps/internal/command"
)

func TestElementsOf(t *testing.T) {
	for _, c := range []struct{ before, parameter, options, want string }{
		{"", "__global const unsigned int *restrict p", "", "uint"},
		{"", "float4 v", "", "unknown"},
		{"", "global void *p", "", "unknown"},
		{"#define MEM __global\ntypedef T real;", "MEM real *p", "-D T=double2", "double2"},
		{"#if A\ntypedef float real;\n#else\ntypedef int real;\n#endif", "global real *p", "", "unknown"},
		{"typedef struct { float re, im; } Complex;", "global Complex *p", "", "float"},
		{"#define N 3\nstruct s { char tag[N]; global int *next; float3 at; };", "global struct s *p", "", "32: char 0+3 float 16+12"},
		{"typedef struct { short a; } In;\ntypedef struct { In in[2]; long b; } Out;", "global Out *p", "", "16: short 0+4 long 8+8"},
		{"typedef struct { char a; int b __attribute__((packed)); } S;", "global S *p", "", "unknown"},
		{"typedef struct { char a; int b __attribute__((aligned(16))); } S;", "global S *p", "", "unknown"},
	} {
		element := ElementsOf(command.Kernel{Source: c.before + "\nkernel void k(int n, " + c.parameter + ") {}", Options: c.options, Name: "k", Arguments: 2})[1]
		got := element.Type.Name
		if element.Struct != nil {
			got = fmt.Sprint(element.Struct.size, ":")
			for _, m := range element.Struct.members {
				got += fmt.Sprintf(" %s %d+%d", m.scalar.Name, m.offset, m.length)
			}
		} else if got == "" {
			got = "unknown"
		}
		if got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.before, c.parameter, got, c.want)
		}
	}
}
