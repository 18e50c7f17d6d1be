import { createConnection, type Socket } from "node:net";
import { Fault } from "../wire/fault.ts";
import type { ClientHelloJson } from "../wire/gen/tabwire/v1/client_pb.ts";
import type { RequestJson, ResponseJson } from "../wire/gen/tabwire/v1/envelope_pb.ts";
import { type Exchange, type Handler, Peer, PROTOCOL } from "../wire/peer.ts";
import { Disk } from "./disk.ts";

const LENGTH_BYTES = 4;
const HANDSHAKE_MS = 10_000;
/** Quiet seconds before a waiting call pings the host, and before it gives the host up for frozen. */
const PING_AFTER = 2;
const SILENT_AFTER = 10;
export const NO_ANSWER = "the host does not answer";

/** One socket to one host. It keeps Pi's process alive only while a call is waiting. */
export class Connection {
  readonly #socket: Socket;
  readonly #peer: Peer;
  #unread: Buffer = Buffer.alloc(0);
  #waiting = 0;
  #quietSeconds = 0;
  #watch: NodeJS.Timeout | undefined;

  private constructor(path: string, client: ClientHelloJson, handler: Handler) {
    this.#socket = createConnection(path);
    const disk = new Disk(client.cwd ?? "");
    const serve: Handler = async (request, exchange) =>
      request.disk ? { disk: await disk.answer(request.disk) } : handler(request, exchange);
    this.#peer = new Peer((text) => this.#write(text), { client }, serve);
    this.#socket.on("close", () => disk.close());
    let cause = "it closed";
    this.#socket.on("data", (bytes: Buffer) => this.#read(bytes));
    this.#socket.on("error", (error) => {
      cause = error.message;
    });
    this.#socket.on("close", () => this.#peer.close(new LinkLost(cause)));
  }

  static async open(path: string, client: ClientHelloJson, handler: Handler): Promise<Connection> {
    const connection = new Connection(path, client, handler);
    const timer = setTimeout(() => connection.#socket.destroy(new Error(NO_ANSWER)), HANDSHAKE_MS);
    const hello = await connection.#peer.hello.finally(() => clearTimeout(timer));
    if (hello.protocol !== PROTOCOL) {
      connection.close();
      throw new Fault(
        "no_browser",
        `This Pi package (protocol ${PROTOCOL}) cannot talk to tabwire ${hello.version} (protocol ${hello.protocol}). ` +
          "Run `pi update`, then /tabwire setup.",
      );
    }
    connection.#socket.unref();
    return connection;
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  async call(request: RequestJson, exchange?: Partial<Exchange>): Promise<ResponseJson> {
    if (!this.isOpen) throw new LinkLost("it closed");
    if (this.#waiting++ === 0) this.#beginWaiting();
    try {
      return await this.#peer.call(request, exchange);
    } catch (error) {
      throw error instanceof LinkLost ? new LinkLost(error.reason, true) : error;
    } finally {
      if (--this.#waiting === 0) this.#endWaiting();
    }
  }

  /** Waits for an answer that may take hours. Unlike a call, it neither pings nor keeps Pi's process alive. */
  listen(request: RequestJson, signal: AbortSignal): Promise<ResponseJson> {
    return this.#peer.call(request, { signal });
  }

  #beginWaiting(): void {
    this.#socket.ref();
    this.#quietSeconds = 0;
    this.#watch = setInterval(() => {
      if (++this.#quietSeconds === PING_AFTER) this.#peer.call({ ping: {} }).catch(() => undefined);
      if (this.#quietSeconds === SILENT_AFTER) this.#socket.destroy(new Error(NO_ANSWER));
    }, 1000);
  }

  #endWaiting(): void {
    this.#socket.unref();
    clearInterval(this.#watch);
  }

  onClose(listener: () => void): void {
    this.#socket.once("close", listener);
  }

  close(): void {
    this.#socket.destroy();
  }

  #write(text: string): void {
    const frame = Buffer.allocUnsafe(LENGTH_BYTES + Buffer.byteLength(text));
    frame.writeUInt32LE(frame.write(text, LENGTH_BYTES));
    this.#socket.write(frame);
  }

  #read(bytes: Buffer): void {
    this.#quietSeconds = 0;
    this.#unread = Buffer.concat([this.#unread, bytes]);
    while (this.#unread.length >= LENGTH_BYTES) {
      const end = LENGTH_BYTES + this.#unread.readUInt32LE();
      if (this.#unread.length < end) return;
      const text = this.#unread.toString("utf8", LENGTH_BYTES, end);
      this.#unread = this.#unread.subarray(end);
      try {
        this.#peer.receive(JSON.parse(text));
      } catch (error) {
        this.#socket.destroy(Fault.from(error));
        return;
      }
    }
  }
}

/** The socket ended. A request that was sent may or may not have been carried out. */
export class LinkLost extends Fault {
  readonly reason: string;
  readonly wasSent: boolean;

  constructor(reason: string, wasSent = false) {
    super("no_browser", `The link to tabwire's host was lost (${reason}). Try again; /tabwire doctor checks each hop.`);
    this.reason = reason;
    this.wasSent = wasSent;
  }
}
