# Hooks for pre-commit. Each judges what a commit adds or moves by the policy of the commit before it.
# There is no file filter: a script's name does not say that a skill runs it.
- id: trustwarden-gate
  name: trustwarden gate
  description: Reads every skill, plugin, MCP server and Action that the commit adds or moves. Builds trustwarden with Go.
  entry: trustwarden gate --base HEAD
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: trustwarden-gate-installed
  name: trustwarden gate
  description: The same, with the trustwarden that is on your PATH.
  entry: trustwarden gate --base HEAD
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
