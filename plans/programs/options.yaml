# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: programs-options
description: The compiler takes the standard options, and those that show in a program's results have their effect.
spec: Compiler Options

matrix:
  option:
    # The kernel writes VALUE, whether math is relaxed, and whether 0.1 is a float.
    - {name: macros, text: "-cl-std=CL1.2 -D VALUE=6*7 -cl-opt-disable -cl-single-precision-constant -w", want: [42, 0, 1]}
    - {name: math, text: "-D VALUE -cl-fast-relaxed-math -cl-mad-enable -cl-denorms-are-zero -cl-single-precision-constant -Werror", want: [1, 1, 1]}

setup:
  - create-buffer: {name: out, size: 12, data: pattern}

steps:
  - build:
      name: program
      options: $option.text
      source: |
        kernel void report(global int *out) {
            out[0] = VALUE;
        #ifdef __FAST_RELAXED_MATH__
            out[1] = 1;
        #else
            out[1] = 0;
        #endif
            out[2] = sizeof(0.1) == sizeof(float);
        }
  - kernel: {program: program, args: [out], global: 1}
  - read: {from: out, want: {type: int, values: $option.want}}
