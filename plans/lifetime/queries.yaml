# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: lifetime-queries
description: Do buffers, images, queues and events say truly what they are, and what they were made from?

matrix:
  of: [buffer, view, image, queue, event, user-event]

params:
  memory: [MEM_TYPE, MEM_FLAGS, MEM_HOST_PTR, MEM_CONTEXT, MEM_ASSOCIATED_MEMOBJECT, MEM_OFFSET, MEM_SIZE]
  pixels: [IMAGE_FORMAT, IMAGE_ELEMENT_SIZE, IMAGE_WIDTH, IMAGE_HEIGHT, IMAGE_DEPTH, IMAGE_ARRAY_SIZE, IMAGE_BUFFER]
  queues: [QUEUE_CONTEXT, QUEUE_DEVICE, QUEUE_PROPERTIES]
  events: [EVENT_COMMAND_QUEUE, EVENT_COMMAND_TYPE, EVENT_COMMAND_EXECUTION_STATUS, EVENT_CONTEXT]

setup:
  - create-queue: {name: queue}
  - create-buffer: {name: buffer, size: 128KiB, flags: [READ_ONLY, USE_HOST_PTR], data: pattern}
  - create-buffer: {name: view, of: buffer, offset: 64KiB}
  - {create-image: {name: image, size: [31, 7], format: RGBA/UNSIGNED_INT8, flags: WRITE_ONLY}, if: "$(of == 'image')"}
  - {read: {from: buffer}, queue: queue, id: event}
  - {create-event: user-event, if: "$(of == 'user-event')"}

steps:
  - {query: {of: $of, name: "$(memory[i])"}, repeat: "$(len(memory))", if: "$(of in ['buffer', 'view', 'image'])"}
  - {query: {of: $of, name: "$(pixels[i])"}, repeat: "$(len(pixels))", if: "$(of == 'image')"}
  - {query: {of: $of, name: "$(queues[i])"}, repeat: "$(len(queues))", if: "$(of == 'queue')"}
  - {query: {of: $of, name: "$(events[i])"}, repeat: "$(len(events))", if: "$(of endsWith 'event')"}
