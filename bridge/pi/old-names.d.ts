// Pi's packages changed scope at 0.74. Only the old names resolve in both the old Pi and the current one.
declare module "@mariozechner/pi-tui" {
  export * from "@earendil-works/pi-tui";
}

declare module "@mariozechner/pi-ai" {
  import type { Api, AssistantMessage, Context, Model, SimpleStreamOptions } from "@earendil-works/pi-ai";

  export function completeSimple(
    model: Model<Api>,
    context: Context,
    options: SimpleStreamOptions,
  ): Promise<AssistantMessage>;
}
