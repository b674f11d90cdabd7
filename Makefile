BINARY := bin/agent-browser
GOLANGCI_LINT := 2.12.2
SCRIPTS := "**/*.{ts,js,mjs,jsx}"

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
STAMP = -X agent-browser/internal/frontend/daemon.version=$(VERSION)

# One set of flags lets building, generating and linting share what they compile.
export GOFLAGS += -trimpath
export CGO_ENABLED := 0

# The linter's cache holds absolute paths, so checkouts that share one misread each other's nolint comments.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/tools/cache

.PHONY: build browser demo test soak fuzz bench lint fresh cross binaries dist npm clean

build:
	go build -o $(BINARY) -ldflags '$(STAMP)' ./cmd/agent-browser

browser: build
	$(BINARY) setup --no-skill --with-deps

demo: browser
	go run ./examples/demo $(BINARY)

# The README's picture. The example's flows fail on its planted bugs, which is what the picture shows.
.PHONY: picture
picture: browser
	go build -o bin/shipshape ./examples/serve
	PASSWORD=password123 $(BINARY) test examples/flows --serve 'bin/shipshape -bugs -port 3791' --base-url localhost:3791 --report bin/report.html; test $$? = 1
	$(BINARY) open bin/report.html -s picture -W 1000 -H 1120 --no-state
	$(BINARY) screenshot -s picture -o docs/report.png
	$(BINARY) close -s picture

node_modules: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch node_modules

# The race detector makes each run of the program several times as slow, so it gets the tests in which most happens at once.
RACED := MayOverlap|AWaitGoesOn|Stories$$/^(errors|dialogs|coverage|crawl|suites)$$

test: browser node_modules
	go test -vet=off -timeout 12m ./...
	CGO_ENABLED=1 go test -race -vet=off -run '$(RACED)' ./cmd/agent-browser

.PHONY: race
race: browser node_modules
	CGO_ENABLED=1 go test -race -vet=off -timeout 40m ./...

soak: browser
	go test -tags soak -run Soak -v -timeout 60m ./cmd/agent-browser

# make test runs the seeds of each target; this grows new inputs from them.
fuzz:
	grep -rHo --include='*_test.go' --exclude-dir=node_modules '^func Fuzz\w*' . | while IFS=': ' read -r file _ target; do \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime 10s "$$(dirname "$$file")" || exit; \
	done

bench: browser
	go run ./internal/dev/bench $(BINARY) '$(ROWS)'

# docs/corpus.md lists the variables.
.PHONY: corpus
corpus: $(if $(SERVE)$(CHECK)$(AGENT_BROWSER),,browser)
	go build -o bin/corpus ./internal/dev/corpus
	bin/corpus -binary $(or $(AGENT_BROWSER),$(BINARY)) $(if $(APPS),-apps $(APPS)) $(if $(SEED),-seed $(SEED)) $(if $(STEPS),-steps $(STEPS)) \
		$(if $(OUT),-out $(OUT)) $(if $(QUICK),-quick) $(if $(SERVE),-serve) $(if $(CHECK),-check)

.PHONY: edits
edits: $(if $(AGENT_BROWSER),,browser)
	go run ./internal/dev/corpus -binary $(or $(AGENT_BROWSER),$(BINARY)) -apps $(or $(APPS),frameworks) -edits $(or $(ROUNDS),20)

# conda-forge's build saves minutes of compiling.
bin/tools/bin/golangci-lint:
	if command -v micromamba; then micromamba create -qy -p $(CURDIR)/bin/tools -c conda-forge golangci-lint=$(GOLANGCI_LINT); \
	else GOBIN=$(CURDIR)/bin/tools/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT); fi

lint: node_modules bin/tools/bin/golangci-lint
	go vet -tags soak ./...
	bin/tools/bin/golangci-lint run --build-tags soak
	npx oxlint --deny-warnings
	npx prettier --log-level warn --check $(SCRIPTS)
	npx tsc -p tsconfig.json
	npx tsc -p tsconfig.node.json
	npx tsc -p tsconfig.extension.json

# Generated files are committed, so that go install needs nothing else.
fresh:
	go generate ./...
	go mod tidy
	git diff --exit-code --stat
	test -z "$$(git ls-files --others --exclude-standard)"

cross:
	GOOS=darwin GOARCH=arm64 go build -o /dev/null ./cmd/agent-browser
	GOOS=windows GOARCH=amd64 go build -o /dev/null ./cmd/agent-browser

binaries:
	rm -rf bin/release
	set -e; for platform in $(PLATFORMS); do \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} go build -o bin/release/$$platform/ -ldflags '-s -w $(STAMP)' ./cmd/agent-browser; \
	done

dist: binaries
	rm -rf dist/agent-browser-*
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; name=agent-browser-$(VERSION)-$$os-$${platform#*/}; \
		mkdir -p dist/$$name; \
		cp bin/release/$$platform/* LICENSE README.md CHANGELOG.md dist/$$name; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && shasum -a 256 agent-browser-* > SHA256SUMS

# PackageName in internal/config names the packages.
npm: binaries
	rm -rf dist/npm
	mkdir -p dist/npm
	go run ./internal/dev/npm/pack dist/npm $(or $(VERSION),unknown) bin/release/*/*/*

clean:
	rm -rf bin dist node_modules
