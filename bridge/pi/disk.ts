// Pi's half of file access: it does on its own disk what the host asks, and decides nothing. bridge/disk is its twin in Go.
import { randomUUID } from "node:crypto";
import { rmSync, type Stats } from "node:fs";
import * as fs from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { Fault } from "../wire/fault.ts";
import type {
  DiskAnswerJson,
  DiskEntryJson,
  DiskRequestJson,
  PlacesJson,
  ReadPieceJson,
  WritePieceJson,
} from "../wire/gen/tabwire/v1/disk_pb.ts";
import { stateFolder } from "./program.ts";

const MAX_PIECE_BYTES = 1 << 20;
const MAX_LINKS = 40;

/** Serves one link. Close it when the link ends. */
export class Disk {
  readonly #cwd: string;
  /** The path of each unfinished file, by its key. */
  readonly #drafts = new Map<string, string>();

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  async answer(request: DiskRequestJson): Promise<DiskAnswerJson> {
    try {
      if (request.places) return { places: await this.#places() };
      if (request.stat) return { entries: [await stat(request.stat)] };
      if (request.list) return { entries: await list(request.list) };
      if (request.read) return { piece: await read(request.read) };
      if (request.write) await this.#write(request.write);
      else if (request.discard) this.#discard(request.discard);
      else if (request.remove) await remove(request.remove);
      else throw new Error("this Pi package is older than the host; run `pi update`");
      return {};
    } catch (error) {
      throw new Fault("bad_input", Fault.from(error).message);
    }
  }

  close(): void {
    for (const key of this.#drafts.keys()) this.#discard(key);
  }

  async #places(): Promise<PlacesJson> {
    // On macOS, TMPDIR is never the /tmp that agents name.
    const temporary = process.platform === "darwin" ? [tmpdir(), "/tmp"] : [tmpdir()];
    return {
      cwd: this.#cwd,
      workspace: [await follow(this.#cwd)],
      temporary: await Promise.all(temporary.map((folder) => follow(folder))),
      home: await follow(homedir()),
      state: await follow(stateFolder()),
      spill: await spillFolder(),
    };
  }

  async #write({ key = "", path = "", piece = "", private: isPrivate, last, replace }: WritePieceJson): Promise<void> {
    try {
      const draft = this.#drafts.get(key) ?? (await this.#begin(key, path, isPrivate ? 0o700 : 0o777));
      await fs.appendFile(draft, piece, { encoding: "base64", flush: Boolean(last && replace) });
      if (!last) return;
      await place(draft, path, replace ?? false);
    } catch (error) {
      this.#discard(key);
      throw error;
    }
    this.#discard(key);
  }

  async #begin(key: string, path: string, mode: number): Promise<string> {
    const draft = join(dirname(path), `.tabwire-${randomUUID()}`);
    const old = await fs.stat(path).catch(() => undefined);
    await fs.mkdir(dirname(path), { recursive: true, mode });
    await fs.writeFile(draft, "", { flag: "wx", mode: old ? 0o600 : mode & 0o666 });
    this.#drafts.set(key, draft);
    return draft;
  }

  #discard(key: string): void {
    const draft = this.#drafts.get(key);
    this.#drafts.delete(key);
    try {
      if (draft) rmSync(draft, { force: true });
    } catch {
      // Its volume has gone, which is no reason to take Pi down.
    }
  }
}

/** Gives a whole draft its name in one step. */
async function place(draft: string, path: string, replace: boolean): Promise<void> {
  if (replace) {
    // The old file may have gone, and some volumes have no modes.
    await fs
      .stat(path)
      .then(({ mode }) => fs.chmod(draft, mode & 0o777))
      .catch(() => undefined);
  } else {
    // A link, unlike a rename, fails if the name is taken. Some volumes have no links.
    if (await succeeds(fs.link(draft, path))) return;
    if (await succeeds(fs.lstat(path))) throw new Error("another program has just made a file of that name");
  }
  await fs.rename(draft, path);
}

function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}

/** Follows every link in a path whose end may not exist. */
async function follow(path: string, links = MAX_LINKS): Promise<string> {
  const resolved = await fs.realpath(path).catch(() => undefined);
  if (resolved || path === dirname(path)) return resolved ?? path;
  const folder = await follow(dirname(path), links);
  const own = join(folder, basename(path));
  const target = await fs.readlink(own).catch(() => undefined);
  return target && links > 0 ? follow(resolve(folder, target), links - 1) : own;
}

function spillFolder(): Promise<string> {
  return follow(join(stateFolder(), "spill"));
}

async function stat(path: string): Promise<DiskEntryJson> {
  const found = await fs.stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
  });
  const resolved = await follow(path);
  return found ? entryOf(resolved, found) : { path: resolved, kind: "KIND_MISSING" };
}

function entryOf(path: string, found: Stats): DiskEntryJson {
  const kind = found.isFile() ? "KIND_FILE" : found.isDirectory() ? "KIND_FOLDER" : "KIND_OTHER";
  return { path, kind, size: found.size, modified: found.mtimeMs };
}

/** Leaves out what it cannot see, which needs no tidying. */
async function list(folder: string): Promise<DiskEntryJson[]> {
  const paths = (await fs.readdir(folder).catch(() => [])).map((name) => join(folder, name));
  const entries = await Promise.allSettled(paths.map(async (path) => entryOf(path, await fs.lstat(path))));
  return entries.flatMap((entry) => (entry.status === "fulfilled" ? [entry.value] : []));
}

async function remove(path: string): Promise<void> {
  if (!(await follow(path)).startsWith((await spillFolder()) + sep)) throw new Error("only spill files are removed");
  await fs.rm(path, { recursive: true, force: true });
}

async function read({ path = "", offset = 0, length = 0 }: ReadPieceJson): Promise<string> {
  const file = await fs.open(path);
  try {
    const buffer = Buffer.alloc(Math.min(length, MAX_PIECE_BYTES));
    const { bytesRead } = await file.read(buffer, 0, buffer.length, Number(offset));
    return buffer.toString("base64", 0, bytesRead);
  } finally {
    await file.close();
  }
}
