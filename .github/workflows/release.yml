# Written by hand: the workflow that dist generates needs the repository's URL, and defaults to retiring images.
name: release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  DIST_VERSION: 0.34.0

jobs:
  build:
    strategy:
      matrix:
        # The Linux archives are static, and the Linux wheels are built in a container with glibc 2.17.
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, wheel: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, wheel: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin, wheel: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin, wheel: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, wheel: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: cargo install --locked "cargo-dist@$DIST_VERSION"
      - id: archive
        name: Build the archive, and try its program
        run: |
          .github/name-repository.sh
          # dist does not pass --locked.
          cargo fetch --locked
          mkdir upload
          dist build --tag "$GITHUB_REF_NAME" --artifacts local --target "$TARGET" --output-format json \
            > "upload/$TARGET-dist-manifest.json"
          cp "target/distrib/tfmoved-$TARGET".* upload
          "target/distrib/tfmoved-$TARGET/tfmoved" blocks testdata/cases/route53-record-renamed/plan.json > blocks.txt
          grep '^moved {' blocks.txt
      - id: wheel
        uses: PyO3/maturin-action@e83996d129638aa358a18fbd1dfb82f0b0fb5d3b # v1.51.0
        with:
          maturin-version: v1.12.6
          target: ${{ matrix.wheel }}
          manylinux: "2014"
          args: --release --locked --bindings bin --out upload
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.target }}
          path: upload
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write # to draft the release
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: cargo install --locked "cargo-dist@$DIST_VERSION"
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: target/distrib
          merge-multiple: true
      - id: installers
        name: Make the install scripts and the formula, which hold the archives' checksums
        run: |
          .github/name-repository.sh
          dist build --tag "$GITHUB_REF_NAME" --artifacts global
          mkdir release
          cp target/distrib/tfmoved* release
          cd release
          sha256sum tfmoved* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes release/*
        env:
          GH_TOKEN: ${{ github.token }}
