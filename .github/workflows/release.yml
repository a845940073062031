name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  dist:
    strategy:
      matrix:
        # Linked statically, the Linux binary runs on any distribution.
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - run: rustup target add ${{ matrix.target }}
      - if: runner.os == 'Linux'
        run: sudo apt-get install -y musl-tools
      - run: cargo xtask dist --target ${{ matrix.target }}
      # Finds nothing unless the tag is the version in Cargo.toml.
      - run: ls target/dist/codegraph-"$GITHUB_REF_NAME"-*.tar.gz
        shell: bash
      # Every platform packs the same launcher, and one copy is enough.
      - if: matrix.target != 'x86_64-unknown-linux-musl'
        run: rm target/dist/codegraph-engine-[0-9]*.tgz
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/dist/*

  publish:
    needs: [check, dist]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum codegraph* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes codegraph* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
