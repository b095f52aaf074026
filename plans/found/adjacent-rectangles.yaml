# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 and 7.1 return CL_MEM_COPY_OVERLAP. API, "Checking for Memory Copy Overlap": spans that end where the other
# starts do not overlap.
version: 1
name: found-adjacent-rectangles
description: A rectangular copy within a buffer succeeds if one side ends where the other starts.
spec: Checking for Memory Copy Overlap

steps:
  - create-buffer: {name: buffer, size: 2, data: {ramp: [1, 1]}}
  - copy: {from: buffer, to: buffer, region: [1, 1], to-origin: [1, 0]}
  - verify: {object: buffer}
