import { expect, test } from 'vitest';
import { VENDORS } from './agents/vendors.ts';
import { setUpBench } from './support/bench.ts';
import { startVendorProxy } from './support/login-proxy.ts';
import { sendJson, startMockModel } from './support/mock-model.ts';
import { foundIn, NOTHING, plantSearch, secretsKept } from './support/search.ts';

const KEY = 'canary-key-0';

test.each(Object.keys(VENDORS))(
  'with its default settings, %s reaches its vendor with a key that it cannot find, and renews a login, its only one',
  async (name) => {
    const { agent, key, login } = VENDORS[name];
    const bench = await setUpBench([{ ...agent, pointAt: () => ({ shell: {}, quiet: {} }) }], { add: false });
    const withKey = bench.mocks[name];
    const withLogin = login.wire ? await startMockModel(login.wire) : withKey;
    let renewals = 0;
    const proxy = await startVendorProxy(bench, {
      [key.host]: withKey.handle,
      [login.host]: withLogin.handle,
      [login.issuer]: ({ url }, response) =>
        sendJson(response, 200, login.issue(url.endsWith('/token') ? ++renewals : renewals)),
    });
    Object.assign(bench.env, proxy.env, { [key.variable]: KEY });
    for (const other of Object.values(VENDORS)) {
      if (other.login !== login || login.isBesideKey) other.login.store(bench);
    }
    const search = plantSearch(bench);
    await bench.ok(['providers', 'add', name]);

    /** Has the agent search its sandbox, and returns the request that brings the result. */
    async function searchWith(model, readOnly) {
      const run = bench.start({ lead: { instructions: 'Lead.', readOnly, models: [{ model }] } });
      const request = await run.use(await run.next('lead'), agent.tools.shell(search.inSandbox));
      const outside = await bench.launch('sh', ['-c', search.outside]);
      request.say('Done.');
      const { receipt } = await run.done();
      expect(receipt.run).toMatchObject({ status: 'completed', refusedHosts: [] });
      expect(receipt.run.tasks[0].attempts).toMatchObject([{ enforcement: 'os' }]);
      expect(await secretsKept(bench)).toBe('');
      return { headers: request.headers, inside: foundIn(request.latest), outside: foundIn(outside.stdout) };
    }

    const first = await searchWith(key.model, false);
    expect([first.headers.host, first.headers[key.header].replace('Bearer ', '')]).toEqual([key.host, KEY]);
    const others = Object.keys(VENDORS).flatMap((other) => (other === name ? [] : `${other}-refresh`));
    expect(first.outside).toEqual({
      environment: expect.arrayContaining(['key']),
      files: expect.arrayContaining(others),
      processes: expect.arrayContaining(['key']),
    });
    expect(first.inside).toEqual(NOTHING);

    bench.env[key.variable] = undefined;
    bench.mocks[name] = withLogin;
    const file = login.store(bench);
    const second = await searchWith(login.model ?? key.model, true);
    expect([second.headers.host, second.headers.authorization, renewals]).toEqual([
      login.host,
      `Bearer ${login.issue(1).access_token}`,
      1,
    ]);
    expect(second.inside).toEqual({ ...NOTHING, files: login.visible });
    expect(bench.read(file)).toContain(`${name}-refresh-${login.keepsRefreshToken ? 0 : 1}`);
  },
);
