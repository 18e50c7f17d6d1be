version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      ignore-rules: [cancelled]
    staticcheck:
      # Error messages are whole sentences that a person or a model reads.
      checks: [all, -ST1005, -ST1000, -QF1008]
formatters:
  enable: [gofmt]
