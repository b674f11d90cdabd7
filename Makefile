BINARY := bin/agent-browser
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
SCRIPTS := "**/*.{ts,js,mjs,jsx}"

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
VERSION ?= $(shell git describe --tags --always --dirty)

# One set of flags lets building, generating and linting share what they compile.
export GOFLAGS += -trimpath
export CGO_ENABLED := 0

.PHONY: build browser demo test soak fuzz bench lint fresh cross dist clean

build:
	go build -o $(BINARY) ./cmd/agent-browser

browser: build
	$(BINARY) setup --no-skill --with-deps

demo: browser
	go run ./examples/demo $(BINARY)

node_modules: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch node_modules

test: browser node_modules
	CGO_ENABLED=1 go test -race -timeout 9m ./...

soak: browser
	go test -tags soak -run Soak -v -timeout 20m ./cmd/agent-browser

# A fixed number of inputs for each target, grown from its seeds.
fuzz:
	grep -rHo --include='*_test.go' --exclude-dir=node_modules '^func Fuzz\w*' . | while IFS=': ' read -r file _ target; do \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime 1000x -fuzzminimizetime 1x "$$(dirname "$$file")" || exit; \
	done

bench: browser
	go run ./internal/bench $(BINARY) $(ROWS)

lint: node_modules
	go vet ./...
	GOBIN=$(CURDIR)/bin go install $(GOLANGCI_LINT)
	bin/golangci-lint run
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

dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=agent-browser-$(VERSION)-$$os-$$arch; \
		GOOS=$$os GOARCH=$$arch go build -o dist/$$name/ \
			-ldflags '-s -w -X agent-browser/internal/daemon.version=$(VERSION)' ./cmd/agent-browser; \
		cp LICENSE README.md CHANGELOG.md dist/$$name; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && shasum -a 256 agent-browser-* > SHA256SUMS

clean:
	rm -rf bin dist node_modules
