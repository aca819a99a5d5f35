# PKG narrows test and lint: make lint PKG=./shared/job/...
PKG ?= ./...
# Tools are installed once, and shared by every clone.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tributary

LINT_VERSION := 2.12.2
LINT_HOME := $(TOOLS)/golangci-lint-$(LINT_VERSION)
LINT := $(LINT_HOME)/bin/golangci-lint

# The console's pages are checked by tools that run on Node.js. Building the command needs none of them.
NODE_VERSION := 24.16.0
WEB := shared/app/console/web
WEB_TOOLS := $(WEB)tools
WEB_HOME := $(TOOLS)/web-tools-$(NODE_VERSION)-$(firstword $(shell cksum $(WEB_TOOLS)/package-lock.json))
WITH_NODE := PATH="$(WEB_HOME)/node/bin:$(WEB_HOME)/node_modules/.bin:$$PATH" NODE_PATH="$(WEB_HOME)/node_modules"
PRETTIER := $(WITH_NODE) prettier --print-width 120 --single-quote --object-wrap collapse --log-level warn $(WEB) $(WEB_TOOLS)

POSTGRES = $(lastword $(shell ls /usr/lib/postgresql/*/bin/postgres $(TOOLS)/postgresql/bin/postgres 2>/dev/null))

VERSION = $(shell git describe --tags --always --dirty 2>/dev/null || echo unreleased)
STAMP = -X github.com/tributary-mdm/tributary/shared/app/cli.version=$(VERSION)
ARCHIVE = tributary-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)

# Nothing that make starts may reach for a real AWS account by accident.
OFFLINE := AWS_EC2_METADATA_DISABLED=true AWS_ENDPOINT_URL=http://127.0.0.1:9 \
	AWS_ACCESS_KEY_ID=testing AWS_SECRET_ACCESS_KEY=testing AWS_REGION=us-east-1

.PHONY: build demo bench test test-race test-faults quality fuzz test-browser pictures test-postgres install-postgres test-aws synth deploy localstack lint lint-web format-web web-tools dist clean help

build: ## Build bin/tributary
	go build -o bin/tributary ./cmd/tributary

demo: build ## Load, match and export the example hub, in demo/
	rm -rf demo
	examples/demo.sh bin/tributary demo

bench: build ## Print the tables of docs/benchmarks.md; ARGS=-help lists the options
	go build -o bin/bench ./bench
	bin/bench -tributary bin/tributary $(ARGS)

test: ## Run the tests that need nothing but Go and a C compiler; SEED=0 gives the property tests new cases
	$(OFFLINE) RAPID_SEED=$(or $(SEED),1) go test $(PKG)

test-race: ## Run the tests of the packages that share memory between cores under the race detector
	$(OFFLINE) RAPID_SEED=$(or $(SEED),1) go test -race ./shared/format/column ./shared/format/feed ./shared/base/parallel ./shared/match/linkage ./shared/match/matchlog

test-faults: ## Try about 2,500 fault schedules; SEED chooses others
	$(OFFLINE) go test ./shared/testkit/faults -run NoFault -timeout 30m -schedules 110 -seed $(or $(SEED),1)

quality: ## Hold matching to its baselines of precision and recall; ARGS=-update records new ones
	$(OFFLINE) go test -tags quality -count 1 ./shared/testkit/quality $(ARGS)

fuzz: ## Fuzz each parser for FUZZTIME; what it finds stays in testdata/ as a test
	git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		$(OFFLINE) go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$name$$" -fuzzminimizetime 20x -fuzztime $(or $(FUZZTIME),20s) || exit; \
	done

test-browser: web-tools ## Walk the console's pages in Chromium or Chrome, which must be installed
	$(OFFLINE) go test -tags browser -timeout 30m ./shared/app/console $(ARGS)

pictures: ## Take the manual's pictures of the console again, in docs/images
	$(OFFLINE) go test -tags browser -count 1 ./shared/app/console -run Pictures -pictures "$(CURDIR)/docs/images"

test-postgres: install-postgres ## Apply packages with examples/warehouse, on a PostgreSQL server of the test's own
	$(OFFLINE) POSTGRES_BIN="$(dir $(POSTGRES))" go test -tags postgres -count 1 -run PostgreSQL ./examples

# Root takes Debian's build, because the server runs as another user, who cannot reach root's cache.
install-postgres:
	if [ -n "$(POSTGRES)" ]; then :; \
	elif [ "$$(id -u)" = 0 ]; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql; \
	else \
		micromamba create -q -y -p $(TOOLS)/postgresql -c conda-forge postgresql; \
	fi

test-aws: ## Test the templates, and run them on moto and Trino; needs Node.js and micromamba or conda
	$(OFFLINE) go test -tags aws -count 1 -parallel 5 -timeout 30m ./infra ./localstack

synth: ## Write the templates for the hub folder HUB to cdk.out/; needs Node.js, and no AWS account
	$(if $(HUB),,$(error name the hub's folder: make $(MAKECMDGOALS) HUB=dir))
	rm -rf cdk.out
	go run ./infra/app -hub "$(HUB)" -stack "$(STACK)"

deploy: synth ## Deploy the hub folder HUB to the AWS account of your current credentials
	CDK_DISABLE_CLI_TELEMETRY=true npx --yes aws-cdk@2 deploy --app cdk.out --all

localstack: ## Rehearse the hub folder HUB on this machine, until Ctrl-C
	go build -o bin/localstack ./localstack
	bin/localstack -hub "$(or $(HUB),examples/hub)" -stack "$(STACK)"

# The linter caches findings by content, with the absolute paths of the clone that made them.
# A shared cache would make it look for //nolint comments in another clone, or in none.
lint: $(LINT) lint-web ## Check formatting, style and the import rules
	GOLANGCI_LINT_CACHE="$(CURDIR)/build/lint-cache" $(LINT) run $(PKG)

$(LINT):
	if command -v micromamba >/dev/null; then \
		micromamba create -q -y -p $(LINT_HOME) -c conda-forge golangci-lint=$(LINT_VERSION); \
	else \
		GOBIN=$(LINT_HOME)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION); \
	fi

lint-web: web-tools ## Check the layout and style of the console's pages, and their types against the API's
	$(PRETTIER) --check
	$(WITH_NODE) openapi-typescript docs/openapi.json --default-non-nullable=false -o build/openapi.d.ts
	$(WITH_NODE) tsc -p $(WEB_TOOLS)
	$(WITH_NODE) eslint -c $(WEB_TOOLS)/eslint.config.cjs --max-warnings 0 $(WEB)

format-web: web-tools ## Lay out the console's scripts and styles
	$(PRETTIER) --write

# The browser tests find axe through this link.
web-tools: $(WEB_HOME)/installed
	mkdir -p build
	ln -sfn $(WEB_HOME)/node_modules build/node_modules

# Without micromamba, this takes the Node.js on the PATH, which must be version 22.18 or later.
$(WEB_HOME)/installed:
	mkdir -p $(WEB_HOME)
	if command -v micromamba >/dev/null; then \
		micromamba create -q -y -p $(WEB_HOME)/node -c conda-forge nodejs=$(NODE_VERSION); \
	fi
	cp $(WEB_TOOLS)/package.json $(WEB_TOOLS)/package-lock.json $(WEB_HOME)
	cd $(WEB_HOME) && $(WITH_NODE) npm ci --ignore-scripts --no-audit --no-fund
	touch $@

dist: ## Pack the command, its manual and the examples into dist/, for this platform
	rm -rf dist/$(ARCHIVE)
	go build -ldflags='-s -w $(STAMP)' -o dist/$(ARCHIVE)/tributary ./cmd/tributary
	git ls-files '*.md' docs examples ':!events' ':!shared' ':!examples/*_test.go' | tar -cf - -T - | tar -C dist/$(ARCHIVE) -xf -
	tar -C dist -czf dist/$(ARCHIVE).tar.gz $(ARCHIVE)
	rm -rf dist/$(ARCHIVE)
	@echo dist/$(ARCHIVE).tar.gz

clean: ## Remove what make built
	rm -rf bin build dist cdk.out demo

help: ## List the targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / {printf "  %-14s %s\n", $$1, $$2}' $(MAKEFILE_LIST)
