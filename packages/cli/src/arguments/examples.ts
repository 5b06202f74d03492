/** The end of a command's help, as text that can be pasted into a shell. */
export function examples(...entries: [command: string, purpose: string][]): string {
  const pairs = entries.map(([command, purpose]) => `  # ${purpose}\n  farero ${command}`);
  return `\nExamples:\n${pairs.join('\n\n')}`;
}
