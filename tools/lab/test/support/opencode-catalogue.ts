import { readFileSync } from 'node:fs';
import path from 'node:path';
import { runInNewContext } from 'node:vm';
import { labFolder } from '../../folders.ts';

/** Every entry of the models.dev catalogue that is compiled into the lab's opencode. */
export function readCatalogue() {
  const program = readFileSync(path.join(labFolder, 'node_modules/opencode-ai/bin/opencode.exe'));
  // The bundler put the catalogue in place of a constant, in `typeof CONSTANT > "u"`.
  const end = program.indexOf('}}}}>"u"?void 0:{');
  const start = program.lastIndexOf('typeof{', end);
  if (end === -1 || start === -1) throw new Error('This opencode carries its catalogue in another form.');
  const providers = runInNewContext(`(${program.toString('utf8', start + 'typeof'.length, end + 4)})`);
  return Object.values(providers).flatMap(({ models }) => Object.values(models));
}
