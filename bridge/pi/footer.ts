import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { oneLine } from "./text.ts";

const SPINNER = [..."⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"];
const FRAME_MS = 100;

/** tabwire's entry in Pi's footer: the browser, and the model that summarises. */
export class Footer {
  #ui: ExtensionUIContext | undefined;
  #label = "";
  #activities: string[] = [];
  #timer: NodeJS.Timeout | undefined;
  #frame = 0;

  constructor(ui: ExtensionUIContext | undefined) {
    this.#ui = ui;
  }

  show(label: string): void {
    this.#label = label;
    this.#draw();
  }

  /** Shows a spinner and the activity until the work ends. */
  async during<Result>(activity: string, work: () => Promise<Result>): Promise<Result> {
    this.#activities.push(activity);
    this.#timer ??= setInterval(() => this.#draw(), FRAME_MS).unref();
    this.#draw();
    try {
      return await work();
    } finally {
      this.#activities.splice(this.#activities.indexOf(activity), 1);
      if (this.#activities.length === 0) {
        clearInterval(this.#timer);
        this.#timer = undefined;
      }
      this.#draw();
    }
  }

  /** Pi's objects throw once their session is over, and work may outlast it. */
  detach(): void {
    this.#ui = undefined;
  }

  #draw(): void {
    const activity = this.#activities.at(-1);
    const busy = activity ? ` ${SPINNER[this.#frame++ % SPINNER.length]} ${activity}` : "";
    this.#ui?.setStatus("tabwire", oneLine(`🌐 ${this.#label}${busy}`));
  }
}
