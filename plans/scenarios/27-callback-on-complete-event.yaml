# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/ROCm/rocm-systems/issues/1345
version: 1
name: callback-on-complete-event
description: Is a callback on an event that is complete already called, and may it release that event?
spec: Event Objects

timeout: 3s
loops: 20

steps:
  - create-event: trigger
  - create-event: done
  - set-event: trigger
  - callback:
      on: trigger
      do:
        - set-event: done
        - release: trigger
  - wait: [done]
