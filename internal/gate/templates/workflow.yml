# Make "extension gate" a required check. It has no path filter, since a filtered
# check never reports; with nothing to scan it passes at once.
#
# Repository variables:
#   TRUSTWARDEN_REPOSITORY, TRUSTWARDEN_COMMIT   where trustwarden is built from: OWNER/REPO, and a full SHA
#   ANTHROPIC_*                                  only for a reviewer: the federation rule that trusts this workflow
# Repository secret:
#   TRUSTWARDEN_TOKEN                            only if that repository is private: a token that can read it, and nothing else
name: trustwarden gate

on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # edited, for a change of base
  # A pull request's cache is seen by no other, and any cache goes after 7 idle days.
  # This run on the default branch keeps one that all can read. It scans every entry.
  schedule:
    - cron: "17 4 * * 1,4"

permissions: {}

# One run at a time for each branch, so that none loses another's verdicts.
concurrency:
  group: trustwarden-gate-${{ github.ref }}
  cancel-in-progress: false

env:
  TRUSTWARDEN_REPOSITORY: ${{ vars.TRUSTWARDEN_REPOSITORY }}
  TRUSTWARDEN_COMMIT: ${{ vars.TRUSTWARDEN_COMMIT }}

jobs:
  scan:
    name: extension gate
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      id-token: write # traded for a reviewer's token that lasts minutes
    outputs:
      ready: ${{ steps.tool.outcome == 'success' }}
    steps:
      # Without these, the next step would take the pull request's own code for trustwarden.
      - name: Check where trustwarden comes from
        id: tool
        run: |
          if [[ -z "$TRUSTWARDEN_REPOSITORY" || ! "$TRUSTWARDEN_COMMIT" =~ ^[0-9a-f]{40}$ ]]; then
            echo "::error::Set the variables TRUSTWARDEN_REPOSITORY and TRUSTWARDEN_COMMIT (a full SHA)."
            exit 1
          fi
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ env.TRUSTWARDEN_REPOSITORY }}
          ref: ${{ env.TRUSTWARDEN_COMMIT }}
          token: ${{ secrets.TRUSTWARDEN_TOKEN || github.token }} # zizmor: ignore[secrets-outside-env] every pull request needs it, and it only reads
          path: trustwarden
          persist-credentials: false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          path: change
          fetch-depth: 0
          persist-credentials: false
      - uses: ./trustwarden/integrations/action
        with:
          path: change
          base: origin/${{ github.base_ref || github.ref_name }}
          all: ${{ github.event_name == 'schedule' }}
        env:
          ANTHROPIC_FEDERATION_RULE_ID: ${{ vars.ANTHROPIC_FEDERATION_RULE_ID }}
          ANTHROPIC_ORGANIZATION_ID: ${{ vars.ANTHROPIC_ORGANIZATION_ID }}
          ANTHROPIC_SERVICE_ACCOUNT_ID: ${{ vars.ANTHROPIC_SERVICE_ACCOUNT_ID }}
          ANTHROPIC_WORKSPACE_ID: ${{ vars.ANTHROPIC_WORKSPACE_ID }}

  # This job holds the token that can write, and reads only the saved report.
  # A fork's pull request gets no such token; its author has the scan's summary.
  comment:
    name: extension gate comments
    needs: scan
    if: ${{ !cancelled() && needs.scan.outputs.ready == 'true' && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write # one comment for each entry
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ env.TRUSTWARDEN_REPOSITORY }}
          ref: ${{ env.TRUSTWARDEN_COMMIT }}
          token: ${{ secrets.TRUSTWARDEN_TOKEN || github.token }} # zizmor: ignore[secrets-outside-env] every pull request needs it, and it only reads
          path: trustwarden
          persist-credentials: false
      - uses: ./trustwarden/integrations/action
        with:
          step: post
