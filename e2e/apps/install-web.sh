#!/bin/sh
# Usage: install-web.sh FOLDER
# Installs Vite, React and Vue into FOLDER/web, and an older Vite with React 18 and Svelte into FOLDER/web-older,
# unless these versions are there.
set -eu

install() {
	web=$1
	shift
	if [ "$(cat "$web/installed" 2>/dev/null)" = "$*" ]; then return; fi
	mkdir -p "$web"
	echo '{"private": true}' >"$web/package.json"
	npm install --prefix "$web" --save-exact --ignore-scripts --no-audit --no-fund --loglevel=error "$@"
	echo "$*" >"$web/installed"
}

install "$1/web" vite@8.4.6 @vitejs/plugin-react@6.4.0 @vitejs/plugin-vue@6.1.2 react@19.3.1 react-dom@19.3.1 vue@3.5.48
install "$1/web-older" vite@5.4.21 @vitejs/plugin-react@4.3.4 react@18.3.1 react-dom@18.3.1 \
	@sveltejs/vite-plugin-svelte@4.0.4 svelte@5.63.0
