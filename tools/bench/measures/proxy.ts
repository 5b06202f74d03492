import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { commandOf, installTeam, WORKFLOW } from '../agents/team.ts';
import { makeRepository } from '../harness/repositories.ts';
import type { Figure } from '../harness/figure.ts';
import { CLI, type BenchFolder } from '../harness/bench-folder.ts';

const [SMALL, LARGE] = [100, 500];
const WAYS = {
  tunnel: 'a tunnel of the proxy',
  request: 'a plain request to the proxy',
  port: 'an allowed port',
};

/** The engine's peak memory while a role sends 500 MB out of its sandbox and gets it back, against a fifth of that. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const [home, cwd] = [installTeam(bench, []), makeRepository(bench)];
  const [node = '', program = ''] = commandOf('transfer.mjs');
  const server = execa(node, [program, 'serve'], { stderr: 'inherit', reject: false });
  try {
    const port = String((await once(server.stdout, 'data'))[0]).trim();
    const settings = { sandbox: 'required', readable: [program], hosts: [`127.0.0.1:${port}`] };
    writeFileSync(path.join(home, 'settings.json'), JSON.stringify(settings));
    const script = path.join(bench.root, 'script.json');

    const peak = (way: string, megabytes: number): number => {
      const lead = [{ run: [node, program, way, port, String(megabytes)] }, { say: '{{result.stdout}}' }];
      writeFileSync(script, JSON.stringify({ roles: { lead } }));
      const args = [CLI, 'workflows', 'start', WORKFLOW, '--simulate', script];
      const { mb, stdout } = bench.measureMemory(args, { cwd, env: { FARERO_HOME: home } });
      assert.equal(Number(stdout), megabytes);
      return mb;
    };
    return Object.entries(WAYS).map(([way, name]) => ({
      what: `Peak memory, ${LARGE} MB each way through ${name}`,
      unit: 'MB',
      ours: peak(way, LARGE),
      against: { name: `${SMALL} MB`, value: peak(way, SMALL) },
      atMost: 1.2,
    }));
  } finally {
    server.kill();
  }
}
