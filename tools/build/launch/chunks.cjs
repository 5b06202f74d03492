// Runs a program's chunks from bytecode, since compiling them would be most of a short command's time.
// Node 20 has no cache of its own.
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

/** Bytecode is only good for the Node that made it. Without any, V8 compiles as usual. */
const bytecodeFolder = `${__dirname}/bytecode/${process.version}-${process.platform}-${process.arch}`;

/** @type {Map<string, { exports: unknown }>} */
const loaded = new Map();

/**
 * @param {string} chunk
 * @returns {Script}
 */
function scriptOf(chunk) {
  const [filename, bytecode] = [`${__dirname}/${chunk}`, `${bytecodeFolder}/${chunk}`];
  const source = `(function (exports, require, module, __filename) {${readFileSync(filename, 'utf8')}\n})`;
  return new Script(source, {
    filename,
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  });
}

/**
 * Stands in for `require`.
 * @param {string} name
 * @returns {unknown}
 */
function load(name) {
  if (!name.startsWith('./')) return require(name);
  let module = loaded.get(name);
  if (module === undefined) {
    loaded.set(name, (module = { exports: {} }));
    const chunk = name.slice('./'.length);
    try {
      scriptOf(chunk).runInThisContext()(module.exports, load, module, `${__dirname}/${chunk}`);
    } catch (error) {
      loaded.delete(name);
      throw error;
    }
  }
  return module.exports;
}

module.exports = { bytecodeFolder, load, scriptOf };
