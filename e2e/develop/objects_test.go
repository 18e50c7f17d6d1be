package develop

import (
	"testing"

	"tabwire/e2e/rig"
)

func TestLoggedObjectsAreOpenedWithoutRunningThePagesCode(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<script>
		var ran = 0
		const traps = { get: () => ran++, ownKeys: () => (ran++, []), getOwnPropertyDescriptor: () => void ran++ }
		console.log({ user: { name: "Ada", tags: ["a", { deep: 1 }], address: { town: "Leeds", at: { x: 1 } } } })
		console.log({ a: 1, b: 2, c: 3, d: 4, e: 5, get f() { return ran++ }, g() {}, h: new Error("inner"), i: document.head })
		console.log(new Proxy({ cart: new Proxy({ total: 3 }, traps) }, traps), new Map([["k", { n: 1 }]]), new Set([[1]]))
		console.log({ password: "hunter2", login: { apiKey: "abc", pin: 1234, card: "4242 4242 4242 4242", body: '{"token":"xyz"}' } }, new Map([["secret", "shh"]]))
		const loop = { name: "loop" }; loop.self = loop; console.log(loop)
		const changing = { step: 1, inner: {} }; console.log(changing); changing.step = 2
		console.log("vast", Object.fromEntries(Array.from({ length: 1e5 }, (_, i) => ["k" + i, {}])), Array(1e6).fill({}).length)
		console.log(Promise.resolve({ done: true }), new (class Order { #id = 7; lines = [{ qty: 2 }] })())
		Promise.reject({ status: 500, body: { reason: "down" } })
	</script>`)
	out := a.OK("console")
	rig.Contains(t, out,
		`{user: {name: "Ada", tags: ["a", Object], address: {town: "Leeds", at: Object}}}`,
		`{a: 1, b: 2, c: 3, d: 4, e: 5, f: (getter), g: ƒ, h: Error: inner, i: head}`,
		`{cart: {total: 3}} Map(1) {"k" => {n: 1}} Set(1) {[1]}`,
		`{password: [hidden], login: {apiKey: [hidden], pin: [hidden], card: [hidden], body: "{\"token\":\"[hidden]\"}"}} Map(1) {"secret" => [hidden]}`,
		`{name: "loop", self: {name: "loop", self: {name: "loop", self: Object}}}`,
		`{step: 1, inner: Object}`, `k4: Object, …}`, `{done: true}`, `lines: [{qty: 2}]`,
		`[page-error] {status: 500, body: {reason: "down"}}`)
	rig.Lacks(t, a.OK("--json", "console"), "hunter2", "shh", "4242 4242")
	a.Is("0", "eval", "ran")
}
