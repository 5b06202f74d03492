// Makes this Node's bytecode for each chunk that has none. A chunk is named by its content, so none goes stale.
const { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } = require('node:fs');
const { setFlagsFromString } = require('node:v8');
const { bytecodeFolder, scriptOf } = require('./chunks.cjs');

const chunks = readdirSync(__dirname).filter(
  (name) => name.startsWith('chunk-') && !existsSync(`${bytecodeFolder}/${name}`),
);

// V8 would leave each function until its first call. It refuses bytecode that was saved under other flags.
setFlagsFromString('--no-lazy');
const scripts = new Map(chunks.map((name) => [name, scriptOf(name)]));
setFlagsFromString('--lazy');

mkdirSync(bytecodeFolder, { recursive: true });
for (const [name, script] of scripts) {
  const draft = `${bytecodeFolder}/.${process.pid}`;
  // V8 notices bytecode that is cut short, but not a hole in it.
  writeFileSync(draft, script.createCachedData(), { flush: true });
  renameSync(draft, `${bytecodeFolder}/${name}`);
}
