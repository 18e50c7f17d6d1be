# The development dependencies include a node that is new enough for Pi and for running TypeScript.
export PATH := $(CURDIR)/node_modules/.bin:$(PATH)
NODE := node_modules/.bin/node

.PHONY: build extension generate lint test

build: extension
	CGO_ENABLED=0 go build -trimpath -o bin/tabwire ./host

extension: node_modules/.package-lock.json
	$(NODE) webext/build.ts

# In Pi's clone of the repository, its own npm install prunes the development dependencies.
ifeq ($(wildcard $(NODE)),)
.PHONY: node_modules/.package-lock.json
endif
node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund --loglevel=error

generate: extension
	node_modules/.bin/buf generate
	go run ./host tools --all --json > bridge/pi/catalogue.json
	node_modules/.bin/biome format --write bridge/pi/catalogue.json

lint: extension
	golangci-lint run
	node_modules/.bin/biome ci
	node_modules/.bin/tsc

test: build
	go test ./...

# The regression run over saved pages of the real web; docs/search.md describes the folder.
CORPUS ?= ../shared
CORPUS_TEST = go test -tags corpus ./e2e/corpus -v -count=1 -timeout 30m
.PHONY: corpus corpus-captures

corpus: build
	$(CORPUS_TEST) -run 'TestCaptures|TestReader' -folder "$$(realpath '$(CORPUS)')"

corpus-captures: build
	$(CORPUS_TEST) -run TestCaptures -folder "$$(realpath '$(CORPUS)')"
