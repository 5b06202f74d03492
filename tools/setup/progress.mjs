import { closeSync, openSync, writeSync } from 'node:fs';

/** npm hides the output of these scripts unless they fail. */
const HIDDEN_SCRIPTS = ['prepare', 'postinstall'];
/** npm's spinner may be on the line. */
const CLEAR_LINE = '\r\x1b[K';

/**
 * Tells the person who waits what the setup is doing. It never uses stdout, which `npm start` keeps for the CLI.
 * @param {string} line
 * @returns {void}
 */
export function showProgress(line) {
  const { npm_lifecycle_event: script = '', npm_config_loglevel: level } = process.env;
  const isHidden = HIDDEN_SCRIPTS.includes(script) && level !== 'silent';
  if (!(isHidden && writeToTerminal(`${CLEAR_LINE}farero: ${line}\n`))) console.error(line);
}

/**
 * @param {string} text
 * @returns {boolean} Whether there is a terminal.
 */
function writeToTerminal(text) {
  try {
    const terminal = openSync('/dev/tty', 'r+');
    writeSync(terminal, text);
    closeSync(terminal);
    return true;
  } catch {
    return false;
  }
}
