const STEP_MS = 500;
/** A step that ends later than this was cut across by a stop: Ctrl-Z, a frozen container, or a sleeping machine. */
const MAX_LATENESS_MS = 500;

/**
 * As `setTimeout`, but it counts only the time in which this process runs. Use it for a limit that blames another
 * program, which nobody was listening to during a stop. Gives a function that cancels it.
 */
export function setAwakeTimeout(onTimeout: () => void, limitMs: number): () => void {
  let timer: NodeJS.Timeout;
  const wait = (leftMs: number): void => {
    const [stepMs, began] = [Math.min(leftMs, STEP_MS), performance.now()];
    timer = setTimeout(() => {
      const tookMs = performance.now() - began;
      const countedMs = tookMs > stepMs + MAX_LATENESS_MS ? 0 : Math.max(tookMs, stepMs);
      if (countedMs < leftMs) wait(leftMs - countedMs);
      else onTimeout();
    }, stepMs);
  };
  // Never 0, which would run out during a stop too.
  wait(Math.max(1, limitMs));
  return () => clearTimeout(timer);
}
