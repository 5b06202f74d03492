name: farero review
description: Have two different models review a pull request, and post their findings as one review.

inputs:
  anthropic-api-key:
    description: Adds Claude Code. Give at least one of the keys.
  openai-api-key:
    description: Adds Codex.
  github-token:
    description: Reads the repository and posts the review. It needs to read contents and write pull requests.
    default: ${{ github.token }}
  pull-request:
    description: The number of the pull request.
    default: ${{ github.event.pull_request.number }}
  text:
    description: What the reviewers should look at most closely.
  setup:
    description: A command that installs dependencies in the sandbox, so that reviewers can run the tests.
  fail-on:
    description: Fails the step if a finding stands that is at least this serious. One of critical, high, medium and low.
  max-cost:
    description: The most that the review may cost, in US dollars.
    default: '10'
  timeout:
    description: The longest that the review may take.
    default: 30m

outputs:
  error-code:
    description: Why the review failed, such as findings. Empty if it passed, or if a step before it failed.
    value: ${{ steps.report.outputs.error-code }}
  exports:
    description: The folder with run.md, run.html, run.json and run.sarif.
    value: ${{ steps.report.outputs.exports }}

# No step works in the job's workspace, and no expression is written into a script.
runs:
  using: composite
  steps:
    - id: fetch
      name: Fetch the pull request
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GH_TOKEN: ${{ inputs.github-token }}
        PULL_REQUEST: ${{ inputs.pull-request }}
      run: node tools/action/fetch.mjs

    - id: sandbox
      name: Set up the sandbox
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        if ! command -v bwrap; then
          sudo apt-get update --quiet
          sudo apt-get install --quiet --yes bubblewrap
        fi
        # Ubuntu 24.04 keeps bubblewrap from making namespaces.
        if [ "$(sysctl --ignore --values kernel.apparmor_restrict_unprivileged_userns)" = 1 ]; then
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
        fi

    - id: install
      name: Build farero
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        node tools/setup/install.mjs
        node tools/setup/build.mjs

    - id: providers
      name: Add the providers
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        FOLDER: ${{ steps.fetch.outputs.folder }}
        ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        OPENAI_API_KEY: ${{ inputs.openai-api-key }}
      run: node tools/action/add-providers.mjs

    - id: sync
      name: Sync the packages that the base pins
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        FOLDER: ${{ steps.fetch.outputs.folder }}
        BASE: ${{ steps.fetch.outputs.base }}
      run: node tools/action/sync.mjs

    - id: review
      name: Review and post
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        FOLDER: ${{ steps.fetch.outputs.folder }}
        BASE: ${{ steps.fetch.outputs.base }}
        PULL_REQUEST: ${{ inputs.pull-request }}
        GH_TOKEN: ${{ inputs.github-token }}
        ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        OPENAI_API_KEY: ${{ inputs.openai-api-key }}
        TEXT: ${{ inputs.text }}
        SETUP: ${{ inputs.setup }}
        FAIL_ON: ${{ inputs.fail-on }}
        MAX_COST: ${{ inputs.max-cost }}
        TIMEOUT: ${{ inputs.timeout }}
      run: exec node tools/action/review.mjs

    - id: report
      name: Write the summary and the exports
      if: always() && steps.sync.outcome == 'success'
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        FOLDER: ${{ steps.fetch.outputs.folder }}
      run: node tools/action/report.mjs

    - id: upload
      name: Keep the exports
      if: always() && steps.report.outputs.exports != ''
      uses: actions/upload-artifact@v6
      with:
        name: farero-review-${{ steps.report.outputs.run }}
        path: ${{ steps.report.outputs.exports }}
