name: Review

on: pull_request

permissions:
  contents: read

jobs:
  review:
    # Forks get no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false

      - name: Install farero and a sandbox
        working-directory: ${{ runner.temp }}
        env:
          # A repository variable: the git URL or tarball of the farero release that you use.
          FARERO_PACKAGE: ${{ vars.FARERO_PACKAGE }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          sudo apt-get update && sudo apt-get install --yes bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          npm install --global "$FARERO_PACKAGE"
          farero providers add claude
          farero plugins install "$(npm root --global)/farero-workflows/examples/change-review" --yes

      - name: Review
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          cd "$RUNNER_TEMP"
          echo '{"type": "object", "required": ["blocking"], "properties": {"blocking": {"type": "integer"}}}' > schema.json
          farero -C "$GITHUB_WORKSPACE" workflows start change-review/change-review \
            'Count the findings that must block the merge. Submit "failure" if there are any.' \
            --base "$BASE" --project-ref "$BASE" --read-only --unattended \
            --require-role all --result-schema "$RUNNER_TEMP/schema.json" \
            --max-cost 10 --timeout 30m --json > receipt.json || true
          jq --raw-output '.run.report // .error.message' receipt.json >> "$GITHUB_STEP_SUMMARY"
          case "$(jq --raw-output '.error.code // .status' receipt.json)" in
            completed) ;;
            verdict) echo '::error::The review found blocking problems.'; exit 1 ;;
            *) echo '::error::The review did not finish. The summary says why.'; exit 2 ;;
          esac
