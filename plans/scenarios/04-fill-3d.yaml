# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/FAST-Imaging/FAST/issues/63
version: 1
name: fill-3d
description: Filling a 3D float image reaches every texel, and does not crash.
spec: Filling Image Objects

params:
  size: [128, 128, 64]

loops: 200

setup:
  - create-image: {name: volume, size: $size, format: R/FLOAT}

steps:
  - write: {to: volume}   # so that a fill that does nothing shows
  - fill: {to: volume, data: {value: 0.5}}
  - read: {from: volume}
