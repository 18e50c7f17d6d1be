// Puts what the user points at from Chrome's toolbar into Pi's editor.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Fault } from "../wire/fault.ts";
import { Connection } from "./connection.ts";
import { findBinary, stateFolder } from "./program.ts";
import type { Host, Session } from "./session.ts";
import { printable } from "./text.ts";

const LOOK_MS = 1000;
const BROWSER = { name: "agent_browser", readOnly: false };
const MARK = "\n<untrusted-";

/** Changes when a host starts or ends. Asking the binary which hosts run is too dear to do each second. */
function stateOfHosts(): string {
  const folder = join(stateFolder(), "run");
  try {
    const records = readdirSync(folder).filter((name) => name.endsWith(".host.json"));
    return records.map((name) => `${name} ${statSync(join(folder, name)).mtimeMs}`).join();
  } catch {
    return "";
  }
}

/** Listens to each running browser that has a window. It starts none. */
export class Picks {
  readonly #session: Session;
  readonly #links = new Map<string, Promise<Connection>>();
  readonly #timer = setInterval(() => this.#look(), LOOK_MS).unref();
  #round = new AbortController();
  #seen = "";

  constructor(session: Session) {
    this.#session = session;
    void this.#look();
  }

  /** Listens anew, since the overlay suggests the session that began to listen last. */
  comeFirst(): void {
    const ended = this.#round;
    this.#round = new AbortController();
    ended.abort();
  }

  close(): void {
    clearInterval(this.#timer);
    for (const link of this.#links.values())
      link.then(
        (connection) => connection.close(),
        () => undefined,
      );
  }

  async #look(): Promise<void> {
    const { browser, profile } = this.#session.settings;
    const state = stateOfHosts();
    if (`${state} ${profile}` === this.#seen || browser === "none" || browser === "headless") return;
    this.#seen = `${state} ${profile}`;
    const hosts = state && findBinary() ? await this.#session.runningHosts().catch(() => []) : [];
    for (const host of hosts) {
      const isOurs = host.kind === "visible" || (host.kind === "everyday" && (!profile || host.label === profile));
      if (isOurs && !this.#links.has(host.socket) && !this.#session.isClosed) void this.#listen(host);
    }
  }

  async #listen(host: Host): Promise<void> {
    const link = Connection.open(host.socket, this.#session.hello(), async () => ({}));
    this.#links.set(host.socket, link);
    const connection = await link.catch(() => undefined);
    while (connection?.isOpen) {
      const { signal } = this.#round;
      try {
        await connection.listen({ awaitPick: {} }, signal);
        await this.#receive(host);
      } catch {
        if (!signal.aborted) break;
      }
    }
    // A host that has gone may be followed by another at the same socket.
    if (connection?.isOpen === false) this.#seen = "";
    connection?.close();
    this.#links.delete(host.socket);
  }

  async #receive(host: Host): Promise<void> {
    const session = this.#session;
    try {
      await session.moveTo(host);
      const fetch = () => session.callTool(BROWSER, { args: ["pick", "--ready"] });
      const { text = "" } = await session.footer.during("receiving your pick", fetch);
      if (!session.isClosed) this.#write(printable(text));
    } catch (error) {
      session.tell(`tabwire: your pick did not arrive. ${Fault.from(error).message}`, "warning");
    }
  }

  /** The note stays in sight, after what has been typed. Pi folds the details, as it does any long paste. */
  #write(text: string): void {
    const { ui } = this.#session.ctx;
    const cut = text.includes(MARK) ? text.indexOf(MARK) + 1 : text.length;
    const typed = ui.getEditorText();
    ui.setEditorText(`${typed}${typed.trim() ? "\n\n" : ""}${text.slice(0, cut)}`);
    ui.pasteToEditor(text.slice(cut));
  }
}
