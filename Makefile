BINARY := bin/agent-browser
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
SCRIPTS := "**/*.{ts,js,mjs,jsx}"

.PHONY: build browser demo test soak bench lint fresh cross clean

build:
	CGO_ENABLED=0 go build -trimpath -o $(BINARY) ./cmd/agent-browser

browser: build
	$(BINARY) setup --no-skill --with-deps

demo: browser
	go run ./examples/demo $(BINARY)

node_modules: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch node_modules

test: browser node_modules
	go test -race -timeout 9m ./...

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
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build -o /dev/null ./cmd/agent-browser
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -o /dev/null ./cmd/agent-browser

clean:
	rm -rf bin dist node_modules

soak: browser
	go test -tags soak -run Soak -v -timeout 20m ./cmd/agent-browser
