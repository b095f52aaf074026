# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 accepts each of these. API, the errors of each call.
version: 1
name: found-invalid-accepted
description: Mistakes in creating an image, in copies and in a map that must be refused.
spec: "$(fault.verb == 'create-image' ? 'Creating Image Objects' : fault.verb != 'map' ? 'Reading, Writing and Copying Buffer Objects' : fault.args.object == 'image' ? 'Mapping Image Objects' : 'Mapping Buffer Objects')"

matrix:
  fault:
    - {name: image-no-height, verb: create-image, error: [INVALID_IMAGE_SIZE, INVALID_IMAGE_DESCRIPTOR], args: {<<: &image {name: image, size: [1, 1], format: RGBA/UNSIGNED_INT8}, size: [1, 0]}}
    - {name: image-use-and-copy, verb: create-image, error: INVALID_VALUE, args: {<<: *image, flags: [USE_HOST_PTR, COPY_HOST_PTR]}}
    - {name: view-allocates, verb: create-image, error: INVALID_VALUE, args: {<<: *image, size: [1], of: buffer, flags: ALLOC_HOST_PTR}}
    - {name: read-no-width, verb: read, error: INVALID_VALUE, args: {from: buffer, region: [0, 1]}}
    - {name: write-no-width, verb: write, error: INVALID_VALUE, args: {to: buffer, region: [0, 1]}}
    - {name: copy-onto-itself, verb: copy, error: MEM_COPY_OVERLAP, args: {from: buffer, to: buffer, offset: 1, size: 13}}
    - {name: invalidate-barred, verb: map, error: INVALID_OPERATION, args: {object: buffer, as: view, access: write-invalidate}}
    - {name: invalidate-barred-image, verb: map, error: INVALID_OPERATION, args: {object: image, as: view, access: write-invalidate}}

steps:
  - create-buffer: {name: buffer, size: 64, flags: "$(fault.verb == 'map' ? 'HOST_READ_ONLY' : nil)", data: "$(fault.verb == 'create-image' ? nil : 1)"}
  - {create-image: {<<: *image, flags: HOST_NO_ACCESS}, if: "$(fault.name == 'invalidate-barred-image')"}
  - {create-image: $fault.args, if: "$(fault.verb == 'create-image')", expect: &error {error: $fault.error}}
  - {read: $fault.args, if: "$(fault.verb == 'read')", expect: *error}
  - {write: $fault.args, if: "$(fault.verb == 'write')", expect: *error}
  - {copy: $fault.args, if: "$(fault.verb == 'copy')", expect: *error}
  - {map: $fault.args, if: "$(fault.verb == 'map')", expect: *error}
