#!/bin/sh
# Usage: install.sh FOLDER
# Installs Gitea and JupyterLab into the folder, unless they are there.
set -eu

if [ -x "$1/bin/gitea" ] && [ -x "$1/bin/jupyter-lab" ]; then exit 0; fi
if ! command -v micromamba >/dev/null 2>&1; then
	echo "Gitea and JupyterLab are not in $1. Install micromamba and try again, or set APPS to a conda environment that has the packages gitea and jupyterlab." >&2
	exit 1
fi
# `create` would empty an environment that is already there.
if [ -d "$1/conda-meta" ]; then verb=install; else verb=create; fi
micromamba "$verb" -y -p "$1" -c conda-forge gitea jupyterlab
