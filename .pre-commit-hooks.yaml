- id: refkeeper-verify
  name: Check references against the scholarly registries
  entry: refkeeper verify
  language: python
  files: \.(bib|ris)$
  require_serial: true
