# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/pocl/pocl/issues/1430
version: 1
name: callback-on-error
description: Is a user event's callback called when the event is set to an error? Here another callback sets it.
spec: Event Objects

timeout: 3s

steps:
  - create-event: trigger
  - create-event: second
  - callback: {on: second}
  - callback:
      on: trigger
      do:
        - set-event: {name: second, status: OUT_OF_RESOURCES}
  - set-event: trigger
