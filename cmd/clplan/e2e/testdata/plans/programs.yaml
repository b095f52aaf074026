# Every form of build but those from files, and prints. The tracing layer follows sources that hold the word "traced".
loops: 3
setup:
  - create-buffer: {name: out, size: 16}
  - build:
      name: part
      compile-only: true
      headers: {twice.h: "int twice(int); // traced, for $5 or $$"}
      source: "#include <twice.h>\nint twice(int x) { return 2 * x; } // traced"
  - build:
      name: main
      compile-only: true
      defines: {START: 1}
      source: |
        int twice(int); // traced
        kernel void k(global int *out) {
            int i = get_global_id(0);
            out[i] = START + twice(i);
            printf("item %d\n", i);
        }
  - build: {name: linked, link: [part, main]}
  - release: part
steps:
  - build: {name: loaded, binary-of: linked}
  - kernel: {program: loaded, args: [out], global: 4, prints: "item 3\nitem 1\nitem 2\nitem 0\n"}
    sync: none
  - release: loaded
  - read: {from: out, want: {type: int, ramp: [1, 2]}}
teardown:
  - build: {name: bad, headers: {stop.h: "#error no-go [x]"}, source: "#include \"stop.h\" // traced", log: '(?im)^.*NO[-_]go \[\w{1,2}\]$'}
    expect: {error: BUILD_PROGRAM_FAILURE}
