import { isMap, textsOf } from './fields.ts';

const EVERY_PATH = /^(\.\/)?(\*|\*\*|\*\*\/\*)$/;
/** A list with one of these is prose, as in `All tools except Edit`. */
const NEGATIONS = new Set(['except', 'excluding', 'but', 'no', 'not', 'never', 'without']);

/** `Edit(docs/**)` is the tool `edit`, with the scope `docs/**`. */
interface Tool {
  /** In lower case. */
  name: string;
  scope: string;
}

/** Reads tools written as one text, as a list, or as a map to true or false. */
export function toolsIn(value: unknown): Tool[] {
  const texts = isMap(value) ? Object.keys(value).filter((tool) => value[tool] === true) : textsOf(value);
  return texts.flatMap(splitTools);
}

/** The names of the tools in a list that `editTools` matches. One that is limited to some paths is left out. */
export function editToolsIn(value: unknown, editTools: RegExp): string[] {
  return toolsIn(value)
    .filter(({ name, scope }) => editTools.test(name) && coversEveryPath(scope || '*'))
    .map(({ name }) => name);
}

/** Whether a list has a tool that `editTools` matches, limited to some paths. */
export function hasScopedEditTool(value: unknown, editTools: RegExp): boolean {
  return toolsIn(value).some(({ name, scope }) => editTools.test(name) && !coversEveryPath(scope || '*'));
}

/** As `editToolsIn`, for a list that grants its tools. Prose grants none. */
export function grantedEditTools(value: unknown, editTools: RegExp): string[] {
  return toolsIn(value).some(({ name }) => NEGATIONS.has(name)) ? [] : editToolsIn(value, editTools);
}

/** A role writes in the whole workspace or nowhere, so a grant for some paths is no grant. */
export function coversEveryPath(pattern: string): boolean {
  return EVERY_PATH.test(pattern.trim());
}

/** Splits at commas and spaces. What is in brackets, which may nest, is the scope of the tool just before them. */
function splitTools(text: string): Tool[] {
  const tools: Tool[] = [];
  let depth = 0;
  let last: Tool | undefined;
  for (const [piece] of text.matchAll(/[()]|[\s,]+|[^\s,()]+/g)) {
    if (piece === '(') depth += 1;
    else if (piece === ')') depth = Math.max(0, depth - 1);
    else if (depth > 0) {
      if (last) last.scope += piece;
    } else {
      last = /^[\s,]/.test(piece) ? undefined : { name: piece.toLowerCase(), scope: '' };
      if (last) tools.push(last);
    }
  }
  return tools;
}
