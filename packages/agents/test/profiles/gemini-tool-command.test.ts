import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { serveTools } from '../builtin/support/engine.ts';

const program = fileURLToPath(new URL('../../../../dist/tool-command.js', import.meta.url));

async function run(args, token = 'test-token') {
  const { server } = await serveTools({
    echo: (input) => input,
    refuse: () => Promise.reject(new Error('Not now.')),
  });
  const env = { FARERO_TOOLS_URL: server.url, FARERO_TOOLS_TOKEN: token };
  const options = { env, extendEnv: false, input: '{"text":"Hi."}', reject: false };
  return execa(process.execPath, [program, ...args], options);
}

test('lists the tools as function declarations', async () => {
  const { exitCode, stdout } = await run([]);
  expect([exitCode, JSON.parse(stdout)[0]]).toEqual([
    0,
    { name: 'echo', parametersJsonSchema: { type: 'object' } },
  ]);
});

test("prints a call's result, and fails if the engine refuses the call or the token", async () => {
  expect(await run(['echo'])).toMatchObject({ exitCode: 0, stdout: '{"text":"Hi."}' });
  expect(await run(['refuse'])).toMatchObject({ exitCode: 1, stdout: 'Not now.' });
  const stderr = expect.stringContaining('The call to farero failed');
  expect(await run(['echo'], 'wrong')).toMatchObject({ exitCode: 1, stderr });
});
