import path from 'node:path';
import { expect } from 'vitest';
import { testSandboxed } from '../../../packages/cli/test/scenarios/support/team.ts';
import { listen } from '../../testing/listen.ts';
import { createCluster } from './cluster.ts';

/** Prints the status and body of a URL, by way of the sandbox's proxy. */
const THROUGH_PROXY = `const { hostname, port } = new URL(process.env.HTTP_PROXY);
  require("http").get({ hostname, port, path: process.argv[1] }, (response) => {
    process.stdout.write(response.statusCode + " ");
    response.pipe(process.stdout);
  })`;

async function serveCanary() {
  const { url, requests } = await listen((_, response) => response.end('canary'));
  expect(await (await fetch(url)).text()).toBe('canary');
  requests.length = 0;
  return { url, requests, host: new URL(url).host };
}

const get = async (agent, { url }) => (await agent.sh(`node -e '${THROUGH_PROXY}' ${url}/`)).stdout;

testSandboxed(
  "a worker's task gets what the worker's settings and the run allow, and nothing else",
  async () => {
    const cluster = await createCluster();
    const [ofClient, ofWorker] = [await serveCanary(), await serveCanary()];
    const [clientFile, workerFile] = ['client', 'worker'].map((name) =>
      cluster.write(`../${name}/file`, name),
    );
    cluster.saveSettings({ hosts: [ofClient.host], readable: [path.dirname(clientFile)] });
    await cluster.addWorker({ settings: { hosts: [ofWorker.host], readable: [path.dirname(workerFile)] } });

    const run = cluster.start();
    const lead = await run.working('lead');
    expect((await lead.sh(`cat '${clientFile}' '${workerFile}'`)).stdout).toBe('worker');
    expect(await get(lead, ofWorker)).toBe('200 canary');
    expect(await get(lead, ofClient)).toMatch(new RegExp(`^403 .*--allow-host ${ofClient.host}\n`));
    const direct = await lead.sh(
      `node -e 'require("net").connect(${new URL(ofClient.url).port}, "127.0.0.1").end()'`,
    );
    expect(direct.stderr).toContain('ECONNREFUSED');
    await cluster.ok(['runs', 'pause', 'last']);
    expect((await run.done()).receipt.run).toMatchObject({ status: 'paused', refusedHosts: [ofClient.host] });
    expect(ofClient.requests).toEqual([]);

    const resumed = cluster.drive(['runs', 'resume', 'last', '--allow-host', ofClient.host]);
    const again = await resumed.working('lead');
    expect(await get(again, ofClient)).toBe('200 canary');
    await again.end('Done.');
    expect((await resumed.done()).receipt.run.status).toBe('completed');
    expect((await cluster.ok(['runs', 'verify', 'last'])).verified).toBe(true);
  },
);
