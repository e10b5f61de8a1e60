# yaml-language-server: $schema=../docs/pipeline.schema.json
#
# Setting up, on a server whose STEPWELL_PUBLIC_URL the approvers can reach:
#   stepwell secrets set CHAT_URL                       # an incoming webhook that takes {"text"}
#   stepwell secrets set PAYMENTS_TOKEN
#   stepwell tokens create manager --role workflows     # and one named director
name: expense-approval
description: Ask the manager to approve an expense, and the director after two days of silence
inputSchema:
  type: object
  required: [employee, amount, purpose]
  properties:
    employee: { type: string }
    amount: { type: number, exclusiveMinimum: 0 }
    purpose: { type: string }

steps:
  # The link is no credential, so a chat's preview of it decides nothing.
  - id: tell-manager
    type: http
    url: "{{secrets.CHAT_URL}}"
    body: { text: "An expense waits for the manager: {{links.manager}}" }
    retries: 5

  - id: manager
    type: approval
    dependsOn: [tell-manager]
    message: &question "Pay {{input.employee}} {{input.amount}} for {{input.purpose}}?"
    approvers: [manager]
    timeout: 2d
    onError: continue # Silence and a no both fail the step. The next two tell them apart.

  - id: refused
    type: fail
    dependsOn: [manager]
    condition: "{{steps.manager.status}} == 'failed' and not {{steps.manager.timedOut}}"
    message: "{{steps.manager.error}}"

  - id: tell-director
    type: http
    dependsOn: [manager]
    condition: "{{steps.manager.timedOut}}"
    url: "{{secrets.CHAT_URL}}"
    body: { text: "The manager did not answer, so an expense waits for the director: {{links.director}}" }
    retries: 5

  - id: director
    type: approval
    dependsOn: [tell-director]
    message: *question
    approvers: [director]
    timeout: 7d # Silence or a no then fails the run.

  - id: pay
    type: http
    dependsOn: [manager, director]
    join: any # Whichever of them said yes.
    url: https://payments.example.com/payouts
    headers: { Authorization: "Bearer {{secrets.PAYMENTS_TOKEN}}" }
    body:
      to: "{{input.employee}}"
      amount: "{{input.amount}}"
      approvedBy: "{{steps.manager.output.by ?? steps.director.output.by}}"
    retries: 5 # Every attempt has the same Idempotency-Key header.

output:
  approvedBy: "{{steps.manager.output.by ?? steps.director.output.by}}"
