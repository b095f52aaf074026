package kernelsource

import "testing"

func TestWithoutUnusedFunctions(t *testing.T) {
	const k = "kernel void k() { used(); }"
	for _, c := range []struct{ name, source, options, want string }{
		{"a chain", "int deep() { return 1; }\nint used() { return deep(); }\n// Not used.\nint idle() { return 2; }\n" + k, "", "int deep() { return 1; }\nint used() { return deep(); }\n" + k},
		{"another kernel and its helper", "int h() { return '}'; }\nkernel __attribute__((reqd_work_group_size(1, 1, 1))) void other() { h(); }\n" + k, "", k},
		{"named in a macro", "#define used f\nvoid f() {}\n" + k, "", "#define used f\nvoid f() {}\n" + k},
		{"named in an option", "void f() {}\n" + k, "-Dused=f", "void f() {}\n" + k},
		{"defines a macro", "void f() {\n#define N 1\n}\n" + k, "", "void f() {\n#define N 1\n}\n" + k},
		{"after a directive", "#if A\nvoid f() {}\n#endif\n" + k, "", "#if A\n#endif\n" + k},
		{"no function", "constant int t[] = {1};\nstruct s { int a; };\n" + k, "", "constant int t[] = {1};\nstruct s { int a; };\n" + k},
		{"braces that do not pair up", "#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n}\n" + k, "", "#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n}\n" + k},
	} {
		got := WithoutUnusedFunctions(c.source, c.options, "k")
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMayRemember(t *testing.T) {
	for source, want := range map[string]bool{
		"int count;\nkernel void k() { count++; }":                                            true,
		"global int t[2] = {1, 2};\nkernel void k() {}":                                       true,
		"kernel void k() { static global int count = 0; }":                                    true,
		"typedef struct { int a; } S;\nconstant int c = 1;\nint f(int);\nstatic void g() { }": false,
	} {
		if MayRemember(source, "-cl-std=CL2.0") != want || MayRemember(source, "-cl-std=CL1.2") {
			t.Errorf("%q: want %v, and only from OpenCL C 2.0 on", source, want)
		}
	}
}
