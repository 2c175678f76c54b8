name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # .ci/run installs Debian's packages, which Ubuntu does not all have.
    # The sandbox's tests need user namespaces, and so a privileged container.
    container:
      image: golang:1.26-bookworm
      options: --privileged --init
    env:
      GOTOOLCHAIN: auto # the image's Go may be older than go.mod's
      GOFLAGS: -buildvcs=false # the checkout belongs to another user, so git refuses to read it
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
