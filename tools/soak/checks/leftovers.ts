import { until } from '../aim.ts';
import { findPorts, socketsOf } from './ports.ts';
import { endProcess, findProcesses, readProc } from './processes.ts';

/** How long a process may outlive its owner. A sound run never waits for it, so it is ample for a slow machine. */
const GRACE_MS = 60_000;

/**
 * The processes, ports and mounts that commands in `folder` have left. It waits for the processes to end by themselves,
 * and kills those that do not. `sockets` are those that a killed command had open.
 */
export async function findLeftovers(
  folder: string,
  sockets: string[] = [],
  graceMs = GRACE_MS,
): Promise<string[]> {
  let left = findProcesses(folder);
  await until(
    () => left.length === 0 || (left = findProcesses(folder)).length === 0,
    AbortSignal.timeout(graceMs),
  );
  return [
    ...findPorts([...sockets, ...left.flatMap(socketsOf)]).map((port) => `Port ${port} was left listening.`),
    ...findMounts(folder).map((point) => `${point} was left mounted.`),
    ...left.map((pid) => `Process ${endProcess(pid)} was left running.`),
  ];
}

/** A sandbox's own mounts go with its last process, so only those that the soak can see may be left. */
function findMounts(folder: string): string[] {
  const unescape = (_: string, octal: string): string => String.fromCharCode(parseInt(octal, 8));
  return readProc('self', 'mountinfo')
    .split('\n')
    .map((row) => row.split(' ')[4]?.replace(/\\(\d{3})/g, unescape) ?? '')
    .filter((point) => point.startsWith(`${folder}/`));
}
