name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    # Ubuntu ships Chromium only as a snap, which cannot start a native host.
    container:
      image: golang:1.26-bookworm
      options: --shm-size=2g --init
    steps:
      - uses: actions/checkout@v4
        with:
          # The release checks clone this checkout.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # For every user's home, since the release checks clone from scratch ones.
      - run: git config --system --add safe.directory '*'
      - name: The tag names the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: .ci/run
      - run: make dist
      - run: TABWIRE_TEST_DIST="$PWD/dist" make check-release
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error

  # A job of its own, so that no dependency's code runs beside the tokens.
  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: sha256sum --check SHA256SUMS
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # The launcher goes last, so that it never lacks a program. A second run skips what the first published.
      - name: Publish to npm
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          version=${GITHUB_REF_NAME#v}
          for tarball in ./tabwire-*-"$version".tgz "./tabwire-$version.tgz"; do
            name=$(tar -xzOf "$tarball" package/package.json | jq -r .name)
            if [ "$(npm view "$name@$version" version 2>/dev/null)" != "$version" ]; then
              npm publish "$tarball" --access public --provenance
            fi
          done
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" ./* --verify-tag --notes "CHANGELOG.md lists the changes and the upgrade steps."
