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
    # Imports run one way: interfaces → command → actions → wait → state → session → page.
    depguard:
      rules:
        libraries:
          files: ["$all", "!**/internal/frontend/argv/**", "!**/internal/frontend/terminal/**"]
          deny:
            - { pkg: github.com/alecthomas/kong, desc: only argv parses command lines }
            - { pkg: github.com/charmbracelet/lipgloss, desc: only terminal styles text }
        playwright:
          files: ["$all", "!**/session/*.go", "!**/internal/browser/install/**", "!$test"]
          deny:
            - { pkg: github.com/mxschmitt/playwright-go, desc: only session drives the browser }
        core:
          files: ["**/actions/*.go", "**/wait/*.go", "**/state/*.go", "**/session/**/*.go", "**/session/*.go", "**/internal/page/*.go"]
          deny:
            - { pkg: agent-browser/internal/command, desc: the core knows nothing of commands }
        command:
          files: ["**/internal/command/*.go", "!$test"]
          deny:
            - { pkg: agent-browser/internal/frontend/daemon, desc: commands know nothing of their interfaces }
            - { pkg: agent-browser/internal/frontend/cli, desc: commands know nothing of their interfaces }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
