# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/intel/compute-runtime/issues/927
version: 1
name: exit-after-release
description: Does the process end after it has run a kernel and released everything? One driver hung in its destructors, but only after such a clean release.

matrix:
  release: [true, false]

cleanup: $release
timeout: 10s

setup:
  - build: {name: program, source: "kernel void mark(global int *out) { out[get_global_id(0)] = 1; }"}
  - create-buffer: {name: out, size: 4KiB}

steps:
  - kernel: {program: program, name: mark, args: [out], global: [1024]}
  - read: {from: out, want: {value: 1, type: int}}
