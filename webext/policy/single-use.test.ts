import assert from "node:assert/strict";
import { test } from "node:test";
import { mayBeSingleUse } from "./single-use.ts";

test("a link with a ticket or a deed may be good only once", () => {
  for (const path of [
    "/confirm?t=1",
    "/users/confirmation?confirmation_token=Zx81",
    "/reset/MQ/c3x9-4f1a/",
    "/wp-login.php?action=rp&key=Yq8Lm2Rt",
    "/__/auth/action?mode=verifyEmail&oobCode=a81bc93d",
    "/login/9f86d081884c7d659a2feaa0c55ad015",
    "/files/report.pdf?token=8d659a2fea",
  ]) {
    assert.ok(mayBeSingleUse(`https://club.test${path}`), path);
  }
});

test("an ordinary address is not", () => {
  for (const path of [
    "/",
    "/docs/git-reset",
    "/confirm",
    "/watch?v=abcdefghijk&t=90",
    "/list?code=US",
    "/login/help",
  ]) {
    assert.ok(!mayBeSingleUse(`https://club.test${path}`), path);
  }
});
