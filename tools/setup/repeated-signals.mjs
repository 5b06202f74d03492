const REPEAT_WINDOW_MS = 500;

/**
 * One Ctrl-C arrives twice: from the terminal, and again from npm, which passes its own on.
 * The CLI would take the repeat for a second Ctrl-C and exit without pausing the run.
 * @returns {void}
 */
export function dropRepeatedSignals() {
  /** @type {NodeJS.EventEmitter} */
  const emitter = process;
  const emit = emitter.emit.bind(emitter);
  let last = -Infinity;
  emitter.emit = (name, ...args) => {
    if (name !== 'SIGINT' && name !== 'SIGTERM') return emit(name, ...args);
    if (performance.now() - last < REPEAT_WINDOW_MS) return true;
    const handled = emit(name, ...args);
    last = performance.now();
    return handled;
  };
}
