import { cpSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { manifest, models } from '../../../packages/cli/test/scenarios/support/team.ts';
import { listen } from '../../testing/listen.ts';
import { labBrowser } from '../folders.ts';
import { claude } from './agents/claude.ts';
import { setUpBench } from './support/bench.ts';

const reader = (model, more) => ({ readOnly: true, models: models(model), ...more });
const ROLES = {
  lead: { models: models('opus') },
  reviewer: reader('fable'),
  skeptic: reader('opus', { requires: { independentFrom: ['reviewer'] } }),
  'ui-check': reader('opus', { instructions: 'Look at the pages.', requires: { browser: true } }),
};
// Only a browser that runs the script can show the product.
const PAGE = "<h1></h1><script>document.querySelector('h1').textContent = `Total ${6 * 7}`</script>";
const SERVER = `require('http').createServer((_, response) =>
  response.writeHead(200, { 'content-type': 'text/html' }).end(${JSON.stringify(PAGE.replace('6 * 7', '6 * 9'))}),
).listen(5173, () => console.log('Listening.'));`;

async function setUp(agents) {
  const bench = await setUpBench(agents);
  cpSync(path.join(labBrowser, 'agents'), path.join(bench.home, 'agents'), {
    recursive: true,
    verbatimSymlinks: true,
  });
  return bench;
}

test("a panel's read-only checker reads in Chromium its own page and an allowed one, and no other", async () => {
  const bench = await setUp([claude]);
  const { engine, shell } = claude.tools;
  const page = await listen((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE),
  );
  const canary = await listen((_, response) => response.end('A private service.'));
  expect(await (await fetch(canary.url)).text()).toBe('A private service.');
  bench.write('serve.cjs', SERVER);
  // FARERO_LAB_PANEL names the folder of a `review-panel` package to run in place of these roles.
  const published = process.env.FARERO_LAB_PANEL;
  const source = published ?? path.dirname(bench.write('../team/plugin.json', manifest(ROLES)));
  const start = [
    'workflows',
    'start',
    published ? 'review-panel/review-panel-ui' : 'team/go',
    '--from',
    source,
  ];
  expect((await bench.json(start)).receipt.error.message).toContain('farero providers add browser');
  await bench.ok(['providers', 'add', 'browser']);

  const run = bench.drive([...start, '--allow-host', `localhost:${new URL(page.url).port}`]);
  const lead = await run.next('lead');
  expect(lead.tools.filter((name) => name.includes('browser'))).toEqual([]);
  (await run.use(lead, engine('delegate_task', { role: 'ui-check', prompt: 'Read the total.' }))).say(
    'Waiting.',
  );
  let checker = await run.next('ui-check');
  expect(checker.tools.filter((name) => /browser_(navigate|run_code.*)$/.test(name))).toEqual([
    'mcp__farero__browser_navigate',
  ]);
  checker = await run.use(checker, engine('browser_navigate', { url: canary.url }));
  checker = await run.use(checker, engine('browser_snapshot', {}));
  expect([checker.raw.includes('A private service.'), canary.requests.length]).toEqual([false, 1]);

  const serve = 'mkfifo ready; setsid node serve.cjs > ready 2> /dev/null & head -n 1 ready';
  checker = await run.use(checker, shell(serve));
  checker = await run.use(checker, engine('browser_navigate', { url: 'http://localhost:5173' }));
  checker = await run.use(checker, engine('browser_snapshot', {}));
  expect(checker.latest).toContain('Total 54');

  checker = await run.use(checker, engine('browser_navigate', { url: page.url }));
  checker = await run.use(checker, engine('browser_snapshot', {}));
  expect(checker.latest).toContain('Total 42');
  expect(page.requests[0].headers['user-agent']).toContain('HeadlessChrome');
  expect(bench.processes()).toContainEqual(expect.stringMatching(/chrom.* --disable-background-networking /));

  checker = await run.use(checker, engine('browser_take_screenshot', { filename: `${bench.work}/shot.png` }));
  expect(existsSync(`${bench.work}/shot.png`)).toBe(false);
  checker = await run.use(checker, engine('browser_take_screenshot', {}));
  expect(checker.raw).toContain('"media_type":"image/');
  const output = /saves its files in (\S+?)\.(\s|\\|"|$)/.exec(checker.system)[1];
  checker = await run.use(checker, shell(`ls ${output}`));
  expect(checker.latest).toMatch(/\.(png|jpeg)/);
  checker.say('The total is 42.');
  (await run.next('lead')).say('The page is right.');

  const { exitCode, receipt } = await run.done();
  expect([exitCode, receipt.run.changes.files, bench.processes()]).toEqual([0, [], []]);
  expect(receipt.run.tasks[1].attempts).toMatchObject([{ enforcement: 'os' }]);
  expect([receipt.run.refusedHosts, canary.requests.length]).toEqual([[new URL(canary.url).host], 1]);
});

test('a program that is no browser is refused, and the one that was added stays', async () => {
  const bench = await setUp([]);
  const { provider } = await bench.ok(['providers', 'add', 'browser']);
  const { exitCode, receipt } = await bench.json(['providers', 'add', 'browser', '--executable', 'false']);
  expect([exitCode, receipt.error.code]).toEqual([4, 'browser-failed']);
  expect((await bench.ok(['providers', 'list'])).providers).toEqual([provider]);
  expect((await bench.ok(['doctor'])).checks.at(-1)).toMatchObject({ provider: 'browser', status: 'ok' });
});
