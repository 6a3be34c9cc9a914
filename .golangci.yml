version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
