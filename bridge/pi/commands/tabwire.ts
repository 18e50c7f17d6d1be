import { Fault } from "../../wire/fault.ts";
import { tabwire } from "../program.ts";
import { labelOf, type Session } from "../session.ts";
import { table } from "../text.ts";
import { TOOLS, type Toolbox } from "../tools.ts";
import { type Command, save } from "./command.ts";
import { setup } from "./setup.ts";

const SETS = [...new Set(TOOLS.map((tool) => tool.set))].filter(Boolean);
const USAGE = "/tabwire [status | doctor | setup | tools [SET on|off] | profile [LABEL | clear]]";

export function tabwireCommand(toolbox: Toolbox): Command {
  return {
    name: "tabwire",
    description: "Status, doctor, setup, tool sets and browser profile",
    completions: [
      "status",
      "doctor",
      "setup",
      "tools",
      "profile",
      ...SETS.flatMap((set) => [`tools ${set} on`, `tools ${set} off`]),
    ],
    async run(session, [verb = "status", ...rest]) {
      if (verb === "tools") return tools(session, toolbox, rest);
      if (verb === "profile") return profile(session, rest.join(" "));
      if (verb === "status") return status(session);
      if (verb === "doctor") return session.footer.during("checking", () => doctor(session));
      if (verb === "setup") return setup(session);
      throw new Fault("bad_input", `Usage: ${USAGE}`);
    },
  };
}

export async function describeBrowsers(session: Session): Promise<string[][]> {
  const hosts = await session.runningHosts();
  if (hosts.length === 0) return [["Browser", "none is connected; the first call finds or starts one"]];
  return hosts.map((host) => {
    const notes = [host.kind, host.socket === session.host?.socket && "in use", host.problem].filter(Boolean);
    return ["Browser", `${labelOf(host)} (${notes.join(", ")})`];
  });
}

async function status(session: Session): Promise<string> {
  await session.loadSettings();
  const { browser, profile, toolSets } = session.settings;
  return table([
    ...(await describeBrowsers(session)),
    ["Mode", browser || "auto"],
    ["Profile", profile || "not chosen"],
    ["Summary model", session.summaryModel()],
    ["Tool sets", toolSets?.join(", ") || "none"],
  ]);
}

async function doctor(session: Session): Promise<string> {
  const { stdout, stderr } = await tabwire(["doctor"], { cwd: session.ctx.cwd });
  return stdout + stderr;
}

async function tools(session: Session, toolbox: Toolbox, words: string[]): Promise<string> {
  await session.loadSettings();
  const on = new Set(session.settings.toolSets);
  if (words.length > 0) {
    const named = words.filter((word) => word !== "on" && word !== "off");
    if (named.length === 0 || named.some((set) => !SETS.includes(set))) {
      throw new Fault("bad_input", `Usage: /tabwire tools SET on|off. The sets are ${SETS.join(", ")}.`);
    }
    for (const set of named) {
      if (words.includes("off")) on.delete(set);
      else on.add(set);
    }
    await save(session, "toolSets", JSON.stringify([...on]));
  }
  const sets = session.settings.toolSets ?? [];
  toolbox.switchTo(sets);
  const names = (set: string): string =>
    TOOLS.filter((tool) => tool.set === set)
      .map((tool) => toolbox.nameInPi(tool))
      .join(", ");
  const rows = SETS.map((set) => [sets.includes(set) ? "on" : "off", set, names(set)]);
  return `${table([["on", "(always)", names("")], ...rows])}\nSwitch one with /tabwire tools SET on|off.`;
}

async function profile(session: Session, typed: string): Promise<string> {
  const labels = (await session.runningHosts()).map((host) => host.label);
  let label = typed.replace(/^(["'])(.*)\1$/, "$2");
  if (!label && labels.length > 1 && session.ctx.hasUI)
    label = (await session.ctx.ui.select("Browser profile", labels)) ?? "";
  if (label) {
    await save(session, "profile", label === "clear" ? undefined : label);
    session.disconnect();
  }
  return table([
    ["Profile", session.settings.profile || "not chosen"],
    ["Connected", labels.join(", ") || "none"],
  ]);
}
