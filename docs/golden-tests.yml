# Golden tests on GitHub Actions, with no GPU. Copy this file to .github/workflows/.
name: goldens

on: [push, pull_request]

env:
  # Where goldraster comes from. Name a commit, so that it changes only when you say so.
  GOLDRASTER_GIT: https://github.com/OWNER/goldraster
  GOLDRASTER_REV: COMMIT

jobs:
  goldens:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        # For many scenes, split them: ["1/3", "2/3", "3/3"]
        shard: ["1/1"]
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true
      - uses: actions/cache@v5
        id: cache
        with:
          path: ~/.cargo/bin/goldraster
          key: goldraster-${{ runner.os }}-${{ env.GOLDRASTER_REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install goldraster --locked --git "$GOLDRASTER_GIT" --rev "$GOLDRASTER_REV"
      # Your own program's tests, on goldraster as the Vulkan device. Change the command, or delete the step.
      - if: strategy.job-index == 0
        run: goldraster run -- cargo test --locked
      # Your scenes against their goldens. Delete the step if you have none.
      - run: goldraster test --shard ${{ matrix.shard }} --junit goldraster-report/junit.xml
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: goldraster-report-${{ strategy.job-index }}
          path: goldraster-report
