# yaml-language-server: $schema=../docs/pipeline.schema.json
#
#   stepwell secrets set CRM_URL       # such as https://crm.example.com/v1
#   stepwell secrets set CRM_TOKEN
#   stepwell run api-sync.yaml
#
# The API answers {"contacts": [{"id": ...}], "next": a cursor or null}.
name: api-sync
description: Copy every contact of a paginated API into the records collection "contacts"
steps:
  # Each pass is durable, so after a crash only the page in flight is fetched again.
  - id: pages
    type: loop
    until: "{{previous.next}} == null"
    steps:
      - id: fetch
        type: http
        url: "{{secrets.CRM_URL}}/contacts"
        headers: { Authorization: "Bearer {{secrets.CRM_TOKEN}}" }
        # A null is left out, so the first request has no cursor.
        query: { limit: 100, cursor: "{{previous.next ?? null}}" }
        # A Retry-After is waited for, even across a restart. A 401 is not listed, so it fails at once.
        retries: 8
        retryOn: [429, 500, 502, 503, 504]
        backoff: { type: exponential, delay: 500ms, max: 5m, jitter: true }

      - id: keep
        type: map
        dependsOn: [fetch]
        items: "{{steps.fetch.output.body.contacts}}"
        concurrency: 100
        steps:
          - id: save
            type: plugin
            target: records/update
            params: { collection: contacts, id: "{{item.id}}", fields: "{{item}}", upsert: true }
        output: "{{item.id}}"
    output:
      next: "{{steps.fetch.output.body.next ?? null}}"
      lastPage: "{{index}}"

output:
  lastPage: "{{steps.pages.output.lastPage}}"
