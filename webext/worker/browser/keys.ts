// Key names and chords, on a US keyboard.

import { Fault } from "../../../bridge/wire/fault.ts";
import { IS_MAC } from "../../policy/platform.ts";

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What the key types, if anything. */
  text?: string;
  /** The bit that the key sets while held, if it is a modifier. */
  modifier?: number;
  shifted?: boolean;
}

export const [ALT, CONTROL, META, SHIFT] = [1, 2, 4, 8];
/** The modifier that makes a click open its tab behind the current one. */
export const BACKGROUND_TAB = IS_MAC ? META : CONTROL;

const NAMED: Key[] = [
  { key: "Enter", code: "Enter", keyCode: 13, text: "\r" },
  { key: "Shift", code: "ShiftLeft", keyCode: 16, modifier: SHIFT },
  { key: "Control", code: "ControlLeft", keyCode: 17, modifier: CONTROL },
  { key: "Alt", code: "AltLeft", keyCode: 18, modifier: ALT },
  { key: "Meta", code: "MetaLeft", keyCode: 91, modifier: META },
  ...Object.entries({
    Backspace: 8,
    Tab: 9,
    CapsLock: 20,
    Escape: 27,
    PageUp: 33,
    PageDown: 34,
    End: 35,
    Home: 36,
    ArrowLeft: 37,
    ArrowUp: 38,
    ArrowRight: 39,
    ArrowDown: 40,
    Insert: 45,
    Delete: 46,
    ContextMenu: 93,
  }).map(([key, keyCode]) => ({ key, code: key, keyCode })),
  ...Array.from({ length: 12 }, (_, index) => ({ key: `F${index + 1}`, code: `F${index + 1}`, keyCode: 112 + index })),
];

/** Each key's code and number, then its character without and with Shift. */
const PRINTING: [string, number, string][] = [
  ["Space", 32, " "],
  ["Semicolon", 186, ";:"],
  ["Equal", 187, "=+"],
  ["Comma", 188, ",<"],
  ["Minus", 189, "-_"],
  ["Period", 190, ".>"],
  ["Slash", 191, "/?"],
  ["Backquote", 192, "`~"],
  ["BracketLeft", 219, "[{"],
  ["Backslash", 220, "\\|"],
  ["BracketRight", 221, "]}"],
  ["Quote", 222, "'\""],
  ...[...")!@#$%^&*("].map((sign, digit): [string, number, string] => [`Digit${digit}`, 48 + digit, digit + sign]),
  ...[..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter): [string, number, string] => [
    `Key${letter}`,
    letter.charCodeAt(0),
    letter.toLowerCase() + letter,
  ]),
];

const ALIASES: Record<string, string> = {
  ctrl: "control",
  cmd: "meta",
  command: "meta",
  super: "meta",
  option: "alt",
  controlormeta: IS_MAC ? "meta" : "control",
  return: "enter",
  esc: "escape",
  del: "delete",
  up: "arrowup",
  down: "arrowdown",
  left: "arrowleft",
  right: "arrowright",
  spacebar: "space",
};

/** The key that types a character. One that the keyboard lacks gets a key with no code, as from an input method. */
export function keyForCharacter(character: string): Key {
  if (character === "\n") return keyNamed("Enter");
  if (character === "\t") return keyNamed("Tab");
  const [code = "", keyCode = 0, characters = ""] = PRINTING.find((entry) => entry[2].includes(character)) ?? [];
  return { key: character, code, keyCode, text: character, shifted: characters[1] === character };
}

function keyNamed(name: string): Key {
  if ([...name].length === 1) return keyForCharacter(name);
  const lower = name.toLowerCase();
  const wanted = Object.hasOwn(ALIASES, lower) ? ALIASES[lower] : lower;
  const named = NAMED.find(({ key, code }) => key.toLowerCase() === wanted || code.toLowerCase() === wanted);
  const character = PRINTING.find(([code]) => code.toLowerCase() === wanted)?.[2][0];
  if (named) return named;
  if (character) return keyForCharacter(character);
  throw new Fault(
    "bad_input",
    `"${name}" is not a key. Use a name such as Enter, Tab, Escape, ArrowDown or Control+a; to enter text, use \`keyboard type\`.`,
  );
}

export function withShift(key: Key): Key {
  const upper = PRINTING.find(([code]) => code === key.code)?.[2][1];
  return upper ? keyForCharacter(upper) : key;
}

/** The keys of a chord such as "Control+Shift+a" or "Control++", in the order in which they go down. */
export function parseChord(chord: string): Key[] {
  const names = chord.length === 1 ? [chord] : chord.split(/\s*\+\s*(?=.)/);
  // "Control+A" means the key that is labelled A.
  return names.map((name) => keyNamed(names.length > 1 && /^[A-Z]$/.test(name) ? name.toLowerCase() : name));
}

const MAC_MENU: Record<string, string> = { KeyA: "selectAll", KeyC: "copy", KeyV: "paste", KeyX: "cut", KeyZ: "undo" };
const MAC_MOVES: Record<string, string> = {
  ArrowLeft: "moveToLeftEndOfLine",
  ArrowRight: "moveToRightEndOfLine",
  ArrowUp: "moveToBeginningOfDocument",
  ArrowDown: "moveToEndOfDocument",
};

/** On a Mac these shortcuts belong to the menu bar and to Cocoa, which synthetic keys do not reach, so the command goes with the key. */
export function macCommand(code: string, modifiers: number): string | undefined {
  const [isShifted, others] = [(modifiers & SHIFT) !== 0, modifiers & ~SHIFT];
  if (others !== META && others !== CONTROL) return undefined;
  if (Object.hasOwn(MAC_MENU, code)) return isShifted ? (code === "KeyZ" ? "redo" : undefined) : MAC_MENU[code];
  if (others !== META) return undefined;
  if (code === "Backspace") return "deleteToBeginningOfLine";
  const move = Object.hasOwn(MAC_MOVES, code) ? MAC_MOVES[code] : undefined;
  return move && isShifted ? `${move}AndModifySelection` : move;
}
