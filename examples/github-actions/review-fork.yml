name: Review a fork

# Only someone who may write to the repository can start it. Read the pull request first.
on:
  workflow_dispatch:
    inputs:
      pull-request:
        description: The number of the pull request
        required: true

permissions:
  contents: read
  pull-requests: write

jobs:
  review:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24

      # Name the repository that you get farero from, and one commit of it.
      - uses: OWNER/REPOSITORY@COMMIT
        with:
          pull-request: ${{ inputs.pull-request }}
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
