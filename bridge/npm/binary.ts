// Finds the program that npm installed beside the launcher. install/dist/npm.go packs these packages.
import { createRequire } from "node:module";

export const PLATFORM_PACKAGE: string = `@tabwire/${process.platform}-${process.arch}`;

export const NOT_PACKAGED: string =
  `The package ${PLATFORM_PACKAGE}, which holds the tabwire program, is not installed. ` +
  "There is one for Linux, macOS and Windows, on x64 and arm64. " +
  "npm leaves it out under --omit=optional, when its download fails, and when node_modules or the lock file " +
  "comes from another platform. Remove tabwire, and install it again with --include=optional.";

export function packagedBinary(): string | undefined {
  const program = process.platform === "win32" ? "tabwire.exe" : "tabwire";
  try {
    return createRequire(import.meta.url).resolve(`${PLATFORM_PACKAGE}/${program}`);
  } catch {
    return undefined;
  }
}
