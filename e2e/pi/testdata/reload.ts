// Pi's own /reload exists only in its terminal interface.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function reload(pi: ExtensionAPI): void {
  pi.registerCommand("reload-now", { handler: (_args, ctx) => ctx.reload() });
}
