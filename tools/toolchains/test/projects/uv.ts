import { TOKEN } from '../support/person.ts';
import { archive, digest } from '../support/registry.ts';

const PYTHON = `.local/share/uv/python/cpython-3.13.0-linux-${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-gnu`;

const testOf = (name) => ({
  [`test_${name}.py`]: `import unittest, ${name}\nclass Test(unittest.TestCase):\n    def test(self): print(${name}.TEXT)\n`,
});

/** Serves a package of one module, whose `main` is a command of the same name. */
export function serveWheel(registry, name, source) {
  const info = `${name}-1.0.0.dist-info`;
  const files = {
    [`${name}.py`]: source,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0.0\n`,
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    [`${info}/entry_points.txt`]: `[console_scripts]\n${name} = ${name}:main\n`,
  };
  const record = [...Object.keys(files), `${info}/RECORD`].map((file) => `${file},,\n`).join('');
  const wheel = archive('zip', { ...files, [`${info}/RECORD`]: record });
  const file = `${name}-1.0.0-py3-none-any.whl`;
  registry.serve(
    `/simple/${name}/`,
    `<a href="/${file}#sha256=${digest('sha256', wheel)}">${file}</a>`,
    'text/html',
  );
  registry.serve(`/${file}`, wheel);
}

/** uv in `~/.local/bin`, and a Python that it manages, which is not on PATH. */
export async function installUv({ install, addToPath, write, registry }) {
  for (const name of ['uv', 'uvx']) await install(`python/bin/${name}`, `.local/bin/${name}`);
  await install('python', PYTHON);
  addToPath('.local/bin');
  const url = registry.url.replace('//', `//me:${TOKEN}@`);
  write({
    '.config/uv/uv.toml': `python-preference = "only-managed"\n[[index]]\nurl = "${url}/simple"\ndefault = true\n`,
  });
}

export const uv = {
  name: 'uv',
  installed: ['.local/bin', PYTHON],
  async setUp(person) {
    await installUv(person);
    for (const name of ['first', 'second']) serveWheel(person.registry, name, `TEXT = '${name} works'\n`);
    const project = '[project]\nname = "project"\nversion = "1.0.0"\nrequires-python = ">=3.13"\n';
    person.write(
      { 'pyproject.toml': project, '.gitignore': '.venv\n__pycache__\n', ...testOf('first') },
      person.checkout,
    );
    await person.sh('uv add first');
  },
  secondTest: testOf('second'),
  test: 'uv run python -m unittest',
  reinstall: 'uv sync --offline --reinstall',
  edit: 'echo >> .venv/lib/python3.13/site-packages/first.py',
  add: 'uv add second',
};
