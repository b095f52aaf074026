# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 completes the unmap at once, as in early-unmap, and gives it the time 0. API, "Host-Side and Device-Side
# Commands": a command comes after those before it in an in-order queue.
version: 1
name: found-early-svm-unmap
description: The unmap of SVM that was mapped for reading ends after the commands ahead of it.
spec: Host-Side and Device-Side Commands

loops: 200

matrix:
  seen_by: [data, times]

setup:
  - create-svm: {name: memory, size: 16KiB, data: {ramp: [1, 1]}}

steps:
  - {map: {object: memory, as: view, access: read}, id: mapped}
  - {read: {from: memory}, sync: none, if: "$(seen_by == 'data')"}
  - {unmap: view, id: unmapped}
  - {timestamps: [mapped, unmapped], if: "$(seen_by == 'times')"}
