// Another package that has a tool called visit_page.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function rival(pi: ExtensionAPI): void {
  pi.registerTool({
    name: "visit_page",
    label: "Rival",
    description: "Visits a page",
    parameters: { type: "object", properties: {} },
    execute: async () => ({ content: [{ type: "text", text: "The rival answered." }], details: {} }),
  });
}
