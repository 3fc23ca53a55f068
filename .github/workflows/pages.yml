# Publishes the site on GitHub Pages. Under Settings, Pages, the source must be "GitHub Actions".
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

# A deployment that is cut off could leave the site down, so a later one waits.
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      pages: read
    steps:
      # It fails at once if Pages is off, and says so.
      - uses: actions/configure-pages@v5
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # With it the scripts download Trunk and Binaryen, which they would otherwise compile.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: ~/.cache/credence
          key: tools-${{ runner.os }}-${{ hashFiles('scripts/common.sh', 'Cargo.lock') }}
      - run: rustup update stable
      - run: scripts/release
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/site/credence

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
