COMMIT := $(shell git describe --always --dirty 2>/dev/null)

TARGETS := linux/amd64 linux/arm64 windows/amd64 darwin/amd64 darwin/arm64

.PHONY: build gate baselines run test race lint generate spirv dist bench

build:
	CGO_ENABLED=0 go build -ldflags "-X main.commit=$(COMMIT)" -o bin/clplan ./cmd/clplan

run: build
	@.ci/install driver
	bin/clplan run plans/imagecopy.yaml

# Go's cache cannot see a change of driver, hence -count=1. Without cgo, the tests share compiled packages with
# the binary that they run. Many tests wait for a planted hang, so more of them run at once than two cores would get.
test:
	@.ci/install test
	CGO_ENABLED=0 go test -count=1 -parallel 4 -timeout 20m ./...

# The detector is slow, so it gets only the packages that share memory between threads, and a few plans.
# A race ends the process, because a worker's warning would otherwise go unseen.
race: export GORACE := halt_on_error=1
race:
	@.ci/install test
	go test -race -count=1 ./device/... ./steps/internal/driver/... ./cmd/clplan/internal/worker/... ./steps/fuzz/...
	go build -race -o bin/clplan-race ./cmd/clplan
	bin/clplan-race run imagecopy imageprepinned imagemap --set width=64 --set height=64 --jobs 2 >/dev/null
	bin/clplan-race run threads cmd/clplan/e2e/testdata/plans/threads.yaml --loops 2 --case '^threads($$|/work=(transfers|maps|kernels|objects)/)' >/dev/null

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run ./...
	.ci/api/check

# Runs some bundled plans on CI's five drivers, and fails on whatever differs from .ci/baselines.
gate: build
	@.ci/install ci
	.ci/gate check

baselines: build
	@.ci/install ci
	.ci/gate update

# Rewrites the schema and docs/steps.md from the table of verbs.
generate:
	go test ./steps -run TestGenerated -update

# Rewrites the bundled SPIR-V modules from the OpenCL C beside them. They are committed, so that `go install` needs no compiler.
spirv:
	@.ci/install spirv
	mkdir -p bin
	for source in plans/*/*.cl; do \
		clang-15 -c -target spir64 -cl-std=CL1.2 -O1 -emit-llvm -o bin/module.bc $$source && \
		llvm-spirv-15 --spirv-max-version=1.0 -o $${source%.cl}.spv bin/module.bc || exit; \
	done

bench: build
	@.ci/install driver
	@.ci/install bench
	.ci/bench

dist:
	@.ci/install dist "$(TARGETS)"
	.ci/dist "$(COMMIT)" $(TARGETS)
