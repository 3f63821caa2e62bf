version: 2
project_name: hookify

before:
  hooks:
    - packaging/extras
    - node packaging/npm/pack.js build/npm {{ .Version }}

builds:
  - main: ./cmd/hookify
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X hookify/internal/version.Number={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: node packaging/npm/pack.js build/npm {{ .Version }} {{ .Os }} {{ .Arch }} "{{ .Path }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README*
      - docs
      - { src: build/completions/*, dst: completions }
      - { src: build/man/*, dst: man }

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The Hookify authors
    license: MIT
    section: devel
    description: |-
      Hook dispatcher for coding agents
      Drop a script into .hookify/<event>/ and it runs at that point of the agent's work.
    recommends: [curl, git]
    contents:
      - { src: build/completions/hookify.bash, dst: /usr/share/bash-completion/completions/hookify }
      - { src: build/completions/hookify.fish, dst: /usr/share/fish/vendor_completions.d/hookify.fish }
      - { src: build/completions/_hookify, dst: /usr/share/zsh/vendor-completions/_hookify, packager: deb }
      - { src: build/completions/_hookify, dst: /usr/share/zsh/site-functions/_hookify, packager: rpm }
      - { src: build/man/hookify.1.gz, dst: /usr/share/man/man1/hookify.1.gz }
      - { src: LICENSE, dst: /usr/share/doc/hookify/copyright }

checksum:
  name_template: checksums.txt

changelog:
  sort: asc

release:
  draft: true
  extra_files:
    - glob: build/npm/*-{{ .Version }}.tgz
