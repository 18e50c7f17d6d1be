#!/bin/sh
# Usage: run.sh CORPUS
# Runs in Firefox the tests that apply to it, and then names those that were left out, with the reason.
set -eu
cd "$(dirname "$0")/../.."

# The tests of the safety rules that read before they drive a page. The rest of that package begins by driving one.
trust='^Test(AReadIsNotLedToLoopback|APageForASignedInUserAsksOncePerSite|APageBehindHTTPAuthenticationAsks|APublicPageAsksNothingOfASignedInUser|ReadingStopsAtARedirectOrFrame|ResearchLeavesOutAPrivateResult|ARevokedPageLeavesTheCache|ASessionInAPartitionedCookieIsSignedIn|AFilledFormIsReadWithoutItsSecrets)$'

TABWIRE_TEST_LEFT_OUT=$(mktemp)
trap 'rm -f "$TABWIRE_TEST_LEFT_OUT"' EXIT
export TABWIRE_TEST_LEFT_OUT TABWIRE_TEST_BROWSER=firefox CGO_ENABLED=0
status=0
run() { go test -trimpath -vet=off -count=1 -timeout 20m "$@" || status=1; }

run -tags firefox ./e2e/firefox ./e2e/read ./e2e/sites ./e2e/search ./e2e/site
run ./e2e/trust -run "$trust"
if [ -d "$1" ]; then
	run -tags corpus ./e2e/corpus -run TestCaptures -folder "$(realpath "$1")"
else
	echo "TestCaptures: not checked, because there is no $1" >>"$TABWIRE_TEST_LEFT_OUT"
fi

printf '\nLeft out in Firefox:\n'
sort "$TABWIRE_TEST_LEFT_OUT"
printf '\nNot run from e2e/trust, because they drive a page, use Chromium itself or use no browser:\n'
go test -trimpath -vet=off ./e2e/trust -list . | grep ^Test | grep -Ev "$trust" | xargs | fold -sw 130
exit $status
