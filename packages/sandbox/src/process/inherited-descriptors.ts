// A file or socket that the engine was started with, as by `200<file`, would pass through bubblewrap to the program.
// Node keeps only the first 16 from its children, and has no way to close another for one child.
import type { IOType } from 'node:child_process';
import { openSync } from 'node:fs';
import { namesIn, textOf } from '../paths.ts';

const CLOSE_ON_EXEC = 0o2000000;

type Stdio = (IOType | 'ipc' | number)[];

let inherited: number[] | undefined;
let devNull: number | undefined;

/** Extends a child's `stdio` with `/dev/null` in place of each inherited descriptor. Linux only. */
export function maskInherited(stdio: Stdio): Stdio {
  const open = (inherited ??= namesIn('/proc/self/fdinfo').map(Number).filter(passesToChildren));
  return Array.from(
    { length: Math.max(stdio.length, ...open.map((fd) => fd + 1)) },
    (_, fd) => stdio[fd] ?? (open.includes(fd) ? (devNull ??= openSync('/dev/null', 'r')) : 'ignore'),
  );
}

function passesToChildren(fd: number): boolean {
  const flags = /^flags:\s*(\d+)/m.exec(textOf(`/proc/self/fdinfo/${fd}`))?.[1];
  return flags !== undefined && (Number.parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
}
