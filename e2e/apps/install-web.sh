#!/bin/sh
# Usage: install-web.sh FOLDER
# Installs Vite, React and Vue into FOLDER/web, unless these versions are there.
set -eu

packages='vite@8.4.6 @vitejs/plugin-react@6.4.0 @vitejs/plugin-vue@6.1.2 react@19.3.1 react-dom@19.3.1 vue@3.5.48'
web="$1/web"

if [ "$(cat "$web/installed" 2>/dev/null)" = "$packages" ]; then exit 0; fi
mkdir -p "$web"
echo '{"private": true}' >"$web/package.json"
# shellcheck disable=SC2086 # each package is an argument
npm install --prefix "$web" --save-exact --ignore-scripts --no-audit --no-fund --loglevel=error $packages
echo "$packages" >"$web/installed"
