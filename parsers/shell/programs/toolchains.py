"""Which developer tools test, build, lint, format or install. Tables only."""

from replay.parsers.shell.script import Purpose

TEST, BUILD, LINT, FORMAT = Purpose.TEST, Purpose.BUILD, Purpose.LINT, Purpose.FORMAT
INSTALL, LOOK, OUTSIDE, RUN = Purpose.INSTALL, Purpose.LOOK, Purpose.OUTSIDE, Purpose.RUN


def _table(groups: dict[Purpose, str]) -> dict[str, Purpose]:
    return {name: purpose for purpose, spaced in groups.items() for name in spaced.split()}


# Programs with one job.
TOOLS = _table(
    {
        TEST: """pytest py.test unittest nose2 nosetests tox nox doctest behave jest vitest mocha ava tap jasmine karma
            c8 nyc rspec cucumber cucumber-js phpunit pest paratest behat prove yath bats ctest gotestsum ginkgo busted
            testcafe wdio""",
        BUILD: """tsc tsgo webpack rollup esbuild tsup parcel swc babel gcc g++ cc c++ clang clang++ rustc javac kotlinc
            swiftc scalac ghc cmake meson msbuild xcodebuild build sphinx-build wasm-pack configure nvcc hugo
            maturin""",
        LINT: """eslint oxlint tslint stylelint markdownlint markdownlint-cli2 flake8 pylint pyflakes pycodestyle mypy
            pyright basedpyright pyre ty bandit vulture shellcheck hadolint yamllint actionlint tflint golangci-lint
            staticcheck golint govulncheck rubocop standardrb brakeman phpstan psalm phpcs swiftlint ktlint detekt
            clang-tidy cppcheck perlcritic vue-tsc svelte-check knip semgrep codespell cspell vale luacheck py_compile
            compileall lint-imports commitlint sqlfluff""",
        FORMAT: """prettier black isort autopep8 yapf autoflake gofmt gofumpt goimports rustfmt clang-format shfmt
            perltidy php-cs-fixer pint phpcbf swiftformat stylua dprint oxfmt scalafmt ktfmt pre-commit lint-staged
            mdformat prek""",
        INSTALL: "cpanm cpan pip-sync pip-compile ensurepip venv virtualenv",
    }
)
# Formatters that print their result unless told to write it.
PRINT_BY_DEFAULT = frozenset(
    {"prettier", "gofmt", "gofumpt", "goimports", "clang-format", "shfmt", "autopep8", "yapf", "autoflake"}
)

# Programs whose job is named by a subcommand or a target, which `VERBS` explains.
PACKAGE_MANAGERS = """npm pnpm yarn bun deno pip pip3 pipx uv poetry pdm pipenv rye hatch pixi conda mamba micromamba
    cargo go gem bundle bundler composer dotnet nuget mix rebar3 cabal stack dart flutter swift pod brew apt apt-get apk
    dnf yum pacman choco winget scoop rustup nvm fnm pyenv mise asdf carton cpm luarocks vcpkg conan opam"""
TASK_RUNNERS = """make gmake ninja just task rake mage invoke poe gradle gradlew mvn mvnw sbt ant lein bazel bazelisk
    buck2 turbo nx lerna rush moon vp gulp grunt zig dune dzil"""
FRAMEWORKS = """ruff biome next nuxt nuxi vite astro ng nest expo tauri react-scripts vue-cli-service svelte-kit
    playwright cypress detox rails artisan manage.py django-admin setup.py mkdocs jekyll terraform tofu buf forge
    hardhat coverage dbt"""

VERBS = _table(
    {
        TEST: """test tests t spec specs e2e unit integration nextest coverage cov tarpaulin llvm-cov verify smoke
            unittest pytest jest vitest rspec eunit""",
        BUILD: "build b compile assemble package bundle dist all jar doc docs rebuild",
        LINT: """lint linter eslint clippy vet check checks typecheck types type tsc mypy analyze analyse validate credo
            dialyzer checkstyle detekt""",
        FORMAT: "format fmt prettier spotless fix",
        INSTALL: """install i ci add remove rm uninstall un update upgrade up sync lock get require restore tidy mod
            deps dedupe prune link unlink fetch vendor venv pub reinstall""",
        LOOK: """list ls ll show info view why explain outdated tree freeze search version env help metadata audit which
            root prefix whoami doctor tasks graph report current showmigrations routes""",
        OUTSIDE: "publish unpublish deploy release push login logout yank deprecate apply destroy plan upload",
    }
)
# Options that take a value, so that the value is not mistaken for the subcommand.
VALUED = """-C --prefix --cwd --dir --directory --filter -F --workspace --project -p --package --manifest-path -f --file
    --config -c -pl --projects -x --python --features --target --configuration --ignore-path --line-length --select
    --ignore --ext --log-level --parser --edition --profile --exclude --max-warnings --cache-location --format
    --exclude-task"""
