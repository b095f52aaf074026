COMMIT := $(shell git describe --always --dirty 2>/dev/null)

TARGETS := linux/amd64 linux/arm64 windows/amd64 darwin/amd64 darwin/arm64

.PHONY: build run test lint generate dist bench

build:
	CGO_ENABLED=0 go build -ldflags "-X main.commit=$(COMMIT)" -o bin/clplan ./cmd/clplan

run: build
	@.ci/install driver
	bin/clplan run plans/imagecopy.yaml

# Go's cache cannot see a change of driver, hence -count=1.
test:
	@.ci/install test
	go test -count=1 ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run ./...
	.ci/api/check

# Rewrites the schema and docs/steps.md from the table of verbs.
generate:
	go test ./steps -run TestGenerated -update

bench: build
	@.ci/install driver
	@.ci/install bench
	.ci/bench

dist:
	@.ci/install dist
	.ci/dist "$(COMMIT)" $(TARGETS)
