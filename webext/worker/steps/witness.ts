// Gathers what a flow keeps of one step.
import type { Act } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { DescribedElementJson, WitnessJson } from "../../../bridge/wire/gen/tabwire/v1/flow_pb.ts";
import type { LocalTarget } from "../../page/target.ts";
import { isCardNumber, isSecretLabel } from "../../policy/secrecy.ts";
import { ifFrameAnswers } from "../browser/inject.ts";
import { secrets } from "../session/secrets.ts";
import { labelOfFrame } from "./frames.ts";
import type { Frame, Step } from "./step.ts";

const SETS = new Set<Act["step"]["case"]>(["fill", "type", "select", "check", "focus"]);

function textEntered(input: Act["step"]): string | null {
  if (input.case === "key") return [...input.value.chord].length === 1 ? input.value.chord : null;
  const enters = input.case === "fill" || input.case === "type" || input.case === "insert" || input.case === "dialog";
  return (enters && input.value.text) || null;
}

export class Witness {
  readonly sent: string[] = [];
  readonly #step: Step;
  readonly #sets: boolean;
  readonly #text: string | null;
  readonly #targets: Record<string, DescribedElementJson> = {};
  readonly #said = { alerts: [] as string[], notices: [] as string[], added: [] as string[] };
  #secretField: string | undefined;

  constructor(step: Step, input: Act["step"]) {
    this.#step = step;
    this.#sets = SETS.has(input.case);
    this.#text = textEntered(input);
  }

  /** Describes a target before the step changes it. */
  async describe(frame: Frame, target: LocalTarget, given: string): Promise<void> {
    if (this.#step.delivered && this.#targets[given]) return;
    const found = await frame.page.describeTarget(target, this.#sets, this.#text);
    if (!found?.element.description) return;
    if (frame.id !== 0) found.element.description.frame = await labelOfFrame(this.#step, frame);
    this.#targets[given] = found.element;
    this.#secretField ??= found.secretField ?? undefined;
  }

  async noteFocus(frame: Frame): Promise<void> {
    if (this.#text) this.#secretField ??= (await frame.page.secretAtFocus(this.#text)) ?? undefined;
  }

  notePrompt(message: string): void {
    if (this.#text && (isSecretLabel(message, this.#text) || isCardNumber(this.#text, []))) this.#secretField = message;
  }

  /** Asks the page what it has to say, now that the step has ended. */
  async readMessages(): Promise<void> {
    const { tab, watched, delivered, deliveredAt } = this.#step;
    if (tab.monitor.dialog || tab.loading.navigation.isLoading) return;
    const isNewPage = tab.loading.navigation.committedAt >= deliveredAt;
    const ids = new Set([0, ...(isNewPage ? [] : watched.values().map(({ id }) => id))]);
    for (const id of ids) {
      const frame = await this.#step.readableFrame(id);
      const isNew = !frame || isNewPage || (delivered && id !== 0 && !watched.has(frame.documentId));
      const said = frame && (await ifFrameAnswers(frame.page.messages(isNew)).catch(() => undefined));
      for (const kind of ["alerts", "notices", "added"] as const) this.#said[kind].push(...(said?.[kind] ?? []));
    }
  }

  toJson(): WitnessJson {
    // A secret stays one in a field that does not look it. A weak one may be there by chance, as a user's name.
    const isKnown =
      this.#text !== null && secrets.maskAt(this.#step.call.caller.session, []).text(this.#text) !== this.#text;
    const secretField = this.#secretField ?? (isKnown ? "" : undefined);
    return { targets: this.#targets, secretField, sent: this.sent, ...this.#said };
  }
}
