#!/usr/bin/env node
// The npm package's `tabwire` command. It runs this platform's program, and ends as that ends.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { NOT_PACKAGED, packagedBinary } from "./binary.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

function fail(message: string): void {
  console.error(`tabwire: ${message}`);
  process.exitCode = 1;
}

function launch(binary: string): void {
  // Windows tells the whole console of Ctrl-C, and `kill` there would end the program before it has tidied up.
  const forward = (signal: NodeJS.Signals): boolean => process.platform !== "win32" && child.kill(signal);
  for (const signal of SIGNALS) process.on(signal, forward);
  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
  child.on("error", (error) => fail(`Cannot run ${binary} (${error.message}). Install tabwire again.`));
  child.on("exit", (status, signal) => {
    for (const name of SIGNALS) process.off(name, forward);
    // Node ignores SIGPIPE, for which the shell's number has to do.
    process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1);
    if (signal) process.kill(process.pid, signal);
  });
}

const binary = packagedBinary();
if (binary) launch(binary);
else fail(NOT_PACKAGED);
