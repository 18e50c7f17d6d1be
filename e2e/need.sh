#!/bin/sh
# Usage: need.sh PROGRAM...
# Installs those of chromium, firefox-esr, Xvfb, openbox, xdotool, openssh-server, wine, postgresql-doc, valgrind and poppler-utils
# that are named and missing, if that needs no password.
# Otherwise it prints the one line to run, and fails.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

present() {
	case $1 in
	openssh-server) [ -x /usr/sbin/sshd ] && has ssh ;;
	chromium) has chromium || has chromium-browser || [ -d /Applications/Chromium.app ] ;;
	poppler-utils) has pdftotext ;;
	firefox-esr) has firefox-esr ;;
	postgresql-doc) [ -n "${POSTGRESQL_MANUAL-}" ] || ls -d /usr/share/doc/postgresql-doc-*/html >/dev/null 2>&1 ;;
	*) has "$1" || [ "$(uname)" != Linux ] ;; # The others drive X11.
	esac
}

missing=
for program; do present "$program" || missing="$missing $program"; done
[ -n "$missing" ] || exit 0

# Ubuntu's package only forwards to a snap, which cannot start a native host.
case $missing in *chromium*)
	if grep -qs '^ID=ubuntu' /etc/os-release; then
		echo "Chromium is missing, and Ubuntu ships it only as a snap, which tabwire cannot use. Run:" >&2
		echo "  npx @puppeteer/browsers install chromium@latest --path ~/.cache/chromium && sudo ln -s ~/.cache/chromium/chromium/*/chrome-linux/chrome /usr/local/bin/chromium" >&2
		exit 1
	fi ;;
esac

case $missing in *postgresql-doc*)
	if ! has apt-get; then
		echo "PostgreSQL's manual is missing. Set POSTGRESQL_MANUAL to a folder that holds its HTML pages." >&2
		exit 1
	fi ;;
esac

sudo=sudo
[ "$(id -u)" != 0 ] || sudo=
if has apt-get; then
	xvfb=xvfb line="${sudo:+sudo }apt-get update -qq && ${sudo:+sudo }env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends"
elif has dnf; then
	xvfb=xorg-x11-server-Xvfb line="${sudo:+sudo }dnf install -y"
elif has pacman; then
	xvfb=xorg-server-xvfb line="${sudo:+sudo }pacman -S --needed --noconfirm"
elif has zypper; then
	xvfb=xorg-x11-server-Xvfb line="${sudo:+sudo }zypper --non-interactive install"
elif has apk; then
	xvfb=xvfb line="${sudo:+sudo }apk add"
elif has brew; then
	sudo='' line="brew install --cask"
else
	echo "Missing:$missing. No known package manager is here: put them on PATH, then run this again." >&2
	exit 1
fi
for program in $missing; do
	[ "$program" != Xvfb ] || program=$xvfb
	[ "$program" != wine ] || ! has apt-get || program="wine wine64"
	line="$line $program"
done

if [ -z "$sudo" ] || sudo -n true 2>/dev/null; then
	echo "Missing:$missing. Running: $line" >&2
	! sh -c "$line" >&2 || exit 0
fi
printf 'Missing:%s. Run this, then try again:\n  %s\n' "$missing" "$line" >&2
exit 1
