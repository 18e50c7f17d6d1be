# The development dependencies include a node that is new enough for Pi and for running TypeScript.
USER_PATH := $(PATH)
export PATH := $(CURDIR)/node_modules/.bin:$(PATH)
NODE := node_modules/.bin/node

.PHONY: build extension pi-bundle generate lint unit test run install dist check-release

build: extension pi-bundle
	CGO_ENABLED=0 go build -trimpath -o bin/tabwire$(shell go env GOEXE) ./host

extension: node_modules/.package-lock.json
	$(NODE) webext/build.ts

# Pi takes milliseconds to load each file at every start, and `pi install` runs no build, so the bundle is committed.
pi-bundle: node_modules/.package-lock.json
	node_modules/.bin/esbuild bridge/pi/tabwire.ts --outfile=bridge/pi/tabwire.gen.js --bundle --packages=external \
		--platform=node --format=esm --log-level=warning --banner:js='// Generated from tabwire.ts by make generate. DO NOT EDIT.'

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
	$(MAKE) pi-bundle

lint: extension
	golangci-lint run
	node_modules/.bin/biome ci
	node_modules/.bin/tsc

# The build's flags, so that no package is compiled twice. `lint` runs vet.
GO_TEST = CGO_ENABLED=0 go test -trimpath -vet=off

# The tests that need no browser.
unit: extension
	$(NODE) --test "webext/**/*.test.ts" "extractors/**/*.test.ts"
	$(GO_TEST) ./bridge/... ./host/... ./install/... ./webext

# The browser tests that would take `test` past ten minutes.
LONG = collect develop far faults flow install site

test: build unit
	e2e/need.sh chromium Xvfb openbox xdotool
	$(GO_TEST) $(filter-out $(LONG:%=tabwire/e2e/%),$(shell go list ./e2e/...))

.PHONY: test-long
test-long: build
	e2e/need.sh chromium Xvfb openbox xdotool
	$(GO_TEST) -timeout 20m $(LONG:%=./e2e/%)

# The Windows build under Wine.
.PHONY: test-wine
test-wine: build
	e2e/need.sh wine
	$(GO_TEST) -tags wine ./e2e/wine -count=1

# A far agent over real ssh. Its network namespace takes root.
.PHONY: test-ssh
test-ssh: build
	e2e/need.sh chromium openssh-server
	$(GO_TEST) -tags ssh ./e2e/far -run RealSSH -count=1 $(if $(filter 0,$(shell id -u)),,-exec 'sudo -E')

# The tests of reading again, in Firefox, with the captures if CORPUS is there.
.PHONY: test-firefox
test-firefox: build
	e2e/need.sh firefox-esr chromium
	e2e/firefox/run.sh '$(CORPUS)'

# The long form of the load test that `make test-long` runs.
.PHONY: load
load: build
	go test ./e2e/faults -run TestManyAgentsAtOnce -v -count=1 -timeout 30m -calls 2000

# Real jobs in Gitea, JupyterLab and Vite, which are installed into APPS if it lacks them.
# For root, Gitea runs as nobody, who cannot enter root's home.
APPS ?= $(if $(filter 0,$(shell id -u)),/var/cache,$(HOME)/.cache)/tabwire-apps
.PHONY: apps
apps: build
	e2e/need.sh chromium postgresql-doc
	e2e/apps/install.sh '$(APPS)'
	e2e/apps/install-web.sh '$(APPS)'
	$(GO_TEST) -tags apps ./e2e/apps -count=1 -timeout 30m -apps "$$(realpath '$(APPS)')"

# The regression run over saved pages of the real web; docs/search.md describes the folder.
CORPUS ?= ../shared
CORPUS_TEST = go test -tags corpus ./e2e/corpus -v -count=1 -timeout 30m
.PHONY: corpus corpus-captures

corpus: build
	$(CORPUS_TEST) -run 'TestCaptures|TestReader' -folder "$$(realpath '$(CORPUS)')"

corpus-captures: build
	$(CORPUS_TEST) -run TestCaptures -folder "$$(realpath '$(CORPUS)')"

# With no ARGS, a tour of a bundled site on loopback. With no Chromium to be had, tabwire reads over plain HTTP.
# xargs splits ARGS as a shell would, but leaves the & and ( of a URL alone.
run: export TYPED := $(value ARGS)
run: build
	@bin/tabwire doctor --json | grep -o '"name":"Managed browser","verdict":"ok"[^}]*' | grep -qiv firefox || e2e/need.sh chromium || true
ifdef ARGS
	@printf '%s\n' "$$TYPED" | xargs bin/tabwire
else
	@go run ./e2e/demo bin/tabwire
endif

# Remakes docs/images/exchange.gif.
.PHONY: readme-gif
readme-gif: build
	e2e/need.sh chromium
	CGO_ENABLED=0 go run -trimpath ./e2e/demo/film

# The user's own PATH, so that the package goes to their Pi and not to the one that the tests use.
install: build
	@PATH="$(USER_PATH)" bin/tabwire install $(value ARGS)

# PLATFORMS=linux/amd64 packs for that one only.
dist: extension pi-bundle
	rm -rf dist
	CGO_ENABLED=0 go run -trimpath ./install/dist $(PLATFORMS)

# Installs the committed state in each documented way. It takes minutes and needs npm's registry, so `test` leaves it out.
check-release: build
	e2e/need.sh chromium
	$(GO_TEST) -tags release -count 1 -timeout 30m -run Release -v ./e2e/pi

# Speed beside the peers, which are installed into .peers/. BENCH takes options, such as -only conversion.
.PHONY: bench
bench: build
	e2e/need.sh chromium postgresql-doc valgrind poppler-utils
	e2e/apps/install.sh '$(APPS)'
	go run ./e2e/bench -corpus '$(CORPUS)' -apps '$(APPS)' $(BENCH)
