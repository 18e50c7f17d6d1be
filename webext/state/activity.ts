// The latest entries of the activity log, for the options page.
import type { ActivityJson } from "../../bridge/wire/gen/tabwire/v1/trust_pb.ts";
import { Stored } from "./stored.ts";

export const recentActivity = new Stored<{ entries: ActivityJson[] }>("local", "activity", (saved) => ({
  entries: [],
  ...saved,
}));
