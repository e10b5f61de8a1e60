# yaml-language-server: $schema=../docs/pipeline.schema.json
name: backup
description: Zip a folder, check the archive, and ask before deleting the older ones
steps:
  - id: scan
    type: plugin
    target: files/scan
    params: { folder: "{{input.folder}}" }
    timeout: 600

  - id: pack
    type: plugin
    target: archives/pack
    dependsOn: [scan]
    params: { folder: "{{input.folder}}", found: "{{steps.scan.output}}", to: "{{input.to}}" }
    timeout: 3600
    retries: 2

  - id: verify
    type: plugin
    target: archives/verify
    dependsOn: [pack]
    params: { archive: "{{steps.pack.output.path}}" }
    timeout: 3600

  - id: older
    type: plugin
    target: archives/older
    dependsOn: [verify]
    params: { archive: "{{steps.pack.output.path}}" }

  - id: approve
    type: signal
    name: delete-older
    description: 'Answer with {"ok": true}. Any other answer, or a day of silence, keeps them.'
    dependsOn: [older]
    condition: "{{steps.older.output}}"
    timeout: 86400
    onError: continue

  - id: delete
    type: plugin
    target: archives/delete
    dependsOn: [approve]
    condition: "{{steps.approve.output.ok}} == true"
    params: { paths: "{{steps.older.output}}" }

output:
  archive: "{{steps.pack.output.path}}"
  files: "{{steps.verify.output}}"
  deleted: "{{steps.delete.output}}"
