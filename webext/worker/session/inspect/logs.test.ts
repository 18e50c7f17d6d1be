import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { test } from "node:test";
import { ConsoleLog } from "./console-log.ts";
import { NetworkLog } from "./network-log.ts";

/** Returns the function that gives a log one debugger event. */
function feed(log) {
  const events = new EventEmitter();
  log.follow(events);
  return (name, params) => events.emit(name, params, { tabId: 1 });
}

test("the console skips replayed messages and those of other extensions", () => {
  const log = new ConsoleLog();
  const emit = feed(log);
  const attach = () =>
    emit("Runtime.executionContextCreated", {
      context: { id: 1, origin: "https://a.test", auxData: { isDefault: true } },
    });
  const say = (executionContextId, timestamp, ...texts) =>
    emit("Runtime.consoleAPICalled", {
      type: "log",
      executionContextId,
      timestamp,
      args: texts.map((value) => ({ type: "string", value })),
    });
  attach();
  say(1, 10, "%chello %s", "color: red", "Ada");
  say(2, 11, "from another extension");
  attach();
  say(1, 10, "%chello %s", "color: red", "Ada");
  say(1, 12, "new");
  assert.deepEqual(
    log.entries.map(({ entry }) => entry.text),
    ["hello Ada", "new"],
  );
});

test("a request is logged with its secrets masked and the redirects that led to it", () => {
  const log = new NetworkLog();
  const emit = feed(log);
  const common = { requestId: "1", documentURL: "https://a.test/", timestamp: 1, wallTime: 1 };
  const request = (url) => ({ url, method: "GET", headers: { Authorization: "Bearer x7Kq9Vb2mZp41" } });
  emit("Network.requestWillBeSent", { ...common, request: request("https://a.test/go?password=x7Kq9Vb2mZp41") });
  emit("Network.requestWillBeSent", {
    ...common,
    request: request("https://b.test/"),
    redirectResponse: { status: 302, headers: {} },
  });
  assert.deepEqual(
    log.requests.map(({ exchange, via }) => [exchange.status, via]),
    [
      [302, []],
      [undefined, ["https://a.test/go"]],
    ],
  );
  assert.doesNotMatch(JSON.stringify(log.requests), /x7Kq9/);
});
