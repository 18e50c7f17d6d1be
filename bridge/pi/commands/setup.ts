import { join } from "node:path";
import { NOT_PACKAGED, packagedBinary } from "../../npm/binary.ts";
import { Fault } from "../../wire/fault.ts";
import { CHECKOUT, executableIn, findBinary, isFile, type Output, onPath, run } from "../program.ts";
import type { Session } from "../session.ts";

/** Installs tabwire's program and its Chrome extension. Pi already has the package. */
export async function setup(session: Session): Promise<string> {
  const binary = await binaryToInstall(session);
  const installed = await run(binary, ["install", "--no-pi"], { cwd: session.ctx.cwd });
  if (!installed.ok) throw failure("`tabwire install`", installed);
  session.disconnect();
  await session.loadSettings();
  return installed.stdout + installed.stderr;
}

/** `pi install` of a git URL brings only source, and `pi update` brings newer source, so a checkout is built first. */
async function binaryToInstall(session: Session): Promise<string> {
  // From npm, the package's own program is the one to install: the installed one may be from before `pi update`.
  if (!process.env.TABWIRE_BIN && isFile(join(CHECKOUT, "launcher.js"))) {
    const packaged = packagedBinary();
    if (!packaged) throw new Fault("not_found", NOT_PACKAGED);
    return packaged;
  }
  const isSource = !process.env.TABWIRE_BIN && isFile(join(CHECKOUT, "go.mod"));
  const missing = ["go", "make"].filter((tool) => !onPath(tool));
  if (isSource && missing.length === 0) {
    session.tell(`Building tabwire in ${CHECKOUT}. The first build takes a few minutes.`);
    const built = await session.footer.during("building", () => run("make", ["build"], { cwd: CHECKOUT }));
    if (!built.ok) throw failure(`\`make build\` in ${CHECKOUT}`, built);
    return executableIn(join(CHECKOUT, "bin"));
  }
  const binary = findBinary();
  if (binary) return binary;
  const fix = isSource ? `Install ${missing.join(" and ")}, so that it can be built, or put` : "Put";
  throw new Fault(
    "not_found",
    `There is no tabwire program. ${fix} a tabwire binary on PATH. Then run /tabwire setup again.`,
  );
}

function failure(step: string, { stdout, stderr }: Output): Fault {
  const lastLines = (stdout + stderr).trimEnd().split("\n").slice(-12).join("\n");
  return new Fault("internal", `${step} failed:\n${lastLines}`);
}
