import { describe, expect, test } from 'vitest';
import { fingerprint } from './fingerprint.ts';
import { createPerson, MODES, sayResult, shell, TOKEN } from './person.ts';

/** Lists what holds the token, in HOME and the environment. The toolchains' own large folders are left out. */
const FIND_TOKEN = `{ env | grep ${TOKEN} || true; grep -rIl --exclude-dir=lib --exclude-dir=src --exclude-dir=include ${TOKEN} "$HOME"; } | sed 's/^/token in /'`;

const SHOW_MOUNT = 'grep -F " $PWD " /proc/mounts';

const writeFiles = (files) =>
  Object.entries(files).map(([name, text]) => ({ run: ['sh', '-c', 'printf %s "$1" > "$0"', name, text] }));

/**
 * What every package manager must be able to do. A project's `setUp` installs the tools in HOME, at the paths in
 * `installed`, and makes a checkout that depends on `first`. Its registry also has `second`. `edit` changes the
 * installed `first` in place, which must not reach the person's cache.
 */
export function testProject(project) {
  async function open(overlays) {
    const person = await createPerson({ overlays });
    await project.setUp(person);
    expect(
      await person.sh(`${project.test}; git init --quiet; git add --all; git commit --message Start`),
    ).toContain('first works');
    expect(await person.sh(FIND_TOKEN)).toContain('token in ');
    person.registry.requests.length = 0;
    return person;
  }

  describe.each(MODES)(`${project.name} %s`, (_, overlays) => {
    test('a reader runs the tests, and then a writer adds a dependency', async () => {
      const { home, checkout, registry, start } = await open(overlays);
      const caches = () => fingerprint(home, [...project.installed, 'code']);
      const before = { checkout: fingerprint(checkout), caches: caches() };

      const script = [project.test, project.reinstall, project.test, FIND_TOKEN, SHOW_MOUNT].join('; ');
      const read = await start('read', { reader: [shell(script), sayResult] });
      expect(read.report).toMatch(/^exit 0\n[^]*first works[^]*first works/);
      expect(read.report.includes('/code/project overlay ')).toBe(overlays);
      expect(read.report).not.toContain('token in ');
      expect([registry.requests, read.refusedHosts]).toEqual([[], []]);
      expect({ checkout: fingerprint(checkout), caches: caches() }).toEqual(before);

      const writer = [
        ...writeFiles(project.secondTest),
        shell([project.edit, project.add, project.test, FIND_TOKEN].join('; ')),
        {
          call: 'delegate_task',
          arguments: { role: 'reader', prompt: 'The writer: exit {{result.exitCode}}\n{{result.stdout}}' },
        },
        { wait: 'reports' },
        { say: '{{result}}' },
      ];
      const reader = [
        shell(project.test),
        { say: '{{prompt}}\nThe member: exit {{result.exitCode}}\n{{result.stdout}}' },
      ];
      const check = `${project.test} > "$TMPDIR/out" && grep 'second works' "$TMPDIR/out"`;
      const written = await start('write', { writer, reader }, ['--check', check]);
      expect(written.report).toMatch(
        /The writer: exit 0\n[^]*second works[^]*The member: exit 0\n[^]*second works/,
      );
      expect(written.report).not.toContain('token in ');
      expect(registry.requests.map(({ url }) => url).join()).toContain('second');
      expect(registry.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
      expect(caches()).toEqual(before.caches);
    });
  });
}
