import { expect, test } from 'vitest';
import { installUv, serveWheel } from './projects/uv.ts';
import { fingerprint } from './support/fingerprint.ts';
import { createPerson, MODES, sayResult, shell } from './support/person.ts';

const SERVER = `
import json, sys
def main():
    for line in sys.stdin:
        request = json.loads(line)
        if 'id' not in request: continue
        result = {
            'initialize': {'protocolVersion': '2025-06-18', 'capabilities': {'tools': {}}, 'serverInfo': {'name': 'greeter', 'version': '1'}},
            'tools/list': {'tools': [{'name': 'greet', 'inputSchema': {'type': 'object'}}]},
            'tools/call': {'content': [{'type': 'text', 'text': 'Hello from a wheel.'}]},
        }.get(request['method'], {})
        print(json.dumps({'jsonrpc': '2.0', 'id': request['id'], 'result': result}), flush=True)
`;

test.each(MODES)("uvx starts a package's MCP server %s", async (_, overlays) => {
  const person = await createPerson({ overlays });
  await installUv(person);
  serveWheel(person.registry, 'greeter', SERVER);
  serveWheel(person.registry, 'linter', 'def main(): print("No findings.")');
  // So that uv's tool folder and cache exist, as they do for someone who uses it.
  await person.sh('uv tool install linter; git init --quiet; git commit --allow-empty --message Start');
  const mcpServers = { server: { type: 'stdio', command: 'uvx', args: ['greeter'] } };
  person.write(
    { 'mcp.json': { $schema: 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json', mcpServers } },
    person.team,
  );
  const files = () => fingerprint(person.home, ['.local/bin', '.local/share/uv/python', 'code']);
  const before = files();

  const greet = [{ call: 'server__greet' }, { say: '{{result}}' }];
  expect((await person.start('write', { writer: greet })).report).toContain('Hello from a wheel.');
  const lint = [shell('linter'), sayResult];
  expect((await person.start('read', { reader: lint })).report).toMatch(/^exit 0\nNo findings/);
  expect(files()).toEqual(before);
});
