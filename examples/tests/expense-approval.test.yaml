description: The director is asked once the manager has been silent for two days
pipeline: ../expense-approval.yaml
input: { employee: Ada, amount: 120, purpose: a keyboard }

mocks:
  tell-manager: {}
  tell-director: {}
  pay: {}

approvals:
  - { step: director, after: 5d }

expect:
  output: { approvedBy: director }
  steps: { manager: failed, refused: skipped }
  calls:
    pay: [{ body: { to: Ada, amount: 120 } }]
  elapsed: 7d
