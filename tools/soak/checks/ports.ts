import { readdirSync, readlinkSync } from 'node:fs';
import { readProc } from './processes.ts';

const LISTENING = '0A';

/** The inodes of a process's open sockets. A socket outlives the process if another has inherited it. */
export function socketsOf(pid: string): string[] {
  const read = <T>(work: () => T): T | undefined => {
    try {
      return work();
    } catch {
      // It has been closed since the look.
      return undefined;
    }
  };
  return (read(() => readdirSync(`/proc/${pid}/fd`)) ?? []).flatMap(
    (fd) => /^socket:\[(\d+)\]$/.exec(read(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? '')?.[1] ?? [],
  );
}

/** The ports on which any of these sockets is listening. */
export function findPorts(sockets: string[]): number[] {
  if (sockets.length === 0) return [];
  return ['net/tcp', 'net/tcp6']
    .flatMap((table) => readProc('self', table).split('\n'))
    .map((row) => row.trim().split(/\s+/))
    .filter((fields) => fields[3] === LISTENING && sockets.includes(fields[9] ?? ''))
    .map(([, address = '']) => parseInt(address.slice(-4), 16));
}
