// The origins that a managed browser has shown. Chrome has no list of those that hold web storage, and `state save` needs one.
import { Stored } from "./stored.ts";

export const MAX_ORIGINS = 200;

interface Origins {
  format: 1;
  /** The latest last. */
  shown: string[];
}

export const origins = new Stored<Origins>("local", "origins", (saved) => ({ format: 1, shown: saved?.shown ?? [] }));
