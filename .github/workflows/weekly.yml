name: Weekly

on:
  schedule:
    - cron: "17 2 * * 6"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  from-source:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: build-scripts/test --from-source --targets X86,NVPTX,SPIRV

  long-runs:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: build-scripts/test --upstream
      - run: build-scripts/fuzz --programs 20000 --seed "$GITHUB_RUN_NUMBER" --jobs "$(nproc)" --out differences
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: differences
          path: differences
