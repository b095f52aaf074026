version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, gocritic, gocyclo, misspell, nilerr, unconvert, unparam, usetesting]
  settings:
    # Imports run one way: steps -> verbs -> lower -> model -> command, and driver or export -> call -> command.
    # plan, device and report lie below them all. The compiler refuses the reverse of an import that exists,
    # and these rules refuse the short cuts.
    depguard:
      rules:
        # These know nothing of steps.
        foundations:
          files: ["**/plan/**", "**/device/**", "**/report/**", "!$test"]
          deny:
            - {pkg: github.com/clplan/clplan/steps, desc: steps lies above}
        # A plan is lowered and judged without a driver.
        lowering:
          files: ["**/steps/internal/syntax/*.go", "**/steps/internal/verbs/*.go", "**/steps/internal/lower/*.go", "**/steps/internal/model/*.go", "**/steps/internal/command/*.go", "!$test"]
          deny:
            - {pkg: github.com/clplan/clplan/steps/internal/call, desc: emit a command instead}
            - {pkg: github.com/clplan/clplan/steps/internal/driver, desc: emit a command instead}
            - {pkg: github.com/clplan/clplan/steps/internal/export, desc: emit a command instead}
        # What consumes commands sees only the commands.
        backends:
          files: ["**/steps/internal/call/*.go", "**/steps/internal/driver/*.go", "**/steps/internal/export/*.go", "**/steps/internal/diagnose/*.go", "**/steps/internal/record/*.go", "!$test"]
          deny:
            - {pkg: github.com/clplan/clplan/steps/internal/syntax, desc: put what you need in the command}
            - {pkg: github.com/clplan/clplan/steps/internal/verbs, desc: put what you need in the command}
            - {pkg: github.com/clplan/clplan/steps/internal/lower, desc: put what you need in the command}
            - {pkg: github.com/clplan/clplan/steps/internal/model, desc: put what you need in the command}
        # Only a Session uses the driver.
        driver:
          files: ["**/steps/internal/**", "!$test"]
          deny:
            - {pkg: github.com/clplan/clplan/steps/internal/driver, desc: go through steps.Session}
        # Only device binds OpenCL. driver and worker call the C library.
        foreign-calls:
          files: ["$all", "!**/device/**", "!**/steps/internal/driver/**", "!**/cmd/clplan/internal/worker/**", "!$test"]
          deny:
            - {pkg: github.com/ebitengine/purego, desc: add the binding to device}
    forbidigo:
      forbid: [{pattern: ^device\.Open$, msg: only steps/internal/driver makes OpenCL calls on a context}]
    errcheck:
      # Nothing can be done about a failed write to the terminal.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocyclo:
      min-complexity: 25
  exclusions:
    rules:
      # The worker opens a context too, to ask what a device offers.
      - {path: ^steps/internal/driver/|/worker/serve\.go$|_test\.go$, linters: [forbidigo]}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
