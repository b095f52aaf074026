# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 answers 0x4003, which is no command's type. API, "Event Objects", clGetEventInfo: the types are
# CL_COMMAND_MARKER and CL_COMMAND_BARRIER.
version: 1
name: found-marker-command-type
description: A marker or a barrier with a wait list has its own command type.
spec: Event Objects

matrix:
  call: [marker, barrier]

steps:
  - {marker: default, id: first}
  - {marker: default, wait-for: first, id: second, if: "$(call == 'marker')"}
  - {barrier: default, wait-for: first, id: second, if: "$(call == 'barrier')"}
  - query: {of: second, name: EVENT_COMMAND_TYPE}
