version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        start-up:
          files: ["$all", "!$test", "!**/e2e/**", "!**/bench/**", "!**/stress/**"]
          deny:
            - pkg: net$
              desc: it links libc, which slows the start of every tool call
            - pkg: net/http
              desc: it links libc, which slows the start of every tool call; run curl
            - pkg: os/user
              desc: it links libc, which slows the start of every tool call; use os.UserHomeDir
        # Imports point one way. Each rule denies the higher layers to one layer; see docs/architecture.md.
        base:
          files:
            - "!$test"
            - "**/{runner,internal/analysis}/**"
            - "**/internal/{changeset,decode,diagnostic,fsutil,jsonedit,rawjson,redact,strutil,version,worktree}/*.go"
          deny:
            - { pkg: hookify/internal/event, desc: &up it is in a higher layer }
            - { pkg: hookify/internal/filter, desc: *up }
            - { pkg: hookify/internal/hook, desc: *up }
            - { pkg: hookify/internal/secretfile, desc: *up }
            - &store { pkg: hookify/internal/store, desc: *up }
            - &changes { pkg: hookify/internal/changes$, desc: *up }
            - &dispatch { pkg: hookify/dispatch, desc: *up }
            - &layout { pkg: hookify/layout, desc: *up }
            - &action { pkg: hookify/internal/action, desc: *up }
            - &host { pkg: hookify/internal/host, desc: *up }
            - &workflow { pkg: hookify/internal/workflow, desc: *up }
            - &workspace { pkg: hookify/internal/workspace, desc: *up }
            - &engine { pkg: hookify/internal/engine, desc: *up }
            - &cli { pkg: hookify/internal/cli, desc: only commands may use it }
        model:
          files: ["!$test", "**/internal/{event,filter,hook,secretfile}/**"]
          deny: [*store, *changes, *dispatch, *layout, *action, *host, *workflow, *workspace, *engine, *cli]
        storage:
          files: ["!$test", "**/internal/{store,changes}/**"]
          deny: [*dispatch, *layout, *action, *host, *workflow, *workspace, *engine, *cli]
        features:
          files: ["!$test", "**/{dispatch,layout}/**", "**/internal/{action,host,workflow,workspace}/**"]
          deny: [*engine, *cli]
        engine:
          files: ["!$test", "**/internal/engine/**"]
          deny: [*cli]
        dispatch:
          files: ["!$test", "**/dispatch/*.go"]
          list-mode: strict
          allow: [cmp, context, errors, fmt, slices, strconv, time, golang.org/x/sync, hookify/internal/event, hookify/internal/hook, hookify/internal/rawjson]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # the errors of Close, of removing a file and of printing
    rules:
      - linters: [revive] # a comment is for what a name does not say, such as a method that only satisfies an interface
        text: "^exported: exported (method|const) .* should have comment"

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
