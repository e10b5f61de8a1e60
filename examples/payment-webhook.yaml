# yaml-language-server: $schema=../docs/pipeline.schema.json
#
#   stepwell secrets set STRIPE_WEBHOOK_SECRET     # the endpoint's whsec_...
#   stepwell secrets set SHOP_URL                  # such as https://shop.example.com/api
#   stepwell pipelines apply payment-webhook.yaml
#
# Then point Stripe at https://stepwell.example.com/api/webhooks/payment-webhook
name: payment-webhook
description: Take Stripe's payment events, each once, and in turn for each customer
triggers:
  # A forgery gets 401 and no run. Copies of an event share its id, and so one run.
  - type: webhook
    verify: stripe
    secret: "{{secrets.STRIPE_WEBHOOK_SECRET}}"

options:
  # One customer's events run one at a time, as they arrived. Other customers do not wait for them.
  concurrencyKey: "{{trigger.body.data.object.customer ?? trigger.body.id}}"

steps:
  - id: fulfil
    type: http
    condition: "{{trigger.body.type}} == 'payment_intent.succeeded'"
    url: "{{secrets.SHOP_URL}}/fulfilments"
    body:
      payment: "{{trigger.body.data.object.id}}"
      customer: "{{trigger.body.data.object.customer ?? null}}"
      amount: "{{trigger.body.data.object.amount_received}}"
    # Every attempt carries the same Idempotency-Key, so the shop can tell a retry from a new order.
    retries: 10
    retryOn: [429, 500, 502, 503, 504]
    backoff: { type: exponential, delay: 2s, max: 10m }

  - id: note
    type: plugin
    target: records/update
    dependsOn: [fulfil]
    params:
      collection: payments
      id: "{{trigger.body.data.object.id}}"
      fields: { status: fulfilled, event: "{{trigger.body.id}}" }
      upsert: true
