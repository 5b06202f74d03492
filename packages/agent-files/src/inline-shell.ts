/** Whether a command's text has shell that Claude Code would run, to put its output in its place. */
export function hasInlineShell(text: string): boolean {
  return /(^|\s)!`[^`]|```!/.test(text);
}
