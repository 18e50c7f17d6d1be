import { expose } from "../expose.ts";

type Answer = "accept" | "reject";

/** Each button has a form of its own, whose set_eom field ("essential only") is the same in every language. */
function formFor(answer: Answer): HTMLFormElement | undefined {
  const field = `input[name="set_eom"][value="${answer === "reject"}"]`;
  return [...document.forms].find(
    (form) => new URL(form.action).origin === location.origin && form.querySelector(field),
  );
}

/** Presses the answer's button, and says whether the page has one. */
function submit(answer: Answer): boolean {
  const form = formFor(answer);
  form?.requestSubmit(form.querySelector<HTMLElement>("button:not([type]), [type=submit]"));
  return form !== undefined;
}

const functions = { submit };

export type ConsentFunctions = typeof functions;

expose("consent", functions);
