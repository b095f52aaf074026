# Takes references of every kind, and asks every query.
loops: 2
params:
  memory: [MEM_TYPE, MEM_FLAGS, MEM_SIZE, MEM_HOST_PTR, MEM_MAP_COUNT, MEM_REFERENCE_COUNT, MEM_CONTEXT, MEM_ASSOCIATED_MEMOBJECT, MEM_OFFSET]
  pixels: [IMAGE_FORMAT, IMAGE_ELEMENT_SIZE, IMAGE_ROW_PITCH, IMAGE_SLICE_PITCH, IMAGE_WIDTH, IMAGE_HEIGHT, IMAGE_DEPTH,
           IMAGE_ARRAY_SIZE, IMAGE_BUFFER, IMAGE_NUM_MIP_LEVELS, IMAGE_NUM_SAMPLES]
  queues: [QUEUE_CONTEXT, QUEUE_DEVICE, QUEUE_REFERENCE_COUNT, QUEUE_PROPERTIES]
  events: [EVENT_COMMAND_QUEUE, EVENT_COMMAND_TYPE, EVENT_REFERENCE_COUNT, EVENT_COMMAND_EXECUTION_STATUS, EVENT_CONTEXT]
  programs: [PROGRAM_REFERENCE_COUNT, PROGRAM_CONTEXT, PROGRAM_NUM_DEVICES, PROGRAM_SOURCE, PROGRAM_BUILD_STATUS,
             PROGRAM_BUILD_OPTIONS, PROGRAM_BUILD_LOG, PROGRAM_BINARY_TYPE]
setup:
  - create-queue: {name: q}
  - create-buffer: {name: a, size: 8KiB, flags: [READ_ONLY, USE_HOST_PTR], data: pattern}
  - create-buffer: {name: v, of: a, offset: 4KiB}
  - create-buffer: {name: b, size: 8KiB}
  - create-image: {name: layers, type: 2d-array, size: [5, 3, 2], format: RGBA/UNSIGNED_INT8}
  - build: {name: p, source: "kernel void f() {} kernel void g() {}"}
  - retain: p
  - {query: {of: v, name: "$(memory[i])"}, repeat: "$(len(memory))"}
  - {query: {of: layers, name: "$(memory[i])"}, repeat: "$(len(memory))"}
  - {query: {of: layers, name: "$(pixels[i])"}, repeat: "$(len(pixels))"}
  - {query: {of: default, name: "$(queues[i])"}, repeat: "$(len(queues))"}
  - {query: {of: p, name: "$(programs[i])"}, repeat: "$(len(programs))"}
  - query: {of: p, name: PROGRAM_NUM_KERNELS, want: 2}
  - query: {of: p, name: PROGRAM_KERNEL_NAMES, want: [g, f]}
  - query: {of: layers, name: IMAGE_FORMAT, want: RGBA/UNSIGNED_INT8}
  - query: {of: layers, name: CL_MEM_TYPE, want: CL_MEM_OBJECT_IMAGE2D_ARRAY}
  - query: {of: a, name: MEM_FLAGS, want: CL_MEM_READ_ONLY | USE_HOST_PTR}
steps:
  - retain: b
  - retain: q
  - {copy: {from: a, to: b}, sync: enqueue, id: copied}
  - retain: copied
  - query: {of: copied, name: EVENT_COMMAND_EXECUTION_STATUS}
  - flush: default
  - {marker: q, wait-for: copied}
  - {query: {of: copied, name: "$(events[i])"}, repeat: "$(len(events))"}
  - release: b
  - query: {of: b, name: MEM_SIZE, want: 8KiB}
  - {read: {from: b}, sync: enqueue, id: copied}
  - wait: copied
  - create-event: user
  - retain: user
  - {query: {of: user, name: "$(events[i])"}, repeat: "$(len(events))"}
  - release: user
