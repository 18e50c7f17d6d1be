import assert from "node:assert/strict";
import { test } from "node:test";
import cases from "../../testdata/secret-addresses.json" with { type: "json" };
import { maskHeaders, maskRequestBody } from "./mask-traffic.ts";
import { isCardNumber, isSecretLabel } from "./secrecy.ts";
import { maskUrl, maskUrlsIn } from "./secret-urls.ts";

test("a URL loses its secrets and nothing else, as it does in the host", () => {
  for (const marked of [...cases.hidden, ...cases.whole])
    assert.equal(maskUrl(marked.replace(/[«»]/g, "")), marked.replace(/«.*?»/g, "[hidden]"));
  assert.equal(maskUrlsIn("At https://me:pw@a.test/?token=abc. Go."), "At https://***@a.test/?token=[hidden]. Go.");
});

test("a label names a secret, or is only about one", () => {
  const secret = `Secret key|API token|PIN|Password (min. 8 characters) *|Password for ada@a.test|Confirm new password
    Enter your password to continue|Password again|Step 2: PIN|2FA code|Enter the verification code we sent you|CVV2
    Client secret|Personal access token|Recovery phrase|Passwort|Mot de passe|登录密码|Card number|Sign-in password`;
  const about = `Minimum password length|Password hint|Length of password|Token name|Password expiry (days)|Max tokens
    Email for password reset|Secret Santa|Pin colour|Boarding pass|Country code|Key|Signature|Name on credit card
    Days until password expires|Search by token|Forgot your password?|API key description|Shipping|Passenger`;
  for (const label of secret.split(/\||\n +/)) assert.ok(isSecretLabel(label, "4821"), label);
  for (const label of about.split(/\||\n +/)) assert.ok(!isSecretLabel(label, "4821"), label);
});

test("a number that only passes the card check is no card", () => {
  assert.ok(isCardNumber("4539 1488 0343 6467", ["Number", "b"]));
  assert.ok(!isCardNumber("4539 1488 0343 6468", ["Number"]));
  assert.ok(!isCardNumber("490154203237518", []));
  const body = '{"orderNumber":"4539148803436467","imei":490154203237518,"n":4539148803436467,"code":"US"}';
  assert.equal(maskRequestBody(body), body.replace('"n":4539148803436467', '"n":"[hidden]"'));
  assert.equal(
    maskRequestBody("order_id=4539148803436467&b=4539+1488+0343+6467"),
    "order_id=4539148803436467&b=[hidden]",
  );
});

test("headers go by the same names", () => {
  const plain = {
    "Access-Control-Allow-Credentials": "true",
    "X-Next-Page-Token": "Cg0Q5x8aBc9d",
    "WWW-Authenticate": "Basic",
  };
  assert.deepEqual(maskHeaders(plain), plain);
  for (const name of ["Authorization", "Set-Cookie", "X-Api-Key", "X-CSRFToken", "Ocp-Apim-Subscription-Key", "X-Auth"])
    assert.deepEqual(maskHeaders({ [name]: "c0ffee12ab34cd56" }), { [name]: "[hidden]" });
});
