# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/pocl/pocl/issues/1747
version: 1
name: barrier-in-branch
description: In a SPIR-V kernel, a work-item's index survives a barrier inside a branch that all work-items take.

setup:
  - create-buffer: {name: out, size: 16, data: pattern}
  - build: {name: module, il: "bundled:scenarios/23-barrier-in-branch.spv"}

steps:
  - kernel: {program: module, name: mark, args: [out, {type: long, value: 2}], global: 2, local: 2}
  - read: {from: out, want: {type: long, values: [1, 2]}}
