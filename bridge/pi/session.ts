import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Fault } from "../wire/fault.ts";
import type {
  CallToolJson,
  ClientHelloJson,
  EngineHealthJson,
  ToolResultJson,
} from "../wire/gen/tabwire/v1/client_pb.ts";
import type { RequestJson, ResponseJson } from "../wire/gen/tabwire/v1/envelope_pb.ts";
import type { Exchange } from "../wire/peer.ts";
import catalogue from "./catalogue.json" with { type: "json" };
import { chooseModel, complete, nameOf } from "./complete.ts";
import { Connection } from "./connection.ts";
import { Footer } from "./footer.ts";
import { findBinary, tabwireJson } from "./program.ts";
import { pinOf, type Settings } from "./settings.ts";
import { printable } from "./text.ts";
import { rememberVisit } from "./visits.ts";

/** A running host, as `tabwire status` lists it. */
export interface Host {
  label: string;
  kind: string;
  pid: number;
  socket: string;
  problem?: string;
  engines?: EngineHealthJson[];
}

interface Callable {
  name: string;
  readOnly: boolean;
}

export function labelOf({ label, kind }: Host): string {
  return kind === "none" ? "plain HTTP" : label;
}

const ASK_MS = 30_000;

/** What tabwire holds for one Pi session. It connects at the first call, so Chrome may start after Pi. */
export class Session {
  readonly ctx: ExtensionContext;
  readonly footer: Footer;
  settings: Settings = {};
  readonly #pi: ExtensionAPI;
  #link: { host: Host; connection: Connection } | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #browserAllowed: boolean | undefined;
  readonly #notices = new Set<string>();
  #calls = 0;
  #hasActed = false;
  #closed = false;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
    this.#pi = pi;
    this.ctx = ctx;
    this.footer = new Footer(ctx.hasUI ? ctx.ui : undefined);
  }

  /** The host that this session is connected to now. */
  get host(): Host | undefined {
    return this.#link?.connection.isOpen ? this.#link.host : undefined;
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  /** Runs a tabwire command as this session. */
  json<Result>(args: string[], exchange?: Partial<Exchange>): Promise<Result> {
    return tabwireJson<Result>(args, { cwd: this.ctx.cwd, ...exchange });
  }

  async loadSettings(): Promise<void> {
    try {
      this.settings = (await this.json<{ settings: Settings }>(["config"])).settings;
    } finally {
      this.refreshFooter();
    }
  }

  async runningHosts(): Promise<Host[]> {
    return (await this.json<{ browsers: Host[] }>(["status"])).browsers;
  }

  async callTool(tool: Callable, input: object, exchange: Partial<Exchange> = {}): Promise<ToolResultJson> {
    // A stand-in gives way to the user's own browser once that is there, unless it holds work of ours.
    const lookAgain = this.host?.kind !== "everyday" && this.#calls === 0 && !this.#hasActed;
    this.#hasActed ||= !tool.readOnly;
    this.#calls++;
    try {
      const connection = await this.#connection(lookAgain, exchange);
      const keyOrder = Object.values(input).flatMap((value) =>
        value?.constructor === Object ? Object.keys(value) : [],
      );
      const callTool = { name: tool.name, arguments: input as CallToolJson["arguments"], keyOrder };
      return (await connection.call({ callTool }, exchange)).tool ?? {};
    } finally {
      this.#calls--;
    }
  }

  /** Goes on in the browser in which the user has pointed at something. */
  async moveTo(host: Host): Promise<void> {
    const moved = this.#turn.then(() => (host.socket === this.host?.socket ? undefined : this.#connect(host)));
    this.#turn = moved.catch(() => undefined);
    await moved;
    this.#hasActed = true;
  }

  /** The next call chooses its host again. */
  disconnect(): void {
    this.#hasActed = false;
    this.#link?.connection.close();
  }

  close(): void {
    this.#closed = true;
    this.footer.detach();
    this.disconnect();
  }

  tell(message: string, level: "info" | "warning" | "error" = "info"): void {
    if (this.#closed) return;
    if (this.ctx.hasUI) this.ctx.ui.notify(printable(message), level);
    else process.stderr.write(`${printable(message)}\n`);
  }

  summaryModel(): string {
    const { "summary.enabled": enabled, "summary.baseUrl": baseUrl, "summary.model": model = "" } = this.settings;
    if (enabled === false) return "summaries off";
    if (baseUrl) return model;
    try {
      return nameOf(chooseModel(this.ctx, pinOf(this.settings)));
    } catch {
      return model ? `${model} (unknown)` : "no model";
    }
  }

  refreshFooter(): void {
    if (this.#closed) return;
    const browser = this.host ? `● ${labelOf(this.host)}` : "○ idle";
    this.footer.show(findBinary() ? `${browser} · ${this.summaryModel()}` : "run /tabwire setup");
  }

  /** Calls that start together connect in turn, so they share one connection and each keeps its own signal. */
  #connection(lookAgain: boolean, exchange: Partial<Exchange>): Promise<Connection> {
    const connection = this.#turn.then(async () => {
      const host = (!lookAgain && this.host) || (await this.#findHost(exchange));
      return this.#link && host.socket === this.host?.socket ? this.#link.connection : this.#connect(host);
    });
    this.#turn = connection.catch(() => undefined);
    return connection;
  }

  async #findHost({ signal, report }: Partial<Exchange>): Promise<Host> {
    const notify = (line: string): void => {
      const notice = line.replace(/^tabwire: /, "");
      report?.(notice);
      if (!this.#notices.has(notice)) this.tell(notice);
      this.#notices.add(notice);
    };
    return this.json<Host>(["up", ...(await this.#browserChoice(signal))], { signal, report: notify });
  }

  async #connect(host: Host): Promise<Connection> {
    this.#link?.connection.close();
    const hello = this.hello();
    const connection = await Connection.open(host.socket, hello, (request, exchange) => this.#serve(request, exchange));
    rememberVisit(host.socket, hello);
    this.#link = { host, connection };
    connection.onClose(() => this.refreshFooter());
    this.refreshFooter();
    return connection;
  }

  /** With the browser setting at "ask", no answer means no browser. */
  async #browserChoice(signal: AbortSignal | undefined): Promise<string[]> {
    if (this.settings.browser !== "ask") return [];
    const question = "Let tabwire use a browser in this session? Otherwise it reads over plain HTTP.";
    const allowed =
      this.#browserAllowed ?? (await this.ctx.ui.confirm("tabwire", question, { timeout: ASK_MS, signal }));
    if (!signal?.aborted) this.#browserAllowed = allowed;
    return ["--browser", allowed ? "auto" : "none"];
  }

  hello(): ClientHelloJson {
    const env: Record<string, string> = {};
    for (const name of catalogue.env) {
      if (process.env[name]) env[name] = process.env[name];
    }
    const { sessionManager, cwd, hasUI } = this.ctx;
    return { session: sessionManager.getSessionId(), agent: "Pi", cwd, env, attended: hasUI, completes: true };
  }

  async #serve(request: RequestJson, { signal }: Exchange): Promise<ResponseJson> {
    if (request.ping) return {};
    if (request.confirm) {
      if (await this.ctx.ui.confirm("tabwire", request.confirm.question ?? "", { signal })) return {};
      throw new Fault("denied", "The user did not agree.");
    }
    const asked = request.complete;
    if (!asked) throw new Fault("unsupported", "This Pi package is older than the host. Run `pi update`.");
    const answer = (): ReturnType<typeof complete> => complete(this.#pi, this.ctx, asked, signal);
    return { completion: await (asked.describe ? answer() : this.footer.during("summarising", answer)) };
  }
}
