// The runner of GitHub Actions obeys a line of output that begins with `::`, or that holds `##[`. Its comparisons can
// skip characters that it does not show, so any outside ASCII are taken to be such.
const AT_LINE_START = /(?<=^|[\r\n])([^!-~\r\n]*):(?=[^ -~\r\n]*:)/g;
const ANYWHERE = /#(?<=#[^ -~\r\n]*#)(?=[^ -~\r\n]*\[)/g;

/** Spells out one character of each command, as is done with control characters. JSON keeps its meaning. */
export function withoutWorkflowCommands(text: string): string {
  return text.replace(AT_LINE_START, '$1\\u003a').replace(ANYWHERE, '\\u0023');
}
