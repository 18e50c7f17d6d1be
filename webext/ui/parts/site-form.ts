import { parseSite } from "../../policy/sites.ts";
import { byId } from "./dom.ts";

/** Makes a form add one or several sites. What `add` throws is shown in the form, which keeps its text. */
export function onSites(formId: string, add: (sites: string[], fields: FormData) => Promise<unknown>): void {
  const form = byId<HTMLFormElement>(formId);
  const input = form.elements.namedItem("site") as HTMLInputElement;
  const output = form.querySelector("output") as HTMLOutputElement;
  const say = (message: string, failed: boolean): void => {
    output.value = message;
    input.ariaInvalid = String(failed);
  };
  input.addEventListener("input", () => say("", false));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      const words = input.value.trim().split(/[,;]?\s+|,(?=[^/?]*$)/);
      // "my bank" is one invalid site, while "a.com b.com" is a list.
      const sites = (words.every((word) => /[.:]/.test(word)) ? words : [input.value]).map(parseSite);
      await add(sites, new FormData(form));
      input.value = "";
      say(`Added ${sites.join(", ")}.`, false);
    } catch (error) {
      say((error as Error).message, true);
    }
  });
}
