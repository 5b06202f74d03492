/** Every rule, the most serious first. */
export const RULES = [
  {
    id: 'private-key',
    title: 'Private key',
    severity: 'critical',
    advice: 'Remove the key and replace it: once pushed, it stays in the history.',
  },
  {
    id: 'conflict-marker',
    title: 'Conflict marker',
    severity: 'high',
    advice: 'A merge was left unfinished. Keep the right lines and delete the markers.',
  },
  {
    id: 'broken-json',
    title: 'JSON that does not parse',
    severity: 'high',
    advice: 'Whatever loads the file will fail. Parsing stops at this line.',
  },
  {
    id: 'focused-test',
    title: 'Focused test',
    severity: 'medium',
    advice: 'Other tests may be skipped without a word. Remove the focus.',
  },
  {
    id: 'debugger',
    title: 'Debugger statement',
    severity: 'low',
    advice: 'The program stops here whenever a debugger is attached. Delete it.',
  },
] as const;

export type Rule = (typeof RULES)[number];
export type RuleId = Rule['id'];
