// A member reports as many findings as the argument says, and the root reads and confirms them. Both report their times.
import { serveAgent } from './serve-agent.mjs';

const LAPS = 10;
const total = Number(process.argv[2]);
const perLap = total / LAPS;

serveAgent('finding', async (tools) => {
  if (tools === undefined) throw new Error('The session has no tools.');
  return JSON.stringify(await (process.env.FARERO_ROLE === 'team/lead' ? lead(tools) : report(tools)));
});

/**
 * @param {import('./tool-client.mjs').Tools} tools
 * @returns {Promise<number[]>} The time for each finding, in each tenth of them.
 */
async function report(tools) {
  const laps = [];
  for (let lap = 0; lap < LAPS; lap++) {
    const began = performance.now();
    for (let line = lap * perLap + 1; line <= (lap + 1) * perLap; line++) {
      const words = { title: `Line ${line} is wrong`, detail: 'The call ignores its result. '.repeat(10) };
      await tools.call('report_finding', { file: 'app.js', line, severity: 'low', ...words });
    }
    laps.push((performance.now() - began) / perLap);
  }
  return laps;
}

/**
 * @param {import('./tool-client.mjs').Tools} tools
 * @returns {Promise<{ laps: unknown, settle: number }>} The member's times, and the root's own for each finding.
 */
async function lead(tools) {
  const task = (await tools.call('delegate_task', { role: 'reviewer', prompt: 'Go.' })).task;
  while ((await tools.call('list_delegations', { wait: true })).open !== 0);
  const began = performance.now();
  let [text, offset] = ['', /** @type {unknown} */ (0)];
  while (offset !== undefined) {
    const page = await tools.call('read_report', { task, offset });
    [text, offset] = [text + String(page.text), page.nextOffset];
  }
  for (let count = 1; count <= total; count++)
    await tools.call('settle_finding', { finding: `f${count}`, verdict: 'confirmed' });
  return {
    laps: JSON.parse(text.slice(text.lastIndexOf('\n'))),
    settle: (performance.now() - began) / total,
  };
}
