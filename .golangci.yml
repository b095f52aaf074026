version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, gocyclo, misspell, nilerr, unconvert, unparam, usetesting]
  settings:
    errcheck:
      # Nothing can be done about a failed write to the terminal.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocyclo:
      min-complexity: 25
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
