/** The git commands that a read-only role may run unasked, since at level `copy` whatever it asks is refused. */
export const READ_ONLY_GIT_COMMANDS = [
  'diff',
  'log',
  'show',
  'status',
  'blame',
  'ls-files',
  'merge-base',
  'rev-parse',
];

/** The start of `--output`, with which they write a file. */
export const OUTPUT_OPTION = '--ou';

/** A redirection, and the ways to spell that option in disguise. */
export const UNSAFE_SHELL_CHARS = ['>', '$', '`', '\\', '{', "'", '"'];
