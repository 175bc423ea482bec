name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      # The package's prepare script builds it.
      - run: npm pack
      - name: Run the package as an author would
        run: |
          npm install --prefix "$RUNNER_TEMP/author" ./cutoff-*.tgz
          "$RUNNER_TEMP/author/node_modules/.bin/cutoff" check dist/essays/*.html
      - name: Attach the package and the single file
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md."
          gh release upload "$GITHUB_REF_NAME" cutoff-*.tgz dist/cutoff.html --clobber
