// Finds and runs the tabwire binary, which alone knows the settings and how to reach a browser.
import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { packagedBinary } from "../npm/binary.ts";
import { Fault, type FaultCode } from "../wire/fault.ts";
import type { Exchange } from "../wire/peer.ts";

/** The repository or npm package that Pi loads this package from, or the home folder that `tabwire install` unpacked it in. */
export const CHECKOUT: string = fileURLToPath(new URL("../..", import.meta.url));

export interface RunOptions extends Partial<Exchange> {
  cwd: string;
}

export interface Output {
  ok: boolean;
  stdout: string;
  stderr: string;
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function executableIn(folder: string, name = "tabwire"): string {
  return join(folder, process.platform === "win32" ? `${name}.exe` : name);
}

export function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => executableIn(folder, name)).find(isFile);
}

function expand(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, homedir));
}

/** The folder that holds all of tabwire's state. */
export function stateFolder(): string {
  return expand(process.env.TABWIRE_HOME || "~/.tabwire");
}

export function findBinary(): string | undefined {
  if (process.env.TABWIRE_BIN) return expand(process.env.TABWIRE_BIN);
  const installed = executableIn(join(stateFolder(), "bin"));
  return [installed, packagedBinary(), onPath("tabwire"), executableIn(join(CHECKOUT, "bin"))].find(
    (path) => path && isFile(path),
  );
}

/** Runs a program to its end, reporting each line of its standard error. */
export function run(program: string, args: string[], { cwd, signal, report }: RunOptions): Promise<Output> {
  return new Promise((done, fail) => {
    const child = spawn(program, args, { cwd, signal, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      output.stdout += text;
    });
    createInterface(child.stderr).on("line", (line) => {
      output.stderr += `${line}\n`;
      report?.(line);
    });
    child.on("close", (code) => done({ ...output, ok: code === 0 }));
    child.on("error", (error) =>
      fail(
        signal?.aborted
          ? new Fault("cancelled", "The request was cancelled.")
          : new Fault(
              "no_browser",
              `Cannot run ${program} (${error.message}). Check TABWIRE_BIN, or run /tabwire setup.`,
            ),
      ),
    );
  });
}

export function tabwire(args: string[], options: RunOptions): Promise<Output> {
  const binary = findBinary();
  if (!binary) throw new Fault("no_browser", "The tabwire program is not installed yet. Run /tabwire setup in Pi.");
  return run(binary, args, options);
}

/** Runs a tabwire command under --json, and throws the failure that it reports. */
export async function tabwireJson<Result>(args: string[], options: RunOptions): Promise<Result> {
  const { stdout, stderr } = await tabwire(["--json", ...args], options);
  let answer: Result & { error?: { code: FaultCode; message: string } };
  try {
    answer = JSON.parse(stdout);
  } catch {
    const said = (stderr || stdout).trim().slice(0, 300);
    throw new Fault("internal", `\`tabwire ${args[0]}\` gave no usable answer (${said}). Run /tabwire setup.`);
  }
  if (answer.error) throw new Fault(answer.error.code, answer.error.message);
  return answer;
}
