# yaml-language-server: $schema=../../schema/plan.schema.json
# Where a call meets the conditions of several errors, a driver may give any of them (API, "Error Codes").
# OpenCL does not say what a log holds. But an #error must give a diagnostic with its words (C99, 6.10.5).
version: 1
name: programs-errors
description: The errors that building, compiling and linking must give.
spec: Program Objects

matrix:
  fault:
    - {name: build, error: BUILD_PROGRAM_FAILURE, args: {name: x, source: "#error stop here\n", log: stop here}}
    - {name: compile, error: COMPILE_PROGRAM_FAILURE, args: {name: x, source: "#error stop here\n", log: stop here, compile-only: true}}
    - {name: build-option, error: [INVALID_BUILD_OPTIONS, BUILD_PROGRAM_FAILURE], args: {name: x, source: "kernel void k() {}", options: -cl-no-such-option}}
    - {name: compile-option, error: [INVALID_COMPILER_OPTIONS, COMPILE_PROGRAM_FAILURE], args: {name: x, source: "kernel void k() {}", options: -cl-no-such-option, compile-only: true}}
    - {name: link-undefined, error: LINK_PROGRAM_FAILURE, args: {name: x, link: [part]}}
    - {name: not-a-binary, error: [INVALID_BINARY, BUILD_PROGRAM_FAILURE], args: {name: x, binary: "bundled:programs/errors.yaml"}}
    - {name: link-nothing, error: [INVALID_VALUE, LINK_PROGRAM_FAILURE], args: {name: x, link: []}}

setup:
  - build: {name: part, compile-only: true, source: "int absent(void); kernel void k(global int *out) { *out = absent(); }"}
    if: "$(fault.name == 'link-undefined')"

steps:
  - {build: $fault.args, expect: {error: $fault.error}}
