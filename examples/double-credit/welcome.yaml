# yaml-language-server: $schema=../../docs/pipeline.schema.json
name: welcome
description: Give a new customer 100 points. It has a fault, which a drill finds
steps:
  - id: open
    type: plugin
    target: points/open_account
    params: { customer: "{{input.customer}}" }

  - id: credit
    type: plugin
    dependsOn: [open]
    target: points/credit # With points/credit_once, the drill passes.
    params: { customer: "{{input.customer}}", amount: 100 }

output:
  balance: "{{steps.credit.output}}"
