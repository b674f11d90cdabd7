version: "2"
linters:
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [cancelled]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: redefines-builtin-id
        - name: unused-parameter
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T" }]
        - name: error-strings
        - name: var-naming
    # Each large library is known to one part of the program. internal/dev/layout checks our own imports.
    depguard:
      rules:
        kong:
          files: ["$all", "!**/internal/command/flags/**"]
          deny: [{ pkg: github.com/alecthomas/kong, desc: only flags reads the tags of commands }]
        lipgloss:
          files: ["$all", "!**/internal/base/terminal/**"]
          deny: [{ pkg: github.com/charmbracelet/lipgloss, desc: only terminal styles text }]
        playwright:
          files: ["$all", "!**/internal/browser/{driver,launch,install}/**", "!$test"]
          deny: [{ pkg: github.com/mxschmitt/playwright-go, desc: only the browser packages know Playwright }]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
