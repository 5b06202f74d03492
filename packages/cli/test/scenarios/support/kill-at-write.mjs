// For `node --import`. Sends the command SIGKILL just before its write number KILL_AT: one to the checkout, to git's
// index or to a run's ledger. If that is a copy, half of it is made first.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { copyFileSync, statSync, truncateSync } = fs;
const WRITES = ['chmod', 'copyFile', 'link', 'mkdir', 'rename', 'rmdir', 'symlink', 'unlink', 'utimes'];
const isWatched = (path) =>
  String(path).startsWith(`${process.cwd()}/`) || String(path).endsWith('/ledger.json');
let left = Number(process.env.KILL_AT);

function watch(functions, name) {
  const write = functions[name];
  functions[name] = (...args) => {
    const [first, second] = args;
    const target = /^(copyFile|link|rename|symlink)/.test(name) ? second : first;
    if (isWatched(target) && --left === 0) {
      if (name.startsWith('copyFile')) {
        copyFileSync(first, second);
        truncateSync(second, statSync(second).size >> 1);
      }
      process.kill(process.pid, 'SIGKILL');
    }
    return write(...args);
  };
}

for (const name of WRITES) {
  watch(fs, `${name}Sync`);
  watch(fs.promises, name);
}
syncBuiltinESMExports();
