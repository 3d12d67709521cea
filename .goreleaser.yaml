# docs/architecture.md says how a release is made; scripts/release rehearses one.
version: 2
project_name: trustwarden

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # With no path and no clock in it, one commit always gives the same binary.
    flags: [-trimpath]
    tags: [urfave_cli_no_docs] # a Markdown renderer that would only slow each start
    mod_timestamp: "{{ .CommitTimestamp }}"
    ldflags: ["-s -w -X trustwarden/internal/home.release={{ .Version }}"]

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README*, CHANGELOG*, docs/*, integrations/**/*]

checksum:
  name_template: checksums.txt
  algorithm: sha256

snapshot:
  version_template: "{{ .Version }}-snapshot.{{ .ShortCommit }}"

changelog:
  disable: true # CHANGELOG.md is written, not generated

release:
  disable: true # dist/ is the release, whichever forge it is uploaded to
