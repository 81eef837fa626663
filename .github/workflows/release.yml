name: release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: tfmoved${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo +stable build --release --locked --target "$TARGET"
      - name: Try the binary, and pack it with its manual
        run: |
          folder="tfmoved-$GITHUB_REF_NAME-$TARGET"
          mkdir "$folder"
          cp "target/$TARGET/release/$BINARY" README.md LICENSE "$folder"
          "$folder/$BINARY" testdata/cases/route53-record-renamed/plan.json > report.txt
          grep '^1 move' report.txt
          "$folder/$BINARY" man > "$folder/tfmoved.1"
          for shell in bash zsh fish powershell; do
            "$folder/$BINARY" completions "$shell" > "$folder/tfmoved.$shell"
          done
          tar czf "$folder.tar.gz" "$folder"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: tfmoved-*.tar.gz

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum tfmoved-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes tfmoved-*.tar.gz SHA256SUMS
