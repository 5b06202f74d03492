import { isMap, textsOf } from './fields.ts';

const EVERY_PATH = /^(\.\/)?(\*|\*\*|\*\*\/\*)$/;

/** Reads tools written as one text, as a list, or as a map to true or false. `Bash(git diff:*)` stays one tool. */
export function toolsIn(value: unknown): string[] {
  if (isMap(value)) return Object.keys(value).filter((tool) => value[tool] === true);
  return textsOf(value).flatMap((text) => text.match(/[^\s,()]+(\([^()]*\)?)?/g) ?? []);
}

/** Those of `tools` that `editTools` matches, in lower case. One that is limited to some paths is left out. */
export function editToolsIn(tools: readonly string[], editTools: RegExp): string[] {
  return tools.flatMap((tool) => {
    const [name = '', paths = '*'] = tool.toLowerCase().split(/[()]/);
    return editTools.test(name) && coversEveryPath(paths) ? name : [];
  });
}

/** A role writes in the whole workspace or nowhere, so a grant for some paths is no grant. */
export function coversEveryPath(pattern: string): boolean {
  return EVERY_PATH.test(pattern.trim());
}
