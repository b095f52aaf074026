# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 and Oclgrind never call it. API, "Retaining and Releasing Memory Objects", clSetMemObjectDestructorCallback: the
# callbacks of a memory object are called before it is deleted.
version: 1
name: found-1d-buffer-destructor
description: The destructor callback of a 1d-buffer image is called once the image and its buffer are released.
spec: Retaining and Releasing Memory Objects

timeout: 3s

steps:
  - create-image: {name: image, type: 1d-buffer, size: [4], format: RGBA/UNSIGNED_INT8}
  - callback: {on: image}
