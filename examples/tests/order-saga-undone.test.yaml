description: An order that cannot be shipped is refunded and released
pipeline: ../order-saga.yaml
input: { order: A-1001, sku: kettle, cents: 2500 }

mocks:
  reserve: { output: { status: 201 } }
  charge: { output: { status: 201 } }
  ship: { output: { status: 422, body: no such address } }
  reserve:undo: { output: { status: 204 } }
  charge:undo: { output: { status: 204 } }
  ship:undo: { output: { status: 404 } } # Only after a crash, which leaves the shipment in doubt.

expect:
  status: failed
  error: "HTTP 422: no such address"
  calls: { reserve:undo: 1, charge:undo: 1, ship:undo: 0 }
