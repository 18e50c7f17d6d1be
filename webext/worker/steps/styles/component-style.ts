// Finds a declaration of an injected sheet in the <style> block of the component's file that it was made from.

const COMMENT = /\/\*.*?\*\//gs;
const STYLE_BLOCK = /(^<style\b(?:"[^"]*"|'[^']*'|[^>"'])*>)(.*?)<\/style>/gms;
const DECLARATION = /(?<=[{;]\s*)([\w-]+)\s*:[^;{}]*(?=[;}])/g;

const blank = (text: string): string => text.replace(/[^\n]/g, " ");
const lineAt = (text: string, at: number): number => text.slice(0, at).split("\n").length;

function declarationsIn(css: string): { name: string; at: number }[] {
  return Array.from(css.replace(COMMENT, blank).matchAll(DECLARATION), ({ 1: name = "", index }) => ({
    name,
    at: index,
  }));
}

/**
 * The line in `file` of the declaration at a line and column of `served`, both from 0. Scoping rewrites selectors and
 * spacing, but keeps the declarations in order. If they differ, a preprocessor was at work, and there is no answer.
 */
export function lineInComponent(
  file: string,
  blockIndex: number,
  served: string,
  { startLine, startColumn }: { startLine: number; startColumn: number },
): number | undefined {
  const block = [...file.replace(/<!--.*?-->/gs, blank).matchAll(STYLE_BLOCK)][blockIndex];
  if (!block) return undefined;
  const { 1: tag = "", 2: css = "", index } = block;
  // Preprocessors also move a rule's declarations ahead of its nested rules, which the names alone may not show.
  if (/\blang=(?!["']?(post)?css\b)/.test(tag)) return undefined;
  const [written, made] = [declarationsIn(css), declarationsIn(served)];
  if (written.length !== made.length || written.some(({ name }, at) => name !== made[at]?.name)) return undefined;
  const offset = served.split("\n", startLine).reduce((sum, { length }) => sum + length + 1, startColumn);
  const found = written[made.findIndex(({ at }) => at === offset)];
  return found && lineAt(file, index + tag.length + found.at);
}
