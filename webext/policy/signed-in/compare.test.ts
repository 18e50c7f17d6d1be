import assert from "node:assert/strict";
import { test } from "node:test";
import { isForUserAlone } from "./compare.ts";

const page = (text: string) => ({ status: 200, headers: new Headers({ "content-type": "text/html" }), text });
const orders = "<p>Order 4412, two oars and a bailer, goes to 9 Quay Street on Friday and was paid by card.";
const signIn = "<p>Sign in to see your orders.<input type=password>";

test("a menu that is never closed does not hide the page from the comparison", () => {
  for (const menu of ["<header><nav>Home</header>", "<nav>Home<main>"])
    assert.ok(isForUserAlone(page(menu + orders), page(menu + signIn)), menu);
});

test("a long menu that both get does not outweigh the user's own lines", () => {
  const menu = `<title>Shop</title><div>${Array.from({ length: 60 }, (_, n) => `<a>Aisle${n}</a>`).join("")}</div>`;
  assert.ok(isForUserAlone(page(menu + orders), page(menu + signIn)));
});

test("a greeting does not make even a short page the user's own", () => {
  const hours = "<h1>Hours</h1><p>Open at nine.";
  for (const greeting of [
    "<header>Welcome back, Ada Lovelace</header>",
    "<div>Hello Ada Lovelace <a>Log out</a></div>",
  ])
    assert.ok(!isForUserAlone(page(greeting + hours), page(`<a>Log in</a>${hours}`)), greeting);
});
