# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: lifetime-references
description: Does an object, a queue or an event live until its last reference and its last command are gone?

matrix:
  retained: [false, true]
  released: [parent, view, source, queue, event]

loops: 3
timeout: 10s

steps:
  - create-queue: {name: queue}
  - create-buffer: {name: parent, size: 1MiB, data: pattern}
  - create-buffer: {name: view, of: parent, offset: 512KiB}
  - create-buffer: {name: source, size: 512KiB, data: pattern}
  - {copy: {from: source, to: view}, queue: queue, sync: enqueue, id: event}
  # Releasing a queue flushes it, so only that case needs no flush.
  - {flush: queue, if: "$(released != 'queue' or retained)"}
  - {marker: default, sync: none, wait-for: event, if: "$(released == 'event' and not retained)"}

  # A reference that is taken and given back changes nothing. Without one, the release is the last.
  - {retain: $released, repeat: 2, if: $retained}
  - {release: $released, repeat: "$(retained ? 2 : 1)"}

  - {marker: default, wait-for: "$(released == 'event' and not retained ? nil : 'event')"}
  - verify: {object: "$(released == 'parent' or retained ? 'view' : 'parent')"}
