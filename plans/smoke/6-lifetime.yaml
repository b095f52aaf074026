# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: smoke-lifetime
description: References, queries, callbacks, a failed user event, and calls that must be refused.

matrix:
  of: [references, queries, callback, destructor, failed-event, errors]

timeout: 5s

steps:
  - create-buffer: {name: a, size: 4KiB, data: pattern}
  - create-buffer: {name: b, size: 4KiB, data: pattern}
  - if: "$(of == 'references')"
    group:
      - callback: {on: a}
      - retain: a
      - release: a
      - read: {from: a}
  - if: "$(of == 'queries')"
    group:
      - query: {of: a, name: MEM_SIZE}
      - query: {of: a, name: MEM_FLAGS}
  - if: "$(of == 'callback')"
    group:
      - create-event: gate
      - {copy: {from: a, to: b}, sync: enqueue, wait-for: gate, id: copied}
      - callback: {on: copied}
      - set-event: gate
      - wait: [copied]
  - if: "$(of == 'destructor')"
    group:
      - callback: {on: a}
      - {copy: {from: a, to: b}, sync: none}
      - release: a
  - if: "$(of == 'failed-event')"
    group:
      - create-event: gate
      - set-event: {name: gate, status: -1}
      - wait: [gate]
  - if: "$(of == 'errors')"
    group:
      - {read: {from: a, offset: 4092, size: 8}, expect: {error: INVALID_VALUE}}
      - {copy: {from: a, to: a, to-offset: 4, size: 8}, expect: {error: MEM_COPY_OVERLAP}}
  - {read: {from: b}, if: "$(of != 'failed-event')"}
