name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          global-json-file: global.json
      - name: Check that the tag is the version
        run: grep -F "<Version>${GITHUB_REF_NAME#v}</Version>" Directory.Build.props
      - run: dotnet restore TokenSigningBench.sln --locked-mode
      - run: dotnet test -c Release
      - run: dotnet pack -c Release -o release
      - name: Publish one file for each platform
        run: |
          for platform in linux-x64 linux-arm64 linux-musl-x64 win-x64 osx-arm64; do
            dotnet publish src/TokenSigningBench -r "$platform" -o "dist/$platform"
            for file in "dist/$platform"/tsb*; do
              cp "$file" "release/$(basename "$file" | sed "s/^tsb/tsb-$platform/")"
            done
          done
      - name: Attach them with their checksums
        working-directory: release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- * > ../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --notes-file ../CHANGELOG.md -- * ../SHA256SUMS
