# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/kpet/clvk/issues/709
version: 1
name: offset-copy
description: An odd region lands at an odd origin, every time, and nothing else changes.
spec: Reading, Writing and Copying Image Objects

loops: 1000

setup:
  - create-image: {name: source, size: [256, 256], format: RGBA/UNORM_INT8}
  - create-image: {name: target, size: [256, 256], format: RGBA/UNORM_INT8}

steps:
  - write: {to: source}
  - write: {to: target}
  - copy: {from: source, to: target, from-origin: [17, 9], to-origin: [101, 64], region: [33, 30]}
  - read: {from: target}
