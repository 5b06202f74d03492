import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { labFolder } from '../../folders.ts';
import { setUpBench } from './bench.ts';

/** Shows that the suite's check of planted hooks can fail: `program` runs them when it has no profile. */
export function testHooksRunUnprotected(agent, program, args = []) {
  test('without its profile, it runs what the repository ships', async () => {
    const bench = await setUpBench([agent], { add: false });
    const { shell, quiet } = agent.pointAt(bench.mocks[agent.name].url, bench);
    const { model } = agent.models[0].choice;
    const command = [path.join(labFolder, 'node_modules/.bin', program), ...args];
    const bare = { command, env: { ...shell, ...quiet }, models: [{ id: model }] };
    bench.write(path.join(bench.home, 'settings.json'), { providers: { bare } });
    const mark = path.join(bench.root, 'hook-ran');
    agent.plantHooks(bench, `touch ${mark}`);

    const lead = { instructions: 'Lead.', models: [{ model }] };
    const run = bench.start({ lead }, ['--sandbox', 'off', '--allow-all']);
    (await run.use(await run.next('lead'), agent.tools.shell('true'))).say('Done.');
    await run.done();
    expect(existsSync(mark)).toBe(true);
  });
}
