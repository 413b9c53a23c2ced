name: Prepare
description: Gives a bare Debian 12 container micromamba, and makes the checkout a git repository.

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        apt-get -qq update
        apt-get -qq install --no-install-recommends bzip2 ca-certificates git
        # Without git, actions/checkout unpacks an archive. The lint asks git for the files.
        git config --global --add safe.directory "$PWD"
        git init --quiet
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
        micromamba-binary-path: /usr/local/bin/micromamba
