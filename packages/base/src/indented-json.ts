/** Indentation grows with depth, so that it could make a deep value hundreds of times as long. */
const MAX_INDENTED_DEPTH = 16;

/** JSON for people to read. A value that is nested too deeply for that is given on one line. */
export function indentedJson(value: unknown): string {
  let level = [value].filter(isContainer);
  for (let depth = 0; depth < MAX_INDENTED_DEPTH; depth++)
    level = level.flatMap((container) => Object.values(container).filter(isContainer));
  return JSON.stringify(value, undefined, level.length === 0 ? 2 : 0);
}

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
