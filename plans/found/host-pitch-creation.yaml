# yaml-language-server: $schema=../../schema/plan.schema.json
# Oclgrind 21.10 takes the rows as tightly packed. API, "Image Descriptor": the row pitch is that of the host memory.
version: 1
name: found-host-pitch-creation
description: In the host memory of a new image, the rows lie a row pitch apart.
spec: Image Descriptor

matrix:
  flag: [COPY_HOST_PTR, USE_HOST_PTR]

steps:
  - create-image: {name: image, size: [1, 2], format: RGBA/UNSIGNED_INT8, flags: $flag, pitch: 8, data: {ramp: [1, 1]}}
  - verify: {object: image}
