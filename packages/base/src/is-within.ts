import path from 'node:path';

/** An empty step, `.` or `..`. */
const ODD_STEP = /\/\.{0,2}(\/|$)/;

/** Whether `file` is `folder` or lies under it. Both are absolute. No link is followed. */
export function isWithin(folder: string, file: string): boolean {
  return withSlash(file).startsWith(withSlash(folder));
}

/** Normalizing is slow and seldom needed, and a sandbox's start asks this thousands of times. */
function withSlash(name: string): string {
  return ODD_STEP.test(name) ? path.join(name, '/') : `${name}/`;
}
