import { watch, type Machine } from './farero.ts';

/** Starts `farero ui`, and resolves once it listens. */
export async function startConsole(machine: Machine, args: string[] = []) {
  const child = machine.run(['--json', 'ui', ...args]);
  const [receipt] = await watch(child.stdout)(/^.*\n/);
  return { url: JSON.parse(receipt).url, stop: () => (child.kill('SIGINT'), child) };
}
