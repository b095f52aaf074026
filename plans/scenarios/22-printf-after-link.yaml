# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/ROCm/legacy-rocm-build/issues/4028
version: 1
name: printf-after-link
description: Two programs that both call printf are linked, and each kernel prints with its own format.
spec: C, printf

setup:
  - build: {name: first, compile-only: true, source: 'kernel void greet() { printf("hello from %d\n", (int)get_global_id(0)); }'}
  - build: {name: second, compile-only: true, source: 'kernel void part() { printf("%d says goodbye\n", (int)get_global_id(0)); }'}
  - build: {name: both, link: [first, second]}

steps:
  - kernel: {program: both, name: greet, global: 2, prints: "hello from 0\nhello from 1\n"}
  - kernel: {program: both, name: part, global: 2, prints: "0 says goodbye\n1 says goodbye\n"}
