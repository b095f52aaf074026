# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/intel/compute-runtime/issues/536
version: 1
name: percent-in-printf
description: In a SPIR-V kernel, printf turns %% into one percent sign, and does not take it for a conversion.

setup:
  - build: {name: module, il: "bundled:scenarios/25-percent-in-printf.spv"}

steps:
  - kernel: {program: module, name: percent, global: 1, prints: "%\n50% of 8\n%s\n"}
