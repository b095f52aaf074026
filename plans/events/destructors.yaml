# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: events-destructors
description: An object's destructor callbacks are called once each, and only when nothing holds the object any more.
spec: Retaining and Releasing Memory Objects

matrix:
  holder: [nothing, command, sub-buffer]

timeout: 5s

steps:
  - create-buffer: {name: a, size: 4KiB, data: pattern}
  - create-buffer: {name: b, size: 4KiB}
  - {callback: {on: a}, repeat: 2}
  - {create-buffer: {name: part, of: a, size: 1KiB}, if: "$(holder == 'sub-buffer')"}
  - {copy: {from: a, to: b}, sync: none, id: copy}
  - {wait: [copy], if: "$(holder != 'command')"}
  - release: a
  - {read: {from: part}, if: "$(holder == 'sub-buffer')"}
  - read: {from: b}
