# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/pocl/pocl/issues/1431
version: 1
name: callback-releases-its-event
description: May a callback release the last reference to its own user event, while the host is still setting that?
spec: Event Objects

timeout: 3s
loops: 20

steps:
  - create-event: trigger
  - create-event: done
  - callback:
      on: trigger
      do:
        - set-event: done
        - release: trigger
  - set-event: trigger
  - wait: [done]
