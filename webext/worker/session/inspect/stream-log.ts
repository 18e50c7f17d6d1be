// The messages of one tab's WebSockets and event streams, masked as they are logged.
import { base64Decode } from "@bufbuild/protobuf/wire";
import type { Protocol } from "devtools-protocol";
import { createParser } from "eventsource-parser";
import type { StreamMessageJson } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { maskMessage } from "../../../policy/mask-traffic.ts";
import { send } from "../../browser/debugger.ts";
import type { Process, TabDebugger } from "../../browser/tab-debugger.ts";
import { cut } from "./cut.ts";
import type { Logged } from "./network-log.ts";

const MAX_PER_STREAM = 200;
const MAX_PER_TAB = 2000;
const MAX_OPEN = 300;
const MAX_TEXT = 4000;
const MAX_FIELD = 200;
const MAX_EVENT = 1 << 20;
const [TEXT_FRAME, BINARY_FRAME] = [1, 2];

interface Stream {
  request: Logged;
  /** Takes the next bytes of a fetched stream, in base64. */
  feed?: (data: string) => void;
}

export class StreamLog {
  readonly #open = new Map<string, Stream>();
  /** The stream that spoke longest ago comes first. */
  readonly #messages = new Map<Logged, StreamMessageJson[]>();
  readonly #onMessage: (request: Logged) => void;
  #kept = 0;

  constructor(onMessage: (request: Logged) => void) {
    this.#onMessage = onMessage;
  }

  follow(tab: Pick<TabDebugger, "on">): void {
    const noteFrame = (sent: boolean) => (event: Protocol.Network.WebSocketFrameSentEvent) => {
      const { opcode, payloadData: data } = event.response;
      const request = this.find(event.requestId);
      if (!request) return;
      if (opcode === TEXT_FRAME) this.#add(request, { sent, text: data });
      if (opcode === BINARY_FRAME)
        this.#add(request, { sent, binaryBytes: (data.length / 4) * 3 - (data.slice(-2).split("=").length - 1) });
    };
    tab.on("Network.webSocketFrameSent", noteFrame(true));
    tab.on("Network.webSocketFrameReceived", noteFrame(false));
    tab.on("Network.eventSourceMessageReceived", ({ requestId, eventName, eventId, data }) => {
      const request = this.find(requestId);
      if (request) this.#add(request, { text: data, event: eventName, eventId });
    });
    tab.on("Network.dataReceived", ({ requestId, data }) => data && this.#open.get(requestId)?.feed?.(data));
    // Chrome does not always say that the streams of a page that was left have ended.
    tab.on("Runtime.executionContextsCleared", (_, { sessionId }) => {
      for (const { request } of this.#open.values()) if (request.process.sessionId === sessionId) this.end(request);
    });
  }

  find(requestId: string): Logged | undefined {
    return this.#open.get(requestId)?.request;
  }

  messagesOf(request: Logged): StreamMessageJson[] {
    return this.#messages.get(request) ?? [];
  }

  begin(request: Logged): Stream {
    const stream = { request };
    request.exchange.stream = "open";
    this.#open.set(request.requestId, stream);
    if (this.#open.size > MAX_OPEN) {
      const [oldest = stream] = this.#open.values();
      this.end(oldest.request, "no longer followed");
    }
    return stream;
  }

  /** Chrome takes apart only an EventSource's stream. Of one that a script fetched, it gives the bytes if asked. */
  async beginFetched(request: Logged, process: Process): Promise<void> {
    const stream = this.begin(request);
    const { requestId } = request;
    const parser = createParser({
      maxBufferSize: MAX_EVENT,
      onEvent: ({ data, event, id }) => this.#add(request, { text: data, event, eventId: id }),
      onError: ({ type }) => {
        if (type !== "max-buffer-size-exceeded") return;
        this.#add(request, { text: `[an event of over ${MAX_EVENT >> 20} MB]` });
        parser.reset();
      },
    });
    const decoder = new TextDecoder();
    const feed = (data: string): void => parser.feed(decoder.decode(base64Decode(data), { stream: true }));
    const early: string[] = [];
    stream.feed = (data) => early.push(data);
    const streamed = await send(process, "Network.streamResourceContent", { requestId }).catch(() => undefined);
    if (streamed) {
      for (const data of [streamed.bufferedData, ...early]) feed(data);
      stream.feed = feed;
      return;
    }
    // A short stream has ended before it can be asked for.
    const whole = await send(process, "Network.getResponseBody", { requestId }).catch(() => undefined);
    if (!whole) request.exchange.stream = "missed by the debugger";
    else if (whole.base64Encoded) feed(whole.body);
    else parser.feed(asUtf8(whole.body));
  }

  end({ requestId, exchange }: Logged, state = "closed"): void {
    if (this.#open.delete(requestId) && exchange.stream === "open") exchange.stream = state;
  }

  clear(): void {
    for (const { exchange } of this.#messages.keys()) exchange.messageCount = 0;
    this.#messages.clear();
    this.#kept = 0;
  }

  #add(request: Logged, { text = "", event = "", eventId = "", ...rest }: StreamMessageJson): void {
    const messages = this.messagesOf(request);
    this.#messages.delete(request);
    this.#messages.set(request, messages);
    messages.push({
      ...rest,
      time: Date.now(),
      text: maskMessage(cut(text, MAX_TEXT), event),
      event: event === "message" ? "" : cut(event, MAX_FIELD),
      eventId: cut(eventId, MAX_FIELD),
    });
    request.exchange.messageCount = (request.exchange.messageCount ?? 0) + 1;
    if (messages.length > MAX_PER_STREAM) messages.shift();
    else if (++this.#kept > MAX_PER_TAB) this.#dropOldest();
    this.#onMessage(request);
  }

  #dropOldest(): void {
    const [quietest] = this.#messages;
    if (!quietest) return;
    const [request, messages] = quietest;
    messages.shift();
    this.#kept--;
    if (messages.length === 0) this.#messages.delete(request);
  }
}

/** An event stream is always UTF-8, but the debugger reads one that names no charset as Windows-1252. */
function asUtf8(text: string): string {
  const characters = new TextDecoder("windows-1252").decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  const bytes = Array.from(text, (character) => characters.indexOf(character));
  try {
    return bytes.includes(-1) ? text : new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.from(bytes));
  } catch {
    return text;
  }
}
