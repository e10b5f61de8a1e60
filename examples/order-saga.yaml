# yaml-language-server: $schema=../docs/pipeline.schema.json
#
#   stepwell secrets set SHOP_URL      # such as https://shop.example.com/api
#   stepwell run order-saga.yaml --input '{"order": "A-1001", "sku": "kettle", "cents": 2500}'
#
# Each thing is named by the run's id, and not by an id in the reply: a charge that timed out or got a 500
# has no id, and must be refunded all the same. The services should refuse a request that arrives after its undo.
name: order-saga
description: Reserve, charge and ship an order, or else undo whatever was done
inputSchema:
  type: object
  required: [order, sku, cents]
  properties:
    order: { type: string }
    sku: { type: string }
    cents: { type: integer, minimum: 1 }

options:
  concurrencyKey: "{{input.order}}" # Different orders run side by side.

steps:
  - id: reserve
    type: http
    method: PUT
    url: "{{secrets.SHOP_URL}}/reservations/{{run.id}}"
    body: { sku: "{{input.sku}}" }
    retries: 2
    retryOn: [429, 500, 502, 503, 504]
    undo:
      type: http
      method: DELETE
      url: "{{secrets.SHOP_URL}}/reservations/{{run.id}}"
      acceptStatus: [404] # It never happened, or is undone already.
      retries: 20
      backoff: { type: exponential, max: 10m }

  - id: charge
    type: http
    dependsOn: [reserve]
    method: PUT
    url: "{{secrets.SHOP_URL}}/charges/{{run.id}}"
    body: { order: "{{input.order}}", cents: "{{input.cents}}" }
    timeout: 60
    retries: 2
    retryOn: [429, 500, 502, 503, 504] # A declined card is not tried again.
    undo:
      type: http
      method: DELETE
      url: "{{secrets.SHOP_URL}}/charges/{{run.id}}"
      acceptStatus: [404]
      retries: 20
      backoff: { type: exponential, max: 10m }

  # The last step needs an undo too: it may go through, and its reply be lost.
  - id: ship
    type: http
    dependsOn: [charge]
    method: PUT
    url: "{{secrets.SHOP_URL}}/shipments/{{run.id}}"
    body: { order: "{{input.order}}", sku: "{{input.sku}}" }
    retries: 2
    retryOn: [429, 500, 502, 503, 504]
    undo:
      type: http
      method: DELETE
      url: "{{secrets.SHOP_URL}}/shipments/{{run.id}}"
      acceptStatus: [404]
      retries: 20
      backoff: { type: exponential, max: 10m }

output:
  shipment: "{{steps.ship.output.body}}"
