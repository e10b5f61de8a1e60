#   stepwell test order-saga.test.yaml
#   stepwell drill order-saga.test.yaml
description: An order is shipped, although the first charge meets an outage
pipeline: ../order-saga.yaml
input: { order: A-1001, sku: kettle, cents: 2500 }

mocks:
  reserve: { output: { status: 201 } }
  charge: # By attempt.
    - output: { status: 503, headers: { Retry-After: 30 } }
    - output: { status: 201 }
  ship: { output: { body: { tracking: T-7 } } }

expect:
  output: { shipment: { tracking: T-7 } }
  steps:
    charge: { attempts: 2 }
  calls:
    ship: [{ method: PUT, body: { order: A-1001, sku: kettle } }]
  elapsedAtLeast: 30s
