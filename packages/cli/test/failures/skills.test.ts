import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';

const skill = (name, more = '', body = 'Do it.') =>
  `---\nname: ${name}\ndescription: A skill.\n${more}---\n${body}\n`;

const WHOLE = {
  marked: `\uFEFF${skill('marked')}`,
  crlf: skill('crlf').replaceAll('\n', '\r\n'),
  hinted: skill('hinted', 'argument-hint: "[file]"\n'),
  nested: skill('nested', 'metadata:\n  owner:\n    team: docs\n'),
  long: skill('long', '', 'A line with a lighthouse 🗼 in it.\n'.repeat(3200)),
};
const SKIPPED = {
  colon: '---\nname: colon\ndescription: a: b\n---\n',
  comment: `<!-- A note. -->\n${skill('comment')}`,
};

test('skills as people save them load whole, or are skipped with the line and the fix', async () => {
  const machine = createMachine();
  machine.write('pack/plugin.json', {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
    name: 'pack',
  });
  for (const [name, text] of Object.entries({ ...WHOLE, ...SKIPPED }))
    machine.write(`pack/skills/${name}/SKILL.md`, text);

  const { components, diagnostics } = await machine.ok(['plugins', 'validate', 'pack']);
  const skipped = components.filter(({ status }) => status === 'skipped').map(({ name }) => name);
  expect(skipped).toEqual(Object.keys(SKIPPED));
  expect(diagnostics.filter(({ message }) => message.includes('skipped'))).toMatchObject([
    { file: 'skills/colon/SKILL.md', line: 3, fix: expect.stringMatching(/quot/i) },
    { file: 'skills/comment/SKILL.md', line: 1, fix: expect.stringContaining('---') },
  ]);

  await machine.ok(['plugins', 'install', 'pack', '--yes']);
  for (const [name, saved] of Object.entries(WHOLE)) {
    let text = '';
    for (let offset = 0; offset !== undefined;) {
      const page = await machine.ok([
        'plugins',
        'guide',
        'pack',
        name,
        '--max-chars=40000',
        `--offset=${offset}`,
      ]);
      text += page.instructions;
      offset = page.nextOffset;
    }
    expect(text).toBe(saved.replace('\uFEFF', '').replaceAll('\r\n', '\n'));
  }
});
