- id: refkeeper-verify
  name: Check references against the scholarly registries
  entry: refkeeper verify --allow-empty
  language: python
  files: (?i)\.(bib|bibtex|ris|ipynb|tex|md|markdown|qmd|rmd)$
  exclude: (^|/)(\.|refs/(exports/|backups/|annotated\.md$))
  require_serial: true
