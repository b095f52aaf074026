# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: programs-printf
description: A kernel's printf formats scalars, vectors and strings, and every work-item's line arrives by the end of the launch.
spec: C, printf

matrix:
  launch:
    - {name: scalars, items: 1, prints: "-42|   42|42   |0x2a|052|4294967254|*|text|te|100%\n1.50|1.500000e+00|1.5\n"}
    - {name: vectors, items: 1, prints: "42,43,44,45|2a,2b|1.5,3.0,4.5,6.0\n"}
    - {name: items, items: 4, prints: "item 0 of 42\nitem 1 of 42\nitem 2 of 42\nitem 3 of 42\n"}

requires:
  opencl: "1.2"

steps:
  - kernel:
      source: |
        kernel void scalars(int n, float x) {
            printf("%d|%5d|%-5d|%#x|%#o|%u|%c|%s|%.2s|100%%\n", -n, n, n, n, n, (uint)-n, n, "text", "text");
            printf("%.2f|%e|%g\n", x, x, x);
        }
        kernel void vectors(int n, float x) {
            printf("%v4hld|%v2hhx|%.1v4hlf\n", n + (int4)(0, 1, 2, 3), (uchar2)(n, n + 1), x * (float4)(1, 2, 3, 4));
        }
        kernel void items(int n, float x) { printf("item %d of %d\n", (int)get_global_id(0), n); }
      name: $launch.name
      args: [{type: int, value: 42}, {type: float, value: 1.5}]
      global: $launch.items
      prints: $launch.prints
