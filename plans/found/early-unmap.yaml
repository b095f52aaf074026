# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 completes the unmap while the read is still running. API, "Host-Side and Device-Side Commands": a command
# comes after those before it in an in-order queue, and after those in its wait list.
version: 1
name: found-early-unmap
description: The unmap of a USE_HOST_PTR image waits for the commands ahead of it.
spec: Host-Side and Device-Side Commands

loops: 200

setup:
  - create-buffer: {name: buffer, size: 9001, data: pattern}
  - create-image: {name: image, size: [24, 10], format: RGBA/UNSIGNED_INT8, flags: USE_HOST_PTR, data: pattern}

steps:
  - map: {object: image, as: view, access: read}
  - {read: {from: buffer}, sync: none, id: fetched}
  - {unmap: view, wait-for: fetched}
