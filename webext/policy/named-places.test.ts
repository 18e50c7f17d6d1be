import assert from "node:assert/strict";
import { test } from "node:test";
import { AddressBook } from "./address-book.ts";
import { NamedPlaces } from "./named-places.ts";

const isUnnamed = (places, session, url) => places.isUnnamed(session, { right: "read", url });

test("a named port is open to its session under every spelling, and to nobody else", () => {
  const places = new NamedPlaces(new AddressBook());
  places.add("a/tabs", "http://localhost:3000/app");
  assert.equal(isUnnamed(places, "a", "http://127.0.0.1:3000/"), false);
  assert.equal(isUnnamed(places, "a", "http://localhost:3001/"), true);
  assert.equal(isUnnamed(places, "b", "http://localhost:3000/"), true);
  places.forget("a");
  assert.equal(isUnnamed(places, "a", "http://localhost:3000/"), true);
});

test("a named local app opens the ports that it leads to, and a web page does not", () => {
  const places = new NamedPlaces(new AddressBook());
  places.add("a", "http://localhost:3000");
  places.add("a", "https://example.com");
  assert.equal(places.addLink("a", "http://localhost:3000", "http://localhost:4000"), true);
  assert.equal(places.addLink("a", "https://example.com", "http://localhost:5000"), false);
  assert.equal(places.addLink("a", "http://localhost:6000", "http://localhost:5000"), false);
  assert.deepEqual(
    places.localEntries().map(({ url }) => url),
    ["http://localhost:3000", "http://localhost:4000"],
  );
});

test("a public name that is answered from loopback is not opened by naming it", () => {
  const addresses = new AddressBook();
  const places = new NamedPlaces(addresses);
  for (const url of ["http://example.com:8080/", "http://shop.test:8080/"]) {
    places.add("a", url);
    assert.equal(addresses.note({ url, ip: "127.0.0.1" }).isNewLocalName, true);
  }
  assert.equal(isUnnamed(places, "a", "http://example.com:8080/"), true);
  assert.equal(isUnnamed(places, "a", "http://shop.test:8080/"), false);
});

test("a private address that answers for a well-known site is a proxy", () => {
  const addresses = new AddressBook();
  addresses.note({ url: "https://example.com/", ip: "10.0.0.8" });
  assert.equal(addresses.resolvesInside("example.com"), true);
  assert.equal(addresses.note({ url: "https://github.com/", ip: "10.0.0.8" }).proxy, "10.0.0.8");
  assert.equal(addresses.resolvesInside("example.com"), false);
});
