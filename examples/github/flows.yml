# Runs an app's flows on each pull request. Copy it to .github/workflows/flows.yml.
# It needs the variable AGENT_BROWSER_REPOSITORY (OWNER/NAME of your copy of agent-browser) and the secret TEST_PASSWORD.
name: Flows
on: pull_request
permissions:
  contents: read
jobs:
  flows:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      # A hidden folder keeps agent-browser's own example flows out of the run.
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.AGENT_BROWSER_REPOSITORY }}
          path: .tools/agent-browser
      - uses: actions/setup-go@v6
        with:
          go-version-file: .tools/agent-browser/go.mod
          cache-dependency-path: .tools/agent-browser/go.sum
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: go install -C .tools/agent-browser ./cmd/agent-browser
      - run: agent-browser setup --with-deps
      - run: npm ci
      - name: Run the flows
        env:
          PASSWORD: ${{ secrets.TEST_PASSWORD }}
        run: >-
          agent-browser test --serve "npm run dev" --base-url http://localhost:3000
          --junit results/junit.xml --report results/report.html --markdown results/summary.md
      # The summary's screenshots are in the artifact, since a job's page cannot show local files.
      - if: ${{ !cancelled() }}
        run: grep -v '^!\[' results/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: flow-results
          path: results
