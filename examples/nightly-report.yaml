# yaml-language-server: $schema=../docs/pipeline.schema.json
#
#   stepwell secrets set SHOP_URL                  # such as https://shop.example.com/api
#   stepwell secrets set CHAT_URL                  # a chat channel's incoming webhook
#   stepwell pipelines apply nightly-report.yaml
#
# For past nights: stepwell pipelines backfill nightly-report --from 2025-01-01 --to 2025-01-31
name: nightly-report
description: Report the sales since the last report, at 02:30 in Berlin
triggers:
  # It fires once even on the nights when Berlin has no 02:30, or two.
  # After downtime, each night that was missed gets a report of its own.
  - { type: cron, schedule: "30 2 * * *", timezone: Europe/Berlin, catchUp: all }

steps:
  # The window comes from the schedule and not the clock, so a late or retried run reports on the same
  # sales. Each begins where the last ended, and the very first takes in all that came before.
  - id: window
    type: set
    values:
      from: "{{trigger.previousAt ?? '1970-01-01T00:00:00Z'}}"
      before: "{{trigger.scheduledAt}}"

  - id: sales
    type: http
    dependsOn: [window]
    url: "{{secrets.SHOP_URL}}/sales"
    query: { from: "{{vars.from}}", before: "{{vars.before}}" }
    retries: 8
    backoff: { type: exponential, delay: 10s, max: 15m }

  - id: post
    type: http
    dependsOn: [sales]
    url: "{{secrets.CHAT_URL}}"
    body:
      text: "{{steps.sales.output.body.orders}} orders from {{vars.from}} until {{vars.before}}"
    retries: 3

output:
  from: "{{vars.from}}"
  before: "{{vars.before}}"
  sales: "{{steps.sales.output.body}}"
