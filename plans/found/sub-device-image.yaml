# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 fails an assertion, and PoCL 7.1 crashes. API, "Partitioning a Device": sub-devices
# may be used in every way that their parent device can be.
version: 1
name: found-sub-device-image
description: An image can be written in a context of sub-devices.
spec: Partitioning a Device

requires: {sub-devices: 2}

steps:
  - create-image: {name: image, size: [1, 1], format: RGBA/UNSIGNED_INT8}
  - write: {to: image, data: 1}
